import { greaterKnown, lesserKnown, plusIfBothKnown, plusKnown } from '../math/aggregate';
import { ACTIVITIES, type Activity, type Exposure } from '../model/subscription';
import { compareByTimeLeft } from './ranking';

function plusOffsets(a: bigint | null, b: bigint | null): bigint | null {
  return a === null || b === null ? (a ?? b) : a + b;
}

/** A partition whose pace is not known yet says nothing against those whose pace is. */
function worstActivity(parts: readonly Exposure[]): Activity {
  let worst = parts[0]?.activity ?? 'unknown';
  for (const { activity } of parts) {
    if (activity !== worst && ACTIVITIES.indexOf(activity) < ACTIVITIES.indexOf(worst)) worst = activity;
  }
  if (worst !== 'unknown' || parts.some(({ lag }) => lag === null)) return worst;
  return parts.some(({ activity }) => activity === 'keeping-up') ? 'keeping-up' : worst;
}

export function nearestDeadline<T extends Exposure>(parts: readonly T[]): T | undefined {
  let nearest: T | undefined;
  for (const part of parts)
    if ((part.headroomMs ?? Infinity) < (nearest?.headroomMs ?? Infinity)) nearest = part;
  return nearest;
}

/** A subscription's figures from those of its partitions. */
export function totalExposure(parts: readonly Exposure[]): Exposure {
  const worst = parts.reduce<Exposure | null>((a, b) => (a && compareByTimeLeft(a, b) <= 0 ? a : b), null);
  const nearest = nearestDeadline(parts);
  const total: Exposure = {
    status: worst?.status ?? 'unknown',
    reason: worst?.reason ?? parts.find((part) => part.reason)?.reason ?? null,
    activity: worstActivity(parts),
    lag: null,
    lost: null,
    lagAgeMs: null,
    unreadBytes: null,
    retentionUsed: null,
    windowMs: nearest?.windowMs ?? null,
    headroomMs: nearest?.headroomMs ?? null,
    bareHeadroomMs: null,
    limit: nearest?.limit ?? null,
    earliestLossAt: null,
    expectedLossAt: null,
    estimated: nearest?.estimated ?? false,
    timeToLossMs: null,
    timeToCatchUpMs: null,
    readRecordsPerSecond: null,
    writeRecordsPerSecond: null,
    neededRecordsPerSecond: worst ? 0 : null,
  };
  for (const part of parts) addPart(total, part);
  if (parts.some((part) => part.timeToCatchUpMs === null)) total.timeToCatchUpMs = null;
  return total;
}

function addPart(total: Exposure, part: Exposure): void {
  total.lag = plusOffsets(total.lag, part.lag);
  total.lost = plusOffsets(total.lost, part.lost);
  total.lagAgeMs = greaterKnown(total.lagAgeMs, part.lagAgeMs);
  total.unreadBytes = plusKnown(total.unreadBytes, part.unreadBytes);
  total.retentionUsed = greaterKnown(total.retentionUsed, part.retentionUsed);
  total.bareHeadroomMs = lesserKnown(total.bareHeadroomMs, part.bareHeadroomMs);
  total.earliestLossAt = lesserKnown(total.earliestLossAt, part.earliestLossAt);
  total.expectedLossAt = lesserKnown(total.expectedLossAt, part.expectedLossAt);
  total.timeToLossMs = lesserKnown(total.timeToLossMs, part.timeToLossMs);
  total.timeToCatchUpMs = greaterKnown(total.timeToCatchUpMs, part.timeToCatchUpMs);
  total.readRecordsPerSecond = plusKnown(total.readRecordsPerSecond, part.readRecordsPerSecond);
  total.writeRecordsPerSecond = plusKnown(total.writeRecordsPerSecond, part.writeRecordsPerSecond);
  total.neededRecordsPerSecond = plusIfBothKnown(total.neededRecordsPerSecond, part.neededRecordsPerSecond);
}
