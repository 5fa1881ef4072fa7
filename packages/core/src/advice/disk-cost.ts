import { limitValue, sizeLimitBytes, timeLimitMs } from '../log/limits';
import { sumIfAllKnown } from '../math/aggregate';
import { wholeOrNull } from '../math/numbers';
import type { DiskCost } from '../model/advice';
import type { ClusterSummary, TopicAssessment, TopicPartitionAssessment } from '../model/assessment';
import type { LimitSettings } from '../model/raise';
import { SECOND } from '../text/duration';

export interface Limits {
  timeMs: number;
  sizeBytes: number;
}

export interface VolumeCost {
  broker: number;
  path: string;
  extraBytes: number;
}

export function limitsOf({ config }: Pick<TopicAssessment, 'config'>): Limits {
  return { timeMs: timeLimitMs(config), sizeBytes: sizeLimitBytes(config) };
}

export function limitsIn({ retentionMs, retentionBytes }: LimitSettings): Limits {
  return { timeMs: limitValue(retentionMs), sizeBytes: limitValue(retentionBytes) };
}

export type TopicTotals = Omit<TopicAssessment, 'partitions'>;

/** What a topic's disk grows by, across all replicas, for each millisecond more that it keeps. */
export function diskBytesPerMs({ config, findings, diskBytes, heldMs }: TopicTotals): number | null {
  // The age of a record from the future does not tell how long the log took to write.
  if (config?.tiered || findings.some(({ kind }) => kind === 'future-timestamps')) return null;
  if (diskBytes === 0) return 0;
  return diskBytes === null || heldMs === null ? null : diskBytes / Math.max(heldMs, 1);
}

/** What a lower time limit alone would free. It needs no partitions, so that a list of every topic can give it. */
export function bytesSavedByTime(topic: TopicTotals, timeMs: number): number | null {
  const bytesPerMs = diskBytesPerMs(topic);
  // Records that are past the present limit and wait for their segment are no saving of the cut's.
  const cutMs = Math.min(topic.heldMs ?? 0, timeLimitMs(topic.config)) - timeMs;
  return bytesPerMs === null ? null : Math.floor(bytesPerMs * Math.max(0, cutMs));
}

/** What lower limits would free across all replicas, taking records as spread evenly over each log's time span. */
export function bytesSavedUnder(topic: TopicAssessment, lowered: Limits, now: number): number | null {
  if (topic.config?.tiered) return null;
  const savedIn = ({ sizeBytes, oldestRecordAt, replicas }: TopicPartitionAssessment): number | null => {
    if (sizeBytes === 0) return 0;
    if (sizeBytes === null || oldestRecordAt === null) return null;
    const ageMs = Math.max(now - oldestRecordAt, 1);
    const kept = (limits: Limits): number =>
      Math.min(sizeBytes * Math.min(1, limits.timeMs / ageMs), limits.sizeBytes);
    return Math.max(0, kept(limitsOf(topic)) - kept(lowered)) * replicas.length;
  };
  return wholeOrNull(sumIfAllKnown(topic.partitions, savedIn));
}

/** The recent rate, or the log's own mean if that is higher: a quiet minute says little about the next day. */
export function lastingBytesPerMs(partition: TopicPartitionAssessment, now: number): number | null {
  const { writeBytesPerSecond, sizeBytes, oldestRecordAt } = partition;
  if (writeBytesPerSecond === null) return null;
  const mean =
    sizeBytes === null || oldestRecordAt === null ? 0 : sizeBytes / Math.max(now - oldestRecordAt, SECOND);
  return Math.max(writeBytesPerSecond / SECOND, mean);
}

/** What each volume must hold on top within `horizonMs`, were the limits raised. Null if a rate is not known. */
export function volumeCosts(
  topic: TopicAssessment,
  raised: Limits,
  horizonMs: number,
  now: number,
): VolumeCost[] | null {
  if (topic.config?.tiered) return null;
  const present = limitsOf(topic);
  const costs = new Map<string, VolumeCost>();
  for (const partition of topic.partitions) {
    const rate = lastingBytesPerMs(partition, now);
    if (rate === null) return null;
    const heldUnder = ({ timeMs, sizeBytes }: Limits): number =>
      Math.min(rate * timeMs, sizeBytes, (partition.sizeBytes ?? 0) + rate * horizonMs);
    const extraBytes = rate > 0 ? Math.max(0, heldUnder(raised) - heldUnder(present)) : 0;
    for (const { broker, path } of partition.replicas) {
      const key = `${broker}:${path}`;
      costs.set(key, { broker, path, extraBytes: (costs.get(key)?.extraBytes ?? 0) + extraBytes });
    }
  }
  return [...costs.values()];
}

/** A raise fits a broker only if it fits each of the volumes that hold the topic. */
export function costPerBroker(cluster: ClusterSummary, costs: readonly VolumeCost[]): DiskCost[] {
  const freeBytesOf = ({ broker, path }: VolumeCost): number | null =>
    cluster.volumes.find((volume) => volume.broker === broker && volume.path === path)?.freeBytes ?? null;
  const brokers = [...new Set(costs.map(({ broker }) => broker))].sort((a, b) => a - b);
  return brokers.map((broker) => {
    const own = costs.filter((cost) => cost.broker === broker);
    const freeBytes = sumIfAllKnown(own, freeBytesOf);
    return {
      broker,
      extraBytes: Math.ceil(own.reduce((sum, cost) => sum + cost.extraBytes, 0)),
      freeBytes,
      fits: freeBytes === null ? null : own.every((cost) => cost.extraBytes <= (freeBytesOf(cost) ?? 0)),
    };
  });
}

/** Brokers that a raise does not fit come first, then those that it costs most. */
export function compareDiskCosts(a: DiskCost, b: DiskCost): number {
  return Number(b.fits === false) - Number(a.fits === false) || b.extraBytes - a.extraBytes;
}
