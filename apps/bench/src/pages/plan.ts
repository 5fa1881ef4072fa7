import { DAY, HOUR, SECOND } from '@tideline/core';

export interface PagesPlan {
  topics: number;
  /** Both of each topic. */
  partitions: number;
  groups: number;
  days: number;
  /** How far back the charted topics have a sample for every poll. */
  detailMs: number;
  pollIntervalMs: number;
  /** How many times each request is timed. */
  rounds: number;
}

/** Polls come six times as often as by default, so that more requests meet one. */
export const FULL_PLAN: PagesPlan = {
  topics: 1000,
  partitions: 10,
  groups: 1,
  days: 730,
  detailMs: 2 * DAY,
  pollIntervalMs: 5 * SECOND,
  rounds: 60,
};

export const SMALL_PLAN: PagesPlan = { ...FULL_PLAN, topics: 50, days: 10, detailMs: 2 * HOUR, rounds: 5 };

/** The review's cost is in subscriptions and in their last 92 days, and it draws no chart. */
export function reviewPlan(plan: PagesPlan): PagesPlan {
  return { ...plan, partitions: 1, groups: 10, days: Math.min(plan.days, 95), detailMs: 0 };
}

/**
 * Replaying a year of every poll of every partition would take days. So a few topics, the ones that are
 * charted, get a history as dense as the charts read, and the rest one poll a day for a week, repeated.
 */
export const CHARTED = { cluster: 'charted', topics: 5 };
export const BULK = { cluster: 'bulk', polledDays: 8 };
