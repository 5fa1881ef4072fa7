import { clamp, interpolate } from '../math/numbers';
import {
  type Column,
  cell,
  lastCell,
  lastRowAtMost,
  type Rows,
  removeRows,
  rowCount,
  setCell,
} from '../math/rows';
import { MINUTE } from '../text/duration';

/**
 * What timestamp lookups have shown of a partition. A lookup for time T finds the first record at or after T,
 * so each point says two things: that record's timestamp, and that every record before it is older than T.
 * Both hold for out-of-order timestamps too.
 */
export type Timeline = Rows;

export interface TimelinePoint {
  position: number;
  timestamp: number;
  /** Every record before the point's position has a timestamp under this. */
  ceiling: number;
}

/** A record this far ahead of the clock is dated in the future rather than skewed. */
export const FUTURE_MARGIN_MS = MINUTE;

export const POSITION: Column = { width: 3, offset: 0 };
const TIMESTAMP: Column = { width: 3, offset: 1 };
export const CEILING: Column = { width: 3, offset: 2 };

export function pointCount(timeline: Timeline): number {
  return rowCount(timeline, POSITION);
}

export function pointAt(timeline: Timeline, row: number): TimelinePoint {
  return {
    position: cell(timeline, POSITION, row),
    timestamp: cell(timeline, TIMESTAMP, row),
    ceiling: cell(timeline, CEILING, row),
  };
}

/** The timestamp of the last point; -Infinity without one. */
export function latestTimestamp(timeline: Timeline): number {
  return timeline.length > 0 ? lastCell(timeline, TIMESTAMP) : -Infinity;
}

export function addPoint(timeline: Timeline, { position, timestamp, ceiling }: TimelinePoint): void {
  const row = lastRowAtMost(timeline, POSITION, position);
  if (cell(timeline, POSITION, row) !== position) {
    timeline.splice((row + 1) * POSITION.width, 0, position, timestamp, ceiling);
    return;
  }
  setCell(timeline, TIMESTAMP, row, timestamp);
  setCell(timeline, CEILING, row, Math.min(cell(timeline, CEILING, row), ceiling));
}

/** A deleted record no longer holds back the deletion of later ones, so its timestamp bounds nothing. */
export function dropPointsBefore(timeline: Timeline, start: number): void {
  removeRows(timeline, POSITION, 0, lastRowAtMost(timeline, POSITION, start - 1) + 1);
}

/** A safe bound: the largest timestamp at or before the position is at least this. */
export function timestampAtLeast(timeline: Timeline, position: number): number | null {
  const row = lastRowAtMost(timeline, POSITION, position);
  return row < 0 ? null : cell(timeline, TIMESTAMP, row);
}

/** The best guess at the largest timestamp at or before the position. */
export function likelyTimestamp(timeline: Timeline, position: number, newest: TimelinePoint): number | null {
  const row = lastRowAtMost(timeline, POSITION, position);
  if (row < 0) return null;
  const isLast = row === pointCount(timeline) - 1;
  const earliest = cell(timeline, TIMESTAMP, row);
  const nextAt = isLast
    ? Math.min(newest.ceiling, newest.timestamp)
    : Math.min(cell(timeline, CEILING, row + 1), cell(timeline, TIMESTAMP, row + 1));
  const latest = Math.max(earliest, nextAt);
  const nextPosition = isLast ? newest.position : cell(timeline, POSITION, row + 1);
  const guess = interpolate(position, cell(timeline, POSITION, row), earliest, nextPosition, latest);
  return clamp(guess, earliest, latest);
}

/** The first record at or after a time: exact where a point answers it, else a guess. Null after the newest. */
export function firstAtOrAfter(
  timeline: Timeline,
  timestamp: number,
  newest: TimelinePoint,
): { position: number; timestamp: number; exact: boolean } | null {
  const row = lastRowAtMost(timeline, TIMESTAMP, timestamp - 1);
  const known = row + 1 < pointCount(timeline);
  const after = known ? pointAt(timeline, row + 1) : newest;
  if (after.timestamp < timestamp) return null;
  if (row < 0 || after.ceiling <= timestamp) {
    return {
      position: after.position,
      timestamp: after.timestamp,
      exact: known && after.ceiling <= timestamp,
    };
  }
  const before = pointAt(timeline, row);
  const position = interpolate(timestamp, before.timestamp, before.position, after.ceiling, after.position);
  return { position: Math.ceil(position), timestamp, exact: false };
}

/**
 * Fewer points only loosen the bounds, so thinning is always safe. It keeps the points spread over time, and
 * spares the two around each wanted position for as long as there is room.
 */
export function thinTimeline(timeline: Timeline, maxPoints: number, wanted: readonly number[]): void {
  while (pointCount(timeline) > maxPoints) {
    const spared = new Set(wanted.map((position) => lastRowAtMost(timeline, POSITION, position)));
    let victim = 1;
    let leastGapMs = Infinity;
    for (let row = 1; row < pointCount(timeline) - 1; row++) {
      const gapMs = cell(timeline, TIMESTAMP, row + 1) - cell(timeline, TIMESTAMP, row - 1);
      if (gapMs < leastGapMs && !spared.has(row) && !spared.has(row - 1)) {
        victim = row;
        leastGapMs = gapMs;
      }
    }
    removeRows(timeline, POSITION, victim, 1);
  }
}
