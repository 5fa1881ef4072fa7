import {
  type AssessmentPolicy,
  type Cause,
  DAY,
  DEFAULT_FORECAST_SETTINGS,
  defaultClusterSettings,
  emptyClusterMemory,
  HOUR,
  MINUTE,
  pollCluster,
  SECOND,
} from '@tideline/core';
import { dailyCycle, SimulatedCluster } from '@tideline/lab/simulated';
import { Dice } from '../dice';
import { HOT_PARTITION, type Scene, type Staged, TROUBLES, type TroubleKind } from './troubles';

/** One poll's cause beside the truth, which is null for a reader that is well. */
export interface Verdict {
  at: number;
  truth: TroubleKind | null;
  /** The trouble has been mended, and the reader is working its backlog off. */
  isAftermath: boolean;
  given: Cause | null;
  isRight: boolean;
}

const START_AT = Date.UTC(2026, 0, 5);
const KINDS = Object.keys(TROUBLES) as TroubleKind[];
/** Less than this behind is caught up, whatever the commit interval. */
const CAUGHT_UP_MS = 30 * SECOND;
const HOT_WEIGHT = 12;

function stageScene(
  seed: number,
  dice: Dice,
  kind: TroubleKind,
): { cluster: SimulatedCluster; scene: Scene } {
  const cluster = new SimulatedCluster({
    startAt: START_AT + dice.between(0, 23) * HOUR,
    seed,
    resolutionMs: 10 * SECOND,
  });
  const isHot = kind === 'hot-partition';
  const partitions = dice.between(isHot || kind === 'stuck-partition' ? 2 : 1, 8);
  const members = dice.between(1, partitions);
  const weights = Array.from({ length: partitions }, (_, partition) =>
    isHot && partition === HOT_PARTITION ? HOT_WEIGHT : dice.between(8, 12) / 10,
  );
  const [usualRate, swing, reserve] = [
    dice.oneOf([0.2, 3, 40, 500]),
    dice.between(0, 3) / 10,
    dice.between(15, 30) / 10,
  ];
  const writeRate = (factor: number) => (at: number) => factor * usualRate * dailyCycle(at, swing);
  const loads = Array.from({ length: members }, (_, member) =>
    weights.reduce((sum, weight, partition) => sum + (partition % members === member ? weight : 0), 0),
  );
  const memberRate = reserve * Math.max(...loads) * writeRate(1)(cluster.now);
  const topic = cluster.addTopic({
    name: 'orders',
    partitions,
    skew: weights,
    writeRate: writeRate(1),
    retentionMs: dice.oneOf([3 * HOUR, DAY, 7 * DAY]),
    segmentMs: HOUR,
    transactional: dice.chance(0.2),
  });
  const commitIntervalMs = dice.oneOf([SECOND, 5 * SECOND, 30 * SECOND, MINUTE]);
  const group = cluster.addGroup({
    id: 'billing',
    topics: ['orders'],
    members,
    memberRate,
    commitIntervalMs,
    type: dice.oneOf(['classic', 'consumer']),
  });
  const scaleWrites = (factor: number): void => topic.set({ writeRate: writeRate(factor) });
  return { cluster, scene: { dice, topic, group, partitions, members, memberRate, reserve, scaleWrites } };
}

/** A reader is well, may be deployed, has one trouble, and is mended. Tideline may be restarted at any time. */
export async function playCauses(seed: number): Promise<Verdict[]> {
  const dice = new Dice(seed);
  const kind = dice.oneOf(KINDS);
  const { cluster, scene } = stageScene(seed, dice, kind);
  const intervalMs = dice.oneOf([15 * SECOND, 30 * SECOND, MINUTE]);
  const policy: AssessmentPolicy = {
    cluster: defaultClusterSettings('default', ['simulated:9092']),
    forecast: DEFAULT_FORECAST_SETTINGS,
    rules: [],
    retirements: [],
    intervalMs,
    once: false,
  };
  let memory = emptyClusterMemory();
  const verdicts: Verdict[] = [];

  async function watch(
    forMs: number,
    truth: TroubleKind | null,
    staged?: Staged,
    isAftermath = false,
  ): Promise<void> {
    for (const until = cluster.now + forMs; cluster.now < until; ) {
      cluster.advanceTo(cluster.now + intervalMs);
      if (dice.chance(0.003))
        memory = { ...emptyClusterMemory(), facts: memory.facts, topics: memory.topics };
      const { subscriptions } = await pollCluster(cluster, memory, policy, {
        now: Date.now,
        timeoutMs: MINUTE,
      });
      const given = subscriptions[0]?.cause ?? null;
      const isBehind = scene.group
        .truthOn(scene.topic)
        .some(({ oldestUnreadAt }) => cluster.now - (oldestUnreadAt ?? Infinity) > CAUGHT_UP_MS);
      const holds = isAftermath && !isBehind ? null : truth;
      const namesRightly = !staged?.partitions || staged.partitions.join() === given?.partitions.join();
      verdicts.push({
        at: cluster.now,
        truth: holds,
        isAftermath,
        given,
        isRight: given?.kind === holds && namesRightly,
      });
    }
  }

  async function suffer(trouble: TroubleKind, forMs: number, aftermathMs: number): Promise<void> {
    const staged = TROUBLES[trouble](scene);
    await watch(forMs, trouble, staged);
    staged.mend();
    await watch(aftermathMs, trouble, staged, true);
  }

  cluster.advanceTo(cluster.now + HOUR);
  await watch(dice.between(5, 40) * MINUTE, null);
  if (dice.chance(0.5))
    await suffer(
      dice.oneOf(['no-members', 'stalled']),
      dice.between(1, 8) * MINUTE,
      dice.between(15, 30) * MINUTE,
    );
  await suffer(kind, dice.between(20, 60) * MINUTE, 20 * MINUTE);
  return verdicts;
}
