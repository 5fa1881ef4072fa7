import { STATUSES, type SubscriptionAssessment } from '@tideline/core';

/**
 * A subscription's worst figures since its hour began. Roll-ups get them only when the hour is sealed, and until
 * then a list cannot afford to decode every poll of every subscription.
 */
export interface OpenHour {
  hourStatus: number | null;
  hourHeadroomMs: number | null;
  hourRetentionUsed: number | null;
  hourLagAgeMs: number | null;
}

export function emptyHour(): OpenHour {
  return { hourStatus: null, hourHeadroomMs: null, hourRetentionUsed: null, hourLagAgeMs: null };
}

function worse(
  pick: (a: number, b: number) => number,
  before: number | null,
  now: number | null,
): number | null {
  if (now === null || !Number.isFinite(now)) return before;
  return before === null ? now : pick(before, now);
}

export function addToHour(hour: OpenHour, subscription: SubscriptionAssessment): void {
  hour.hourStatus = worse(Math.min, hour.hourStatus, STATUSES.indexOf(subscription.status));
  hour.hourHeadroomMs = worse(Math.min, hour.hourHeadroomMs, subscription.headroomMs);
  hour.hourRetentionUsed = worse(Math.max, hour.hourRetentionUsed, subscription.retentionUsed);
  hour.hourLagAgeMs = worse(Math.max, hour.hourLagAgeMs, subscription.lagAgeMs);
}
