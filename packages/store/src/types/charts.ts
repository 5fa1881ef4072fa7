import type { Activity, Status } from '@tideline/core';
import type { TimeRange } from './common';

export const MAX_CHART_PARTITIONS = 32;

export interface ChartRange extends TimeRange {
  /** About how many points at most; 400 by default. */
  maxPoints?: number | undefined;
}

export interface ChartFrame extends TimeRange {
  stepMs: number;
  /** The finest history that a range of this length reads. */
  resolution: 'poll' | 'hour' | 'day';
  /** Stored history that could not be decoded. It is drawn as a gap. */
  damaged: TimeRange[];
}

/**
 * Each point holds the worst value of its step, so that a spike shows at any zoom, and `at` is the time of the
 * step's last poll. A point of nulls stands in each gap.
 */
export interface Chart<Point> extends ChartFrame {
  points: Point[];
}

export type PointOf<Metric extends string> = { at: number } & Record<Metric, number | null>;

export type SubscriptionPoint = PointOf<
  /** The sum of the partitions' commits. */
  | 'committed'
  | 'lag'
  | 'lost'
  | 'lagAgeMs'
  | 'unreadBytes'
  | 'partitionUnreadBytes'
  /** Null while the reader owes nothing. */
  | 'waitMs'
  | 'patienceMs'
  | 'retentionUsed'
  | 'headroomMs'
  | 'bareHeadroomMs'
  | 'windowMs'
  | 'readRecordsPerSecond'
  | 'writeRecordsPerSecond'
  | 'members'
> & { status: Status | null; activity: Activity | null };

/** `retentionMs` and `retentionBytes` are null when unlimited. The second limits each partition. */
export type TopicPoint = PointOf<
  | 'sizeBytes'
  | 'diskBytes'
  | 'largestPartitionBytes'
  | 'segments'
  | 'writeBytesPerSecond'
  | 'writeRecordsPerSecond'
  | 'oldestRecordAgeMs'
  | 'retentionMs'
  | 'retentionBytes'
  | 'partitionCount'
>;

export type PartitionPoint = PointOf<'sizeBytes' | 'segments' | 'writeBytesPerSecond'>;

export interface PartitionCharts extends ChartFrame {
  partitions: { partition: number; points: PartitionPoint[] }[];
}

export type VolumePoint = PointOf<'totalBytes' | 'usedBytes' | 'freeBytes' | 'logBytes' | 'timeToFullMs'>;

/** `failed` is 1 where a poll read nothing. The last four count subscriptions that are not retired. */
export type ClusterPoint = PointOf<
  | 'durationMs'
  | 'failed'
  | 'sizeBytes'
  | 'diskBytes'
  | 'writeBytesPerSecond'
  | 'partitionCount'
  | 'leastHeadroomMs'
  | 'lostCount'
  | 'criticalCount'
  | 'warningCount'
  | 'unknownCount'
>;
