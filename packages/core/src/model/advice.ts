import type { ClusterSummary, TopicAssessment } from './assessment';
import type { Rule } from './settings';
import type { Unlimited } from './snapshot';
import type { Limit, SubscriptionAssessment } from './subscription';

export interface SubscriptionInContext {
  cluster: ClusterSummary;
  topic: TopicAssessment;
  subscription: SubscriptionAssessment;
}

export interface SettingChange {
  setting: Limit;
  from: number | Unlimited;
  to: number;
}

export interface DiskCost {
  broker: number;
  extraBytes: number;
  freeBytes: number | null;
  /** Null when the free space is not known. */
  fits: boolean | null;
}

export interface Remedy {
  buysMs: number;
  /** Every limit that would bind within that time. */
  changes: SettingChange[];
  command: string;
  /** Null when sizes or the write rate are not known. */
  diskCost: DiskCost[] | null;
  undo: { command: string; safeWhen: string };
  notes: string[];
}

/** Bytes written to a topic, one copy, in one span of stored history. */
export interface TrafficSpan {
  from: number;
  to: number;
  bytes: number;
}

export interface StopQuestion {
  cluster: ClusterSummary;
  /** The group's subscriptions, each with its topic's traffic over the last two weeks, where stored. */
  subscriptions: { topic: TopicAssessment; subscription: SubscriptionAssessment; traffic: TrafficSpan[] }[];
  from: number;
  to: number;
  /** How many times the write rate the group can read; null takes what has been seen, else 2. */
  readSpeed: number | null;
}

export interface StopAnswer {
  verdict: 'safe' | 'unsafe' | 'unknown';
  summary: string;
  topics: StopTopicAnswer[];
  /** Set when the group's commits would expire before it returns. */
  commitsExpireAt: number | null;
  /** Volumes that fill before the group has caught up, with the remedies applied. */
  volumesAtRisk: { broker: number; path: string }[];
}

export interface StopTopicAnswer {
  topic: string;
  verdict: 'safe' | 'unsafe' | 'unknown';
  reason: string;
  trafficBasis: 'last-week' | 'present-rate' | 'none';
  /** The earliest loss during the stop or the catch-up. */
  lossAt: number | null;
  limit: Limit | null;
  /** The headroom left when the group returns. */
  marginMs: number | null;
  backlogBytes: number | null;
  readSpeed: number;
  caughtUpAt: number | null;
  remedy: Remedy | null;
}

export interface RetentionQuestion {
  cluster: ClusterSummary;
  topic: TopicAssessment;
  subscriptions: SubscriptionAssessment[];
  /** A group is at risk under the warning line of its own rule. */
  rules: readonly Rule[];
  /** Null leaves a setting as it is. */
  retentionMs: number | Unlimited | null;
  retentionBytes: number | Unlimited | null;
}

export interface RetentionAnswer {
  summary: string;
  /** Across all replicas; an estimate that takes records as spread evenly over the log's time span. */
  bytesSaved: number | null;
  groups: {
    group: string;
    verdict: 'loses-data' | 'at-risk' | 'safe' | 'unknown';
    headroomMs: number | null;
    /** An estimate. */
    recordsLost: bigint | null;
  }[];
  /** Null when nothing changes. */
  command: string | null;
}

/** A shorter retention that deletes no unread data. */
export interface RetentionCut {
  topic: string;
  retentionMs: number;
  bytesSaved: number | null;
  command: string;
}
