import type { Status, TeamChoice } from '@tideline/core';
import type { GroupKey, SubscriptionKey, TimeRange, TopicKey } from './common';

/** A period. Losses count by their exact time; what comes from roll-ups counts to the hour. */
export interface TrendQuery extends TimeRange {
  cluster?: string | undefined;
  team?: TeamChoice | undefined;
}

/** As long as the period, and ending just before it. */
export function periodBefore({ from, to }: TimeRange): TimeRange {
  return { from: from - (to - from), to: from - 1 };
}

export interface TrendTotals {
  period: PeriodTotals;
  before: PeriodTotals;
  stepMs: number;
  /** Oldest first, a step apart, or further where history is coarser. */
  points: TrendPoint[];
}

export interface PeriodTotals extends TimeRange {
  daysWithHistory: number;
  /** How long polls succeeded, on the cluster where that was shortest. */
  watchedMs: number;
  /** These two are the sums of the topics' own figures. */
  sizeBytes: number | null;
  growthBytes: number | null;
  /** Topics that the sum leaves out, as their growth is not known. */
  topicsWithoutGrowth: number;
  nearMisses: number;
  /** Incidents that opened in the period, and the offsets that they lost. */
  losses: number;
  lostOffsets: bigint;
}

export interface TrendPoint {
  at: number;
  /** At that time, and one period earlier. */
  sizeBytes: number | null;
  sizeBytesBefore: number | null;
  /** From then until the next point. It is kept only for whole clusters, so a team has none. */
  leastHeadroomMs: number | null;
  losses: number;
}

export interface GrowthQuery extends TrendQuery {
  topic?: string | undefined;
  /** Only these, such as one page of a list. */
  among?: readonly TopicKey[] | undefined;
}

/** Of one copy. The range is the part of the period that history covers. */
export interface Growth extends TimeRange {
  bytes: number;
  /** Null for a topic that is less than a day old. */
  bytesPerDay: number | null;
}

export interface TopicGrowth extends TopicKey {
  /** One copy, at the period's end. */
  sizeBytes: number | null;
  /** In the period. It then holds nothing, and has shrunk by all that it held. */
  deleted: boolean;
  /** Null with too little history. */
  growth: Growth | null;
}

export interface GroupTrendQuery extends TrendQuery {
  /** Only these, such as one page of a list. */
  among?: readonly GroupKey[] | undefined;
}

export interface GroupTrend extends GroupKey {
  /** Where the headroom was least. */
  topic: string;
  /** When Tideline first saw the group. */
  firstAt: number;
  leastHeadroomMs: number | null;
  mostRetentionUsed: number | null;
  worstStatus: Status | null;
}

/** A run of days on which a subscription was critical and lost nothing, from its first such hour to its last. */
export interface NearMiss extends SubscriptionKey, TimeRange {
  leastHeadroomMs: number | null;
  mostRetentionUsed: number | null;
}
