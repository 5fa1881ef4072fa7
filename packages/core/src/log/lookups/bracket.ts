import { clamp } from '../../math/numbers';
import { cell, lastRowAtMost } from '../../math/rows';
import type { PartitionLog } from '../partition-log';
import { CEILING, POSITION, pointAt, type TimelinePoint } from '../timeline';

/**
 * Bounds on the largest timestamp at or before one position. A group keeps its own, so that a stalled one
 * costs no new lookups even after the partition's shared points were thinned.
 */
export interface Bracket {
  /** A record at or before the position: the safe side. */
  below: TimelinePoint | null;
  /** A point after the position, whose ceiling is the upper bound. */
  above: TimelinePoint | null;
}

export function emptyBracket(): Bracket {
  return { below: null, above: null };
}

/** Drops the bounds that no longer hold for the position, and takes any better ones that the log has. */
export function tighten(bracket: Bracket, log: PartitionLog, position: number): void {
  const { timeline, ceiling } = log;
  let { below, above } = bracket;
  if (below && (below.position > position || below.position < log.start)) below = null;
  if (above && above.position <= position) above = null;

  const row = lastRowAtMost(timeline, POSITION, position);
  if (cell(timeline, POSITION, row) > (below ? below.position : -Infinity)) below = pointAt(timeline, row);
  if (cell(timeline, CEILING, row + 1) < (above ? above.ceiling : Infinity))
    above = pointAt(timeline, row + 1);
  if (ceiling && ceiling.position > position && ceiling.timestamp < (above ? above.ceiling : Infinity)) {
    above = { position: ceiling.position, timestamp: ceiling.timestamp, ceiling: ceiling.timestamp };
  }
  bracket.below = below;
  bracket.above = above;
}

/** A timestamp beyond the present only moves the deadline out, so the search stops there. */
function upperBound({ above }: Bracket, log: PartitionLog): number {
  return Math.min(above ? above.ceiling : Infinity, log.seenAt + 1);
}

export function uncertaintyMs(bracket: Bracket, log: PartitionLog, position: number): number {
  const { below } = bracket;
  if (!below) return Infinity;
  return below.position === position ? 0 : Math.max(0, upperBound(bracket, log) - 1 - below.timestamp);
}

/** Guesses by interpolation, and halves the range every third round so that no traffic pattern can stall it. */
export function nextLookupTimestamp(
  bracket: Bracket,
  log: PartitionLog,
  target: { position: number; toleranceMs: number },
  round: number,
): number {
  const { below, above } = bracket;
  if (!below) return 0;
  const upper = upperBound(bracket, log);
  const rangeMs = upper - below.timestamp;
  let share = (target.position - below.position) / ((above?.position ?? log.end) - below.position);
  // The last answer lay far beyond the time asked for: a pause, so the records before it are bunched earlier.
  if (above && above.timestamp - above.ceiling > rangeMs / 2) share /= 8;
  if (round % 3 === 2) share = 0.5;
  // Aimed a little early, because an answer at or before the position is the one that moves the safe side.
  const guess = below.timestamp + rangeMs * share - target.toleranceMs / 2;
  const stepMs = Math.max(1, Math.min(target.toleranceMs, rangeMs / 2));
  return Math.round(clamp(guess, below.timestamp + stepMs, upper - stepMs));
}
