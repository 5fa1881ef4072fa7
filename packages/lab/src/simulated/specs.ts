import type { GroupType, TopicConfig } from '@tideline/core';

/** A constant, or a function of the time in epoch milliseconds. */
export type Schedule = number | ((at: number) => number);

export function valueAt(schedule: Schedule, at: number): number {
  return typeof schedule === 'number' ? schedule : schedule(at);
}

export interface SimulatedClusterOptions {
  startAt: number;
  /** Decides ids, partition skew and when each broker's retention check falls. Default 1. */
  seed?: number;
  /** Default 1. */
  brokers?: number;
  /** Default 5 minutes. */
  retentionCheckIntervalMs?: number;
  /** Default 7 days. */
  commitRetentionMs?: number;
  /**
   * Schedules are read at this spacing from `startAt` and hold in between, so that the outcome does not depend
   * on the steps in which time is advanced. Default 1 minute.
   */
  resolutionMs?: number;
  /** `withheld` leaves segments to the estimate, as Kafka 4 does. Default `withheld`. */
  segments?: 'disk' | 'withheld';
  /** Each broker has one volume. Default 1 PiB, which nothing fills. */
  volumeBytes?: number | ((broker: number) => number);
  /** False withholds sizes and the brokers' own settings, as some services do. Default true. */
  showsBrokers?: boolean;
  /** False keeps `deletions` and `losses` empty, for runs whose memory must stay flat. Default true. */
  keepTruth?: boolean;
}

/** Settings default to Kafka's own. Compaction itself is not simulated. */
export interface TopicSettings extends Partial<Omit<TopicConfig, 'source' | 'inherited'>> {
  /** Records a second, to each partition. Default 0. */
  writeRate?: Schedule;
  /** As stored. Default 1,000. */
  recordBytes?: Schedule;
  /** How far in the past records are dated; negative is the future. Default 0. */
  backdateMs?: Schedule;
  /** Its last offset is always a transaction's marker, which holds no record. Default false. */
  transactional?: boolean;
}

export interface TopicSpec extends TopicSettings {
  name: string;
  /** Default 1. */
  partitions?: number;
  /** Default 1. */
  replicas?: number;
  /** A partition's share of both write and read rates: 1 ± a random part of this number, or by partition. */
  skew?: number | readonly number[];
}

export interface GroupSettings {
  /** Records a second, from each partition. Default: it keeps up with anything. */
  readRate?: Schedule;
  /** Records a second that one member can read in all, which its partitions share. Default: no limit. */
  memberRate?: Schedule;
  /** A member rejoins under a new id this often, and the group reads nothing for the first half. Default: never. */
  rebalanceEveryMs?: number | undefined;
  /** Default: 1 while it reads and none otherwise. A member with a read rate of 0 is stalled. */
  members?: Schedule;
  /** Default 5 seconds. */
  commitIntervalMs?: number;
  /** What a reader does on finding its position gone; `none` stays stuck. Default `earliest`. */
  reset?: 'earliest' | 'latest' | 'none';
  /** Partitions that it owns and reads nothing of. */
  stuckOn?: readonly number[];
  /** It takes only so many partitions of each topic, as if it had not noticed the others. Default: all. */
  takes?: number;
}

export function isRebalancing({ rebalanceEveryMs }: GroupSettings, at: number): boolean {
  return rebalanceEveryMs !== undefined && at % rebalanceEveryMs < rebalanceEveryMs / 2;
}

export function isOutside({ type }: GroupSpec): boolean {
  return type === 'spark' || type === 'pushed';
}

export type Position = 'earliest' | 'latest' | number;

export interface GroupSpec extends GroupSettings {
  id: string;
  topics: readonly string[];
  /** Its first commit. Default `earliest`. */
  from?: Position;
  /**
   * `always` has a commit on every partition from its start, `after-reading` only where it has read a record, and
   * `never` has none. Default `always`.
   */
  commits?: 'always' | 'after-reading' | 'never';
  /** It deletes records up to each of its commits, as Kafka Streams does on a repartition topic. */
  purges?: boolean;
  /**
   * `manual` commits without ever having members, as Flink does. `spark` and `pushed` keep their positions
   * outside Kafka, each in a source of its own name. Default `classic`.
   */
  type?: GroupType | 'manual' | 'spark' | 'pushed';
}

export type DeletionCause = 'retention.ms' | 'retention.bytes' | 'delete-records' | 'topic-deleted';

/** The log start of a partition moved from `from` up to `to`. */
export interface TrueDeletion {
  at: number;
  topic: string;
  partition: number;
  from: bigint;
  to: bigint;
  cause: DeletionCause;
}

/** Where one group truly stands on one partition. */
export interface TruePosition {
  topic: string;
  partition: number;
  start: number;
  end: number;
  /** The next offset that it will read. */
  position: number;
  commit: number | null;
  /** The timestamp of the oldest record that it has not read and that still exists. */
  oldestUnreadAt: number | null;
}

/** Offsets that a group will never read: deleted ahead of its position, or skipped by its reset. */
export interface TrueLoss extends Omit<TrueDeletion, 'cause'> {
  group: string;
  cause: DeletionCause | 'reset';
}
