import type { Unlimited } from '@tideline/core';

export const HABITS = [
  'steady',
  'late-commits',
  'commits-after-reading',
  'manual-assignment',
  'batch',
  'purges',
  'share-group',
  'never-commits',
  'throw-away',
] as const;
export type Habit = (typeof HABITS)[number];

export interface TopicPlan {
  name: string;
  partitions: number;
  /** Records a second, to each partition. */
  writeRate: number;
  retentionMs: number | Unlimited;
  /** In records, which all have one size. */
  retentionRecords: number | Unlimited;
  segmentMs: number;
  segmentRecords: number;
  tiered: boolean;
  transactional: boolean;
}

export interface ReaderPlan {
  group: string;
  topics: string[];
  habit: Habit;
  from: 'earliest' | 'latest';
  reset: 'earliest' | 'latest';
  /** Records a second, from each partition. */
  readRate: number;
  commitIntervalMs: number;
  /** It does not notice partitions that are added. */
  takes: number | null;
  /** It keeps its position outside Kafka. */
  outside?: 'spark' | 'pushed';
}

export type ChannelName = 'chat' | 'pager';

/** `stalls` times out on its next five messages, however often they are tried, and answers all others. */
export type ReceiverMode = 'works' | 'hangs' | 'refuses' | 'stalls';

export type Action =
  | { kind: 'join'; group: string }
  /** It commits and leaves, as a batch or a script does when it is done. */
  | { kind: 'leave'; group: string }
  | { kind: 'crash'; group: string }
  | { kind: 'hang'; group: string }
  | { kind: 'stick'; group: string; partition: number }
  | { kind: 'slow-down'; group: string; readRate: number }
  | { kind: 'resume'; group: string }
  | { kind: 'replay'; group: string }
  | { kind: 'delete-group'; group: string }
  | { kind: 'coordinator'; group: string; works: boolean }
  | { kind: 'acl'; group: string; allows: boolean }
  | { kind: 'write-rate'; topic: string; writeRate: number }
  | { kind: 'abort'; topic: string; records: number }
  | { kind: 'add-partition'; topic: string }
  | { kind: 'limits'; topic: string; factor: number }
  /** Scales `segment.ms` and `segment.bytes`. */
  | { kind: 'segments'; topic: string; factor: number }
  /** Deletes that share of the first partition's records. */
  | { kind: 'delete-records'; topic: string; share: number }
  | { kind: 'delete-topic'; topic: string }
  | { kind: 'broker'; broker: number; works: boolean }
  | { kind: 'network'; works: boolean }
  | { kind: 'start-agent' }
  | { kind: 'kill-agent' }
  | { kind: 'database'; works: boolean }
  | { kind: 'copy-database' }
  | { kind: 'restore-database' }
  | { kind: 'receiver'; channel: ChannelName; mode: ReceiverMode }
  | { kind: 'acknowledge' }
  | { kind: 'silence'; group: string; plannedWork: boolean; forMs: number }
  | { kind: 'retire'; group: string };

export type Timed<Thing> = Thing & { at: number };

export const ACTION_KINDS = [
  'join',
  'leave',
  'crash',
  'hang',
  'stick',
  'slow-down',
  'resume',
  'replay',
  'delete-group',
  'coordinator',
  'acl',
  'write-rate',
  'abort',
  'add-partition',
  'limits',
  'segments',
  'delete-records',
  'delete-topic',
  'broker',
  'network',
  'start-agent',
  'kill-agent',
  'database',
  'copy-database',
  'restore-database',
  'receiver',
  'acknowledge',
  'silence',
  'retire',
] as const satisfies readonly Action['kind'][];

/** All that a seed decides. Topics are made at time 0, and the world ends at `lengthMs`. */
export interface WorldPlan {
  seed: number;
  lengthMs: number;
  brokers: number;
  retentionCheckIntervalMs: number;
  commitRetentionMs: number;
  segments: 'disk' | 'withheld';
  showsBrokers: boolean;
  /** How far the agent's clock is behind the cluster's. */
  clockBehindMs: number;
  /** With `unrouted`, both channels have a route that takes nothing. */
  channels: 'both' | 'chat-only' | 'unrouted';
  topics: TopicPlan[];
  readers: ReaderPlan[];
  /** In order of time. */
  actions: Timed<Action>[];
}

export const RECORD_BYTES = 200;
