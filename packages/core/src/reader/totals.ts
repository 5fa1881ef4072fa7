import { leastKnown, mostKnown, sumIfAllKnown, sumKnown } from '../math/aggregate';
import { ACTIVITIES, type Activity, type Exposure } from '../model/subscription';
import { compareByTimeLeft } from './ranking';

function sumOffsets(counts: (bigint | null)[]): bigint | null {
  return counts.reduce((a, b) => (a === null || b === null ? (a ?? b) : a + b), null);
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
  return {
    status: worst?.status ?? 'unknown',
    reason: worst?.reason ?? parts.find((part) => part.reason)?.reason ?? null,
    activity: worstActivity(parts),
    lag: sumOffsets(parts.map(({ lag }) => lag)),
    lost: sumOffsets(parts.map(({ lost }) => lost)),
    lagAgeMs: mostKnown(parts, (part) => part.lagAgeMs),
    unreadBytes: sumKnown(parts, (part) => part.unreadBytes),
    retentionUsed: mostKnown(parts, (part) => part.retentionUsed),
    windowMs: nearest?.windowMs ?? null,
    headroomMs: nearest?.headroomMs ?? null,
    bareHeadroomMs: leastKnown(parts, (part) => part.bareHeadroomMs),
    limit: nearest?.limit ?? null,
    earliestLossAt: leastKnown(parts, (part) => part.earliestLossAt),
    expectedLossAt: leastKnown(parts, (part) => part.expectedLossAt),
    estimated: nearest?.estimated ?? false,
    timeToLossMs: leastKnown(parts, (part) => part.timeToLossMs),
    timeToCatchUpMs: parts.some((part) => part.timeToCatchUpMs === null)
      ? null
      : mostKnown(parts, (part) => part.timeToCatchUpMs),
    readRecordsPerSecond: sumKnown(parts, (part) => part.readRecordsPerSecond),
    writeRecordsPerSecond: sumKnown(parts, (part) => part.writeRecordsPerSecond),
    neededRecordsPerSecond: sumIfAllKnown(parts, (part) => part.neededRecordsPerSecond),
  };
}
