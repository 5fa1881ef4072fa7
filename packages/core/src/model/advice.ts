import type { ClusterSummary, TopicAssessment } from './assessment';
import type { Rule } from './settings';
import type { Limit, Unlimited } from './snapshot';
import type { SubscriptionAssessment } from './subscription';
import type { Team } from './team';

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
  /** For a topic that is managed as code: the lines to change there. */
  repositoryLines: string | null;
  /** Null when sizes or the write rate are not known. */
  diskCost: DiskCost[] | null;
  /** Back to the values before the first of several raises. */
  undo: { command: string; safeWhen: string };
  notes: string[];
}

/** Bytes written to a topic, one copy, in one span of stored history. */
export interface TrafficSpan {
  from: number;
  to: number;
  bytes: number;
}

/** A subscription at its worst in one span of stored history. */
export interface PastLag {
  from: number;
  to: number;
  lag: number;
  lagAgeMs: number | null;
  /** In the partition with the most. */
  unreadBytes: number | null;
  /** The sum of its commits at the end of the span. */
  committed: number | null;
}

export interface StopSubject {
  topic: TopicAssessment;
  subscription: SubscriptionAssessment;
  /** The last two weeks of each, where stored, oldest first. */
  traffic: TrafficSpan[];
  past: PastLag[];
}

export interface StopQuestion {
  now: number;
  cluster: ClusterSummary;
  subscriptions: StopSubject[];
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

/** Null leaves a setting as it is. */
export interface RetentionProposal {
  retentionMs: number | Unlimited | null;
  retentionBytes: number | Unlimited | null;
  /** Whether `cleanup.policy` includes `delete`. */
  deletes: boolean | null;
}

export interface RetentionQuestion extends RetentionProposal {
  cluster: ClusterSummary;
  topic: TopicAssessment;
  /** Each with its stored history, oldest first. */
  readers: { subscription: SubscriptionAssessment; past: PastLag[] }[];
  /** A group is at risk under the warning line of its own rule. */
  rules: readonly Rule[];
  teams?: readonly Team[];
}

/** Worst first. */
export const RETENTION_VERDICTS = ['loses-data', 'at-risk', 'unknown', 'safe'] as const;
export type RetentionVerdict = (typeof RETENTION_VERDICTS)[number];

export interface RetentionAnswer {
  verdict: RetentionVerdict;
  summary: string;
  /** Across all replicas; an estimate that takes records as spread evenly over the log's time span. */
  bytesSaved: number | null;
  groups: {
    group: string;
    verdict: RetentionVerdict;
    reason: string;
    headroomMs: number | null;
    /** An estimate, at its present or its worst past lag. */
    recordsLost: bigint | null;
    /** The start of the history that was looked at. */
    lookedBackTo: number;
    /** The UTC days on which it would have lost data, as `2026-03-02`. */
    lossDays: string[];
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
