import { HOUR } from '../../text/duration';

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

export function followWrites(
  before: Writes | null,
  perSecond: number | null,
  isBehind: boolean,
  now: number,
): Writes | null {
  if (perSecond === null) return before;
  if (!before) return { usual: perSecond, measuredMs: 0, seenAt: now, rise: null };
  const { usual, seenAt } = before;
  const rise = before.rise ?? { at: seenAt, peak: 0 };
  const isHigh = perSecond > CALM * usual;
  const writes = {
    ...before,
    seenAt: now,
    rise: isHigh || (isBehind && before.rise) ? { at: rise.at, peak: Math.max(rise.peak, perSecond) } : null,
  };
  // A reader that is behind is not used to these writes, whatever they are.
  if (isBehind && before.measuredMs > 0) return writes;
  const stepMs = Math.min(Math.max(now - seenAt, 1), USUAL_SPAN_MS);
  writes.measuredMs = Math.min(before.measuredMs + stepMs, USUAL_SPAN_MS);
  writes.usual = usual + ((perSecond - usual) * stepMs) / writes.measuredMs;
  return writes;
}
