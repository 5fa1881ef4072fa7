import type { Cause } from './cause';
import type { Labels } from './labels';
import type { LossCertainty } from './loss';
import type { ReaderType } from './reader';
import type { ProgressRule, Rule } from './settings';
import type { Limit, SegmentSource } from './snapshot';

/** Worst first. Stored history holds these names' positions, so only append. */
export const STATUSES = ['lost', 'critical', 'warning', 'unknown', 'recovering', 'ok'] as const;
export type Status = (typeof STATUSES)[number];

/** Most worrying first. Stored history holds these names' positions, so only append. */
export const ACTIVITIES = [
  'stopped',
  'stalled',
  'falling-behind',
  'rewound',
  'unknown',
  'keeping-up',
  'caught-up',
] as const;
export type Activity = (typeof ACTIVITIES)[number];

/**
 * What Tideline knows of whether anyone is behind a subscription.
 * - `alive`: seen with a member or a moving commit.
 * - `idle`: neither, since the first poll that could have listed it. It may have crashed an hour ago.
 * - `named`: idle, and a page has named it with its deadline.
 * - `dormant`: neither, and it was already losing data at first sight, or it appeared later.
 */
export type Standing = 'alive' | 'idle' | 'named' | 'dormant';

/**
 * Why unread offsets may be nothing that the group would read, which keeps their status at a warning.
 * - `markers`: they may be transaction markers or aborted records.
 * - `no-commit`: they lie on a partition without a commit, from before first sight.
 */
export type Doubt = 'markers' | 'no-commit';

/**
 * The figures that a subscription and each of its partitions share. A subscription sums the counts and rates
 * and takes the worst of the rest. Null is unknown or "does not apply"; the status tells which.
 */
export interface Exposure {
  status: Status;
  /** Why the status is what it is, where the figures do not say. Always set for `unknown`. */
  reason: string | null;
  activity: Activity;
  /** Unread offsets that still exist. */
  lag: bigint | null;
  /** Unread offsets that are gone. */
  lost: bigint | null;
  lagAgeMs: number | null;
  unreadBytes: number | null;
  /** Can pass 1: data outlives its limit until the whole segment may go. */
  retentionUsed: number | null;
  windowMs: number | null;
  /** Time until unread data can be deleted if the group stops now. */
  headroomMs: number | null;
  /** Headroom without the rest of the commit's segment. */
  bareHeadroomMs: number | null;
  limit: Limit | null;
  earliestLossAt: number | null;
  expectedLossAt: number | null;
  /** The deadline rests on a mean record size, because the byte ledger does not reach the commit yet. */
  estimated: boolean;
  /** At the present pace; null if the group stays ahead of deletion. */
  timeToLossMs: number | null;
  timeToCatchUpMs: number | null;
  readRecordsPerSecond: number | null;
  writeRecordsPerSecond: number | null;
  /** The read rate that stays ahead of deletion. */
  neededRecordsPerSecond: number | null;
}

export interface SubscriptionAssessment extends Exposure {
  group: string;
  topic: string;
  topicId: string;
  readerType: ReaderType;
  /** Since when its source has given no position. The figures then rest on the last that it gave. */
  staleSince: number | null;
  firstSeenAt: number;
  /** The last poll in which a commit moved; null if none has been seen to. */
  lastProgressAt: number | null;
  /** The worst lag age of the last one to two weeks: what a batch job needs, even just after it ran. */
  worstLagAgeMs: number | null;
  /** Members that hold partitions of this topic. */
  members: number | null;
  standing: Standing;
  /** Its standing is `dormant`. */
  dormant: boolean;
  retired: boolean;
  /**
   * The worst status among partitions, leaving loss aside: what is still at risk. It lets a subscription
   * that lost data long ago in one partition be alerted on for another.
   */
  risk: Exclude<Status, 'lost'>;
  /** Set when the risk is a warning only because of it. */
  doubt: Doubt | null;
  /** Null when it is not behind, or when nothing that was seen explains why. */
  cause: Cause | null;
  /** Null when it owes nothing. */
  debt: Debt | null;
  /** Since when it has made no progress, once that is longer than its rule and its own habits allow. */
  stalledSince: number | null;
  rule: AppliedRule;
  /** What matchers can choose it by, beside its names. Its team and the rules give them. */
  labels: Labels;
  /** The totals cover this many of the topic's partitions. */
  partitionsCovered: number;
  /** False where sizes are withheld or the topic is tiered, until its size limit has been seen to delete. */
  sizeLimitChecked: boolean;
  /** The size limit is judged by how much the log kept when its start last moved. */
  sizeLimitObserved: boolean;
  commitExpiry: CommitExpiry | null;
  /** When the commits were found gone. The figures then rest on the last known ones. */
  commitsGoneAt: number | null;
  /** The open loss incident. */
  lossId: string | null;
  lossCertainty: LossCertainty | null;
  /** Every partition of the topic, in order; those without a commit have `committed: null`. */
  partitions: SubscriptionPartitionAssessment[];
}

/** What a reader has still to read, less what may be only markers or was never meant for it. */
export interface Debt {
  /** The longest that a partition has had unread records and no progress. */
  waitMs: number;
  /** How long that wait may last, by the reader's own habits; 0 if it has none. */
  patienceMs: number;
  /** The oldest unread record is at least this old. It is worked out only under a rule that limits it. */
  ageMs: number;
}

export interface AppliedRule extends Pick<Rule, 'name' | 'runbookUrl' | 'pageDormant'>, ProgressRule {
  /** The lines of the partition with the least headroom; null without a deadline. */
  warningMs: number | null;
  criticalMs: number | null;
}

/** The broker does not say since when a group has been idle. */
export interface CommitExpiry {
  at: number;
  /** False when the group was idle at first sight or the retention is assumed, so that its commits may expire sooner. */
  exact: boolean;
  /** The broker's `offsets.retention.minutes`, or Kafka's default where it is withheld. */
  retentionMs: number;
}

export interface SubscriptionPartitionAssessment extends Exposure {
  partition: number;
  committed: bigint | null;
  start: bigint | null;
  end: bigint | null;
  owner: { clientId: string; host: string } | null;
  /** The commit stands at the last stable offset, short of the end. */
  blockedByTransaction: boolean;
  /** All that is unread may be transaction markers or aborted records. */
  mayBeMarkers: boolean;
  /** In full for the subscription's three most endangered partitions, and in outline for the others. */
  segmentMap: SegmentMap | null;
}

export interface SegmentMap {
  source: SegmentSource;
  /** Oldest first. A long log has its runs of segments merged, but never the commit's own. */
  spans: SegmentSpan[];
}

export interface SegmentSpan {
  from: bigint;
  /** Exclusive. */
  to: bigint;
  /** How many segments the span stands for. */
  segments: number;
  sizeBytes: number | null;
  /** When the span's first segment may be deleted; null if never, or not known. */
  expiresAt: number | null;
  active: boolean;
}
