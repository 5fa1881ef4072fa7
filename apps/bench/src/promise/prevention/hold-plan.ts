import type { LimitSettings } from '@tideline/core';
import { DAY, HOUR, MINUTE, SECOND, settingsOf } from '@tideline/core';
import { noise, SimulatedCluster, type SimulatedGroup, type SimulatedTopic } from '@tideline/lab/simulated';
import type { Dice } from '../dice';

export const WARM_UP_MS = 70 * MINUTE;
export const HOLD_WORLD_MS = 9 * HOUR;
export const MAX_DISK_USED = 0.8;
export const CHECK_INTERVAL_MS = 2 * MINUTE;
export const HOLD_MISHAPS = [
  'kill',
  'database',
  'refusal',
  'raise by hand',
  'revert',
  'button',
  'rewind',
] as const;

const RECORD_BYTES = 1000;
const SEGMENT_MS = 5 * MINUTE;

export interface StagedTopic {
  topic: SimulatedTopic;
  original: LimitSettings;
  isNamed: boolean;
  groups: { id: string; group: SimulatedGroup }[];
}

export interface HoldPlan {
  cluster: SimulatedCluster;
  topics: StagedTopic[];
  brokers: number;
  volumeBytes: number;
  maxRetentionMs: number;
  /** Its bounds leave room for every outage. */
  isRoomy: boolean;
  mishaps: (typeof HOLD_MISHAPS)[number][];
}

/** Topics with windows of under an hour, whose readers stop for up to four. Writes peak in the first hour, and may again. */
export function planHolds(dice: Dice, seed: number, startAt: number): HoldPlan {
  const brokers = dice.between(1, 3);
  const isRoomy = dice.chance(0.4);
  let peakBytes = 0;
  let volumeBytes = 0;
  const cluster = new SimulatedCluster({
    startAt: startAt - HOUR,
    seed,
    brokers,
    retentionCheckIntervalMs: CHECK_INTERVAL_MS,
    segments: dice.oneOf(['disk', 'withheld'] as const),
    volumeBytes: () => volumeBytes,
  });

  const topics = Array.from({ length: dice.between(1, 3) }, (_, index): StagedTopic => {
    const [peakRate, windowMs, partitions] = [
      dice.between(5, 50),
      dice.between(30, 55) * MINUTE,
      dice.between(1, 3),
    ];
    const bytesIn = (ms: number): number => (peakRate * RECORD_BYTES * ms) / SECOND;
    const isNamed = index === 0 || dice.chance(0.8);
    const share = (at: number): number =>
      at < startAt + WARM_UP_MS || !isNamed ? 1 : Math.min(1, noise(at, seed + index, 0.8, HOUR));
    const topic = cluster.addTopic({
      name: `${isNamed ? 'held' : 'other'}${index}`,
      partitions,
      replicas: brokers,
      writeRate: (at) => peakRate * share(at),
      recordBytes: RECORD_BYTES,
      segmentMs: SEGMENT_MS,
      ...dice.oneOf([
        { retentionMs: windowMs },
        { retentionBytes: bytesIn(windowMs) },
        { retentionMs: windowMs, retentionBytes: bytesIn(1.2 * windowMs) },
      ]),
    });
    peakBytes += partitions * bytesIn(windowMs + SEGMENT_MS + CHECK_INTERVAL_MS);
    const groups = Array.from({ length: dice.between(1, 2) }, (_, number) => {
      const id = `reader${index}${number}`;
      const readRate = dice.between(4, 20) * peakRate;
      const group = cluster.addGroup({ id, topics: [topic.name], readRate });
      const stopsAt = startAt + WARM_UP_MS + dice.between(0, 2 * HOUR);
      const members = dice.between(0, 1);
      cluster.schedule(stopsAt, () => group.halt(members));
      cluster.schedule(stopsAt + dice.between(0.3 * windowMs, 4 * windowMs), () =>
        group.set({ readRate, members: 1 }),
      );
      return { id, group };
    });
    return { topic, original: settingsOf(topic.config), isNamed, groups };
  });

  volumeBytes = Math.ceil((peakBytes / MAX_DISK_USED) * (isRoomy ? 20 : 1.05 + 3 * dice.next()));
  const maxRetentionMs = isRoomy ? DAY : dice.oneOf([90 * MINUTE, DAY]);
  const mishaps = dice.chance(0.3) ? [] : HOLD_MISHAPS.filter(() => dice.chance(0.35));
  return { cluster, topics, brokers, volumeBytes, maxRetentionMs, isRoomy, mishaps };
}
