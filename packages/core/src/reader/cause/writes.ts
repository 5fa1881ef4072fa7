import type { Poll } from '../../model/poll';
import { HOUR, SECOND } from '../../text/duration';

/** The records a second that a reader is used to, and a rise above them that it has not worked off. */
export interface Writes {
  usual: number;
  /** How long the usual rate has been measured, up to the span that it averages. */
  measuredMs: number;
  seenAt: number;
  rise: { at: number; peak: number } | null;
}

const USUAL_SPAN_MS = HOUR;
/** Up to this many times the usual rate is no rise. */
const CALM = 1.2;

/** Fewer than these give no rate to compare with. */
const LEAST_POLLS = 5;
const LEAST_RECORDS = 100;

export function followWrites(
  before: Writes | null,
  perSecond: number | null,
  isBehind: boolean,
  poll: Poll,
): Writes | null {
  const { now, policy } = poll;
  if (perSecond === null) return before;
  const stepMs = Math.max(0, Math.min(now - (before?.seenAt ?? now), policy.forecast.recentRateMs));
  const measuredMs = Math.min((before?.measuredMs ?? 0) + stepMs, USUAL_SPAN_MS);
  if (!before || !isMeasured(before, poll)) return { usual: perSecond, measuredMs, seenAt: now, rise: null };

  const { usual } = before;
  const { at, peak } = before.rise ?? { at: before.seenAt, peak: 0 };
  const rise =
    perSecond > CALM * usual || (isBehind && before.rise) ? { at, peak: Math.max(peak, perSecond) } : null;
  // The reader is used to a rate once it has had the time to fall behind, and has not.
  if (isBehind || (rise && now - at < policy.forecast.paceWindowMs)) return { ...before, seenAt: now, rise };
  return { usual: usual + ((perSecond - usual) * stepMs) / measuredMs, measuredMs, seenAt: now, rise };
}

function isMeasured({ usual, measuredMs }: Writes, { policy }: Poll): boolean {
  if (measuredMs >= Math.min(policy.forecast.recentRateMs, USUAL_SPAN_MS)) return true;
  return measuredMs >= LEAST_POLLS * policy.intervalMs && (usual * measuredMs) / SECOND >= LEAST_RECORDS;
}
