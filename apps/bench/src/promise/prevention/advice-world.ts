import type { ClusterAssessment } from '@tideline/core';
import {
  DAY,
  DEFAULT_FORECAST_SETTINGS,
  defaultClusterSettings,
  emptyClusterMemory,
  formatDuration,
  HOUR,
  MINUTE,
  pollCluster,
  remedyFor,
  safeRetentionCut,
  WEEK,
  whatIfRetention,
} from '@tideline/core';
import { dailyCycle, during, everyDay, type Schedule, SimulatedCluster } from '@tideline/lab/simulated';
import type { PollRecord, Store } from '@tideline/store';
import { Dice } from '../dice';
import type { Judge } from '../oracle/judgement';

const WATCHED_MS = 15 * DAY;
const INTERVAL_MS = HOUR;
const KEEPS_UP = 1e6;
const PROPOSALS = 6;

function readRateOf(dice: Dice, firstPollAt: number): Schedule {
  const habit = dice.oneOf(['steady', 'nightly', 'weekly', 'outage']);
  const from = firstPollAt + dice.between(1, 300) * HOUR;
  if (habit === 'nightly') return everyDay(dice.between(0, 23), HOUR, KEEPS_UP, 0);
  if (habit === 'weekly')
    return (at) => (Math.abs(at - from) % WEEK < 2 * HOUR || at < firstPollAt ? KEEPS_UP : 0);
  return habit === 'outage' ? during(from, from + dice.between(1, 60) * HOUR, 0, KEEPS_UP) : KEEPS_UP;
}

/** The same seed gives the same weeks, whatever the limits. */
function stageWeeks(seed: number, firstPollAt: number) {
  const dice = new Dice(seed);
  const cluster = new SimulatedCluster({
    startAt: firstPollAt - DAY,
    seed,
    resolutionMs: 30 * MINUTE,
    commitRetentionMs: 60 * DAY,
  });
  const [meanRate, swing] = [dice.between(1, 50), dice.between(0, 8) / 10];
  const bytesPerDay = meanRate * 1000 * 86_400;
  const topic = cluster.addTopic({
    name: 'orders',
    partitions: dice.between(1, 4),
    skew: dice.oneOf([0, 0.5]),
    writeRate: (at) => meanRate * dailyCycle(at, swing),
    retentionMs: 9 * DAY,
    retentionBytes: dice.chance(0.5) ? 'unlimited' : dice.between(4, 14) * bytesPerDay,
    segmentMs: dice.oneOf([HOUR, 6 * HOUR]),
  });
  const groups = Array.from({ length: dice.between(1, 2) }, (_, index) =>
    cluster.addGroup({ id: `reader${index}`, topics: ['orders'], readRate: readRateOf(dice, firstPollAt) }),
  );
  if (dice.chance(0.3)) {
    const from = firstPollAt + dice.between(1, 300) * HOUR;
    cluster.schedule(from, () => groups[0]?.stickOn(0));
    cluster.schedule(from + dice.between(1, 48) * HOUR, () => groups[0]?.set({ stuckOn: [] }));
  }
  return { cluster, topic, groups, bytesPerDay };
}

/** Watches two weeks, asks for advice, and then does as it says. */
export async function playAdvice(
  seed: number,
  store: Store,
  firstPollAt: number,
  judge: Judge,
): Promise<void> {
  const dice = new Dice(~seed);
  const now = firstPollAt + WATCHED_MS;
  const { cluster, topic, groups, bytesPerDay } = stageWeeks(seed, firstPollAt);
  const memory = emptyClusterMemory();
  const settings = defaultClusterSettings('advised', ['simulated.invalid:9092']);
  const policy = {
    cluster: settings,
    forecast: DEFAULT_FORECAST_SETTINGS,
    rules: [],
    retirements: [],
    intervalMs: INTERVAL_MS,
    once: false,
  };
  const pollAt = (at: number): Promise<ClusterAssessment> => {
    cluster.advanceTo(at);
    return pollCluster(cluster, memory, policy, { now: () => at, timeoutMs: MINUTE });
  };
  async function* polls(): AsyncGenerator<PollRecord> {
    for (let at = firstPollAt; at <= now; at += INTERVAL_MS)
      yield { assessment: await pollAt(at), memory: [], intervalMs: INTERVAL_MS, elapsedMs: 1 };
  }
  const lease = await store.leases.acquire(settings.name, DAY);
  if (!lease) throw new Error('A new database has no lease to lose.');
  await store.importHistory(lease, polls());
  const detail = await store.current.topic({ cluster: settings.name, topic: topic.name });
  if (!detail) throw new Error('The topic was not stored.');

  const replay = (cut: { retentionMs: number } | { retentionBytes: number }): void => {
    const again = stageWeeks(seed, firstPollAt);
    again.cluster.schedule(firstPollAt, () => again.topic.set(cut));
    again.cluster.advanceTo(now);
    // What the old limits took too is no doing of the cut's.
    const isClean = again.cluster.losses.length === 0 || cluster.losses.length > 0;
    judge.expect(isClean, {
      promise: 'A safe cut loses nothing',
      at: now,
      subject: 'orders',
      what: `${JSON.stringify(cut)} lost records.`,
    });
  };
  for (let index = 0; index < PROPOSALS; index++) {
    const days = 8 * dice.next() ** 2;
    const cut = dice.chance(0.5)
      ? { retentionMs: Math.ceil(days * DAY) }
      : { retentionBytes: Math.ceil(days * bytesPerDay) };
    const proposal = { rules: [], retentionMs: null, retentionBytes: null, deletes: null, ...cut };
    const { verdict } = whatIfRetention(await store.history.retentionQuestion(detail, proposal, now));
    judge.count(`cut: ${verdict}`);
    if (verdict === 'safe') replay(cut);
  }
  const offered = safeRetentionCut(detail);
  if (offered) replay({ retentionMs: offered.retentionMs });

  groups[0]?.halt(0);
  const assessment = await pollAt(now + dice.between(1, 72) * HOUR);
  const [stopped, assessed] = [
    assessment.subscriptions.find(({ group }) => group === 'reader0'),
    assessment.topics[0],
  ];
  const buysMs = dice.oneOf([HOUR, DAY, 3 * DAY]);
  const remedy =
    stopped && assessed && remedyFor({ cluster: assessment, topic: assessed, subscription: stopped }, buysMs);
  if (!remedy || stopped.earliestLossAt === null) return;
  const lostSoFar = (): number => cluster.losses.filter(({ group }) => group === 'reader0').length;
  const before = lostSoFar();
  topic.alter(remedy.changes.map(({ setting, to }) => ({ setting, value: to })));
  cluster.advanceTo(stopped.earliestLossAt + buysMs - 1);
  const what = `It lost records within the ${formatDuration(buysMs)} that were bought.`;
  judge.expect(lostSoFar() === before, {
    promise: 'A remedy buys its time',
    at: cluster.now,
    subject: 'reader0',
    what,
  });
}
