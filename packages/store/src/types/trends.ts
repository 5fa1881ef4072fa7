import type { Status } from '@tideline/core';
import type { GroupKey, SubscriptionKey, TimeRange, TopicKey } from './common';

/** The last `days` UTC days, today included, against as many before them. */
export interface TrendQuery {
  now: number;
  days: number;
  cluster?: string | undefined;
}

export interface TrendTotals {
  period: PeriodTotals;
  before: PeriodTotals;
  /** Each day of both periods that has history, oldest first. */
  days: TrendDay[];
}

export interface PeriodTotals extends TimeRange {
  daysWithHistory: number;
  /** One copy, at the period's end. */
  sizeBytes: number | null;
  growthBytes: number | null;
  nearMisses: number;
  /** Incidents that opened in the period, and the offsets that they lost. */
  losses: number;
  lostOffsets: bigint;
}

export interface TrendDay {
  day: number;
  sizeBytes: number | null;
  diskBytes: number | null;
  leastHeadroomMs: number | null;
  losses: number;
}

export interface GrowthQuery extends TimeRange {
  cluster?: string | undefined;
  topic?: string | undefined;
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

export interface TopicTrend extends TopicKey {
  sizeBytes: number | null;
  growthBytes: number | null;
  growthBytesBefore: number | null;
}

export interface GroupTrend extends GroupKey {
  /** Where the headroom was least. */
  topic: string;
  leastHeadroomMs: number | null;
  leastHeadroomMsBefore: number | null;
  mostRetentionUsed: number | null;
  worstStatus: Status | null;
}

/** A run of days on which a subscription was critical and lost nothing. */
export interface NearMiss extends SubscriptionKey, TimeRange {
  leastHeadroomMs: number | null;
  mostRetentionUsed: number | null;
}
