import { mostKnown } from '../math/aggregate';
import type { PastLag } from '../model/advice';
import type { SubscriptionAssessment } from '../model/subscription';
import { isStandingStill } from '../reader/cursor';
import { HOUR, MINUTE, WEEK } from '../text/duration';

interface Pause {
  from: number;
  to: number;
  /** How far behind it was when it was last seen standing, and when that was. */
  lagAgeMs: number;
  seenAt: number;
}

/** History is kept by the hour, and a job does not start on the minute. */
const LATE_SHARE = 0.15;
const UNCLEARED_SHARE = 0.25;

/** The stretches, now over, in which the commits stood still before unread records. */
function pausesIn(past: readonly PastLag[]): Pause[] {
  const pauses: Pause[] = [];
  let still: PastLag | undefined;
  let before: PastLag | undefined;
  for (const span of past) {
    if (span.committed !== still?.committed) {
      if (still && before && before !== still && before.lag > 0)
        pauses.push({ from: still.to, to: span.to, lagAgeMs: before.lagAgeMs ?? 0, seenAt: before.to });
      still = span;
    }
    before = span;
  }
  return pauses;
}

/** How far behind the run before this pause left it. */
function backlogBefore({ from, seenAt, lagAgeMs }: Pause): number {
  return lagAgeMs - (seenAt - from);
}

/** The last two pauses of a reader that reads in batches and is not overdue; null for any other. */
function rhythmOf(past: readonly PastLag[], now: number): [Pause, Pause] | null {
  const pauses = pausesIn(past);
  const lengthOf = ({ from, to }: Pause): number => to - from;
  // The long pauses are tried first, because a run has short ones of its own.
  for (let leastMs = (mostKnown(pauses, lengthOf) ?? 0) / 2; leastMs >= MINUTE; leastMs /= 2) {
    const [earlier, latest] = pauses.filter((pause) => lengthOf(pause) >= leastMs).slice(-2);
    if (!earlier || !latest) continue;
    const cycleMs = latest.to - earlier.to;
    if (lengthOf(latest) >= cycleMs / 2 && now - latest.to <= (1 + LATE_SHARE) * cycleMs)
      return [earlier, latest];
  }
  return null;
}

/**
 * How far behind a batch reader will be at a later time, if it runs as usual. Null for any other reader. A backlog
 * that its runs leave goes on growing as it has, and runs that leave a large one are not counted on.
 */
export function usualLag(
  { lagAgeMs, activity }: SubscriptionAssessment,
  past: readonly PastLag[],
  now: number,
  at: number,
): { lagAgeMs: number; runsBefore: boolean } | null {
  const [earlier, latest] = rhythmOf(past, now) ?? [];
  if (!earlier || !latest) return null;
  const [presentMs, cycleMs, pauseMs] = [lagAgeMs ?? 0, latest.to - earlier.to, latest.to - latest.from];
  const nextRunEndsAt = latest.to + cycleMs + (cycleMs - pauseMs);
  const backlogMs = isStandingStill(activity) ? presentMs - (now - latest.to) : backlogBefore(latest);
  if (at < nextRunEndsAt || backlogMs > UNCLEARED_SHARE * cycleMs)
    return { lagAgeMs: presentMs + at - now, runsBefore: false };

  const weeksBefore = at - Math.ceil((at - now) / WEEK) * WEEK;
  const worstMs = mostKnown(past, (span) => (span.to >= earlier.from ? span.lagAgeMs : null)) ?? pauseMs;
  const then = past.find(({ to }) => to >= weeksBefore);
  const thenMs = then && then.from - weeksBefore < HOUR ? then.lagAgeMs : null;
  // Last week alone would miss a rhythm that has changed since.
  const sinceRunMs = Math.min((at - latest.to) % cycleMs, worstMs);
  const growthMs = Math.max(
    0,
    backlogMs - backlogBefore(latest),
    backlogBefore(latest) - backlogBefore(earlier),
  );
  const carriedMs = Math.max(0, backlogMs) + growthMs * Math.ceil((at - latest.to) / cycleMs);
  return { lagAgeMs: Math.max(thenMs ?? worstMs, sinceRunMs + carriedMs), runsBefore: true };
}
