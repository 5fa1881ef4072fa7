import {
  ACTIVITIES,
  type ClusterAssessment,
  leastKnown,
  mostKnown,
  STATUSES,
  type Status,
  type SubscriptionAssessment,
  sumIfAllKnown,
  sumKnown,
  type TopicAssessment,
  type Unlimited,
  type VolumeAssessment,
} from '@tideline/core';

export type SeriesKind = 'subscription' | 'topic' | 'volume' | 'cluster';

export type Aggregate = 'last' | 'first' | 'max' | 'min' | 'mean';

/** One figure of a whole series: a column of its chunks, a few of its roll-ups, and a line of its chart. */
export interface Metric {
  name: string;
  /** What a chart shows for a step of many polls. */
  worst: 'max' | 'min' | 'last';
  /** Roll-ups keep the last value, the worst, and this. */
  also?: 'first' | 'mean';
  /** Chunks hold the value times this, rounded. Stored history depends on it. */
  scale?: number;
}

export interface MetricOf<Subject> extends Metric {
  read(subject: Subject): number | bigint | null;
}

const RATE = { worst: 'max', also: 'mean', scale: 100 } as const;

function limit(value: number | Unlimited | undefined): number | null {
  return typeof value === 'number' ? value : null;
}

export const SUBSCRIPTION_METRICS: readonly MetricOf<SubscriptionAssessment>[] = [
  {
    name: 'committed',
    worst: 'last',
    read: (s) => sumKnown(s.partitions, (p) => (p.committed === null ? null : Number(p.committed))),
  },
  { name: 'lag', worst: 'max', read: (s) => s.lag },
  { name: 'lost', worst: 'max', read: (s) => s.lost },
  { name: 'lagAgeMs', worst: 'max', read: (s) => s.lagAgeMs },
  { name: 'unreadBytes', worst: 'max', read: (s) => s.unreadBytes },
  { name: 'retentionUsed', worst: 'max', scale: 10_000, read: (s) => s.retentionUsed },
  { name: 'headroomMs', worst: 'min', read: (s) => s.headroomMs },
  { name: 'bareHeadroomMs', worst: 'min', read: (s) => s.bareHeadroomMs },
  { name: 'windowMs', worst: 'min', read: (s) => s.windowMs },
  { name: 'readRecordsPerSecond', ...RATE, read: (s) => s.readRecordsPerSecond },
  { name: 'writeRecordsPerSecond', ...RATE, read: (s) => s.writeRecordsPerSecond },
  { name: 'members', worst: 'min', read: (s) => s.members },
  { name: 'status', worst: 'min', read: (s) => STATUSES.indexOf(s.status) },
  { name: 'activity', worst: 'min', read: (s) => ACTIVITIES.indexOf(s.activity) },
  // A size limit applies to each partition, so the total says little of it.
  { name: 'partitionUnreadBytes', worst: 'max', read: (s) => mostKnown(s.partitions, (p) => p.unreadBytes) },
  { name: 'waitMs', worst: 'last', read: (s) => s.debt?.waitMs ?? null },
  { name: 'patienceMs', worst: 'last', read: (s) => s.debt?.patienceMs || null },
];

export const TOPIC_METRICS: readonly MetricOf<TopicAssessment>[] = [
  { name: 'sizeBytes', worst: 'max', also: 'first', read: (t) => t.sizeBytes },
  { name: 'diskBytes', worst: 'max', read: (t) => t.diskBytes },
  { name: 'largestPartitionBytes', worst: 'max', read: (t) => mostKnown(t.partitions, (p) => p.sizeBytes) },
  { name: 'segments', worst: 'max', read: (t) => t.segments },
  { name: 'writeBytesPerSecond', ...RATE, scale: 1, read: (t) => t.writeBytesPerSecond },
  { name: 'writeRecordsPerSecond', ...RATE, read: (t) => t.writeRecordsPerSecond },
  { name: 'oldestRecordAgeMs', worst: 'max', read: (t) => t.oldestRecordAgeMs },
  { name: 'retentionMs', worst: 'last', read: (t) => limit(t.config?.retentionMs) },
  { name: 'retentionBytes', worst: 'last', read: (t) => limit(t.config?.retentionBytes) },
  { name: 'partitionCount', worst: 'last', read: (t) => t.partitions.length || null },
];

export const VOLUME_METRICS: readonly MetricOf<VolumeAssessment>[] = [
  { name: 'totalBytes', worst: 'last', read: (v) => v.totalBytes },
  { name: 'usedBytes', worst: 'max', read: usedBytes },
  { name: 'freeBytes', worst: 'min', read: (v) => v.freeBytes },
  { name: 'logBytes', worst: 'max', read: (v) => v.logBytes },
  { name: 'timeToFullMs', worst: 'min', read: (v) => v.timeToFullMs },
];

function usedBytes({ totalBytes, freeBytes }: VolumeAssessment): number | null {
  return totalBytes === null || freeBytes === null ? null : totalBytes - freeBytes;
}

type TimedAssessment = ClusterAssessment & { durationMs: number };

export const CLUSTER_METRICS: readonly MetricOf<TimedAssessment>[] = [
  { name: 'durationMs', worst: 'max', also: 'mean', read: (c) => c.durationMs },
  { name: 'failed', worst: 'max', also: 'mean', read: (c) => (c.error === null ? 0 : 1) },
  { name: 'sizeBytes', worst: 'max', also: 'first', read: (c) => topicSum(c, 'sizeBytes') },
  { name: 'diskBytes', worst: 'max', read: (c) => topicSum(c, 'diskBytes') },
  { name: 'writeBytesPerSecond', ...RATE, scale: 1, read: (c) => topicSum(c, 'writeBytesPerSecond') },
  { name: 'partitionCount', worst: 'last', read: (c) => sumKnown(c.topics, (t) => t.partitions.length) },
  { name: 'leastHeadroomMs', worst: 'min', read: leastHeadroomMs },
  { name: 'lostCount', worst: 'max', read: (c) => statusCount(c, 'lost') },
  { name: 'criticalCount', worst: 'max', read: (c) => statusCount(c, 'critical') },
  { name: 'warningCount', worst: 'max', read: (c) => statusCount(c, 'warning') },
  { name: 'unknownCount', worst: 'max', read: (c) => statusCount(c, 'unknown') },
];

/** A topic that is forbidden for good is left out, but a broker that is down must not look like shrinking. */
function topicSum(
  cluster: ClusterAssessment,
  field: 'sizeBytes' | 'diskBytes' | 'writeBytesPerSecond',
): number | null {
  const outage = cluster.problems.some((problem) => problem.kind === 'unreachable');
  return cluster.error === null
    ? (outage ? sumIfAllKnown : sumKnown)(cluster.topics, (topic) => topic[field])
    : null;
}

function leastHeadroomMs(cluster: ClusterAssessment): number | null {
  return leastKnown(cluster.subscriptions, (s) => (s.retired || s.dormant ? null : s.headroomMs));
}

function statusCount(cluster: ClusterAssessment, status: Status): number | null {
  if (cluster.error !== null && status !== 'unknown') return null;
  return cluster.subscriptions.filter((each) => !each.retired && each.status === status).length;
}

export const METRICS: Record<SeriesKind, readonly Metric[]> = {
  subscription: SUBSCRIPTION_METRICS,
  topic: TOPIC_METRICS,
  volume: VOLUME_METRICS,
  cluster: CLUSTER_METRICS,
};
