import { clamp } from '../math/numbers';
import type { ForecastSettings } from '../model/settings';
import { SECOND } from '../text/duration';

/** A poll in which the commit had advanced. Others would mix the commit interval into the pace. */
export interface Advance {
  at: number;
  position: number;
  lagAgeMs: number | null;
  unreadBytes: number | null;
}

export interface Progress {
  /** Oldest first. A rewind clears them. */
  advances: Advance[];
  /** Since when the group owes a commit: its last advance, or the last poll with nothing to read. */
  waitingSince: number;
  /** The last two waits that ended in an advance, newest first. */
  waitsMs: number[];
  rewoundAt: number | null;
  /** How often it has gone back since it was last out of danger. */
  rewinds: number;
}

export interface Pace {
  earlier: Advance;
  latest: Advance;
  spanMs: number;
  recordsPerSecond: number;
}

const ADVANCES_PER_WINDOW = 4;
const PATIENT_SHARE_OF_WINDOW = 0.25;

/** A replay may be started again once. A reader that goes back more often is going round in circles. */
export const FRESH_STARTS = 2;

export function startProgress(at: number): Progress {
  return { advances: [], waitingSince: at, waitsMs: [], rewoundAt: null, rewinds: 0 };
}

/** A rewind starts a new pace. For a reader that keeps going back, the old pace goes on, and shows that it gains nothing. */
export function afterRewind(progress: Progress, at: number): Progress {
  const rewinds = progress.rewinds + 1;
  return rewinds > FRESH_STARTS ? { ...progress, rewinds } : { ...startProgress(at), rewoundAt: at, rewinds };
}

export function recordAdvance(
  progress: Progress,
  advance: Advance,
  { paceWindowMs }: ForecastSettings,
): void {
  const { advances } = progress;
  // Advances from before the clock stepped back no longer give a pace.
  if (advance.at <= (advances.at(-1)?.at ?? -Infinity)) advances.length = 0;
  const last = advances.at(-1);
  const beforeLast = advances.at(-2);
  const waitMs = advance.at - progress.waitingSince;
  const [waitBeforeMs] = progress.waitsMs;
  if (last) progress.waitsMs = waitBeforeMs === undefined ? [waitMs] : [waitMs, waitBeforeMs];
  if (last && beforeLast && last.at - beforeLast.at < paceWindowMs / ADVANCES_PER_WINDOW) advances.pop();
  while ((advances[1]?.at ?? Infinity) <= advance.at - paceWindowMs) advances.shift();
  advances.push(advance);
  progress.waitingSince = advance.at;
}

/** The latest advance against the newest that is a pace window older, else the oldest. */
export function paceOf({ advances }: Progress): Pace | null {
  const earlier = advances[0];
  const latest = advances.at(-1);
  if (!earlier || !latest || earlier === latest) return null;
  const spanMs = latest.at - earlier.at;
  return {
    earlier,
    latest,
    spanMs,
    recordsPerSecond: (Math.max(0, latest.position - earlier.position) * SECOND) / spanMs,
  };
}

/** A short window cuts the least patience short, or the data would be gone before the group counted as stalled. */
export function stallWaitMs(usualWaitMs: number, windowMs: number, settings: ForecastSettings): number {
  const leastMs = Math.min(settings.stallMinMs, windowMs * PATIENT_SHARE_OF_WINDOW);
  return clamp(2 * usualWaitMs, leastMs, settings.stallMaxMs);
}

export function isOverdue(
  progress: Progress,
  now: number,
  windowMs: number,
  settings: ForecastSettings,
): boolean {
  return now - progress.waitingSince > stallWaitMs(progress.waitsMs[0] ?? 0, windowMs, settings);
}

/** The shorter of the last two waits, so that one outage is not taken for the group's habit. */
export function commitIntervalMs({ waitsMs }: Progress): number | null {
  return waitsMs.length < 2 ? null : Math.min(waitsMs[0] ?? 0, waitsMs[1] ?? 0);
}
