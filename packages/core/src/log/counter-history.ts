import {
  type Column,
  cell,
  interpolateFrom,
  lastCell,
  lastRowAtMost,
  type Rows,
  removeRows,
  rowCount,
} from '../math/rows';
import { SECOND } from '../text/duration';

/** A growing counter's recent readings: enough to give its rate over a span, however often it is polled. */
export type CounterHistory = Rows;

const TIME: Column = { width: 2, offset: 0 };
const VALUE: Column = { width: 2, offset: 1 };
const STEPS_PER_SPAN = 8;

export function recordCount(history: CounterHistory, at: number, value: number, spanMs: number): void {
  // When the clock has stepped back, the old readings no longer give a rate.
  if (at <= lastCell(history, TIME)) history.length = 0;
  const last = rowCount(history, TIME) - 1;
  if (cell(history, TIME, last - 1) - cell(history, TIME, last - 2) < spanMs / STEPS_PER_SPAN) {
    removeRows(history, TIME, last - 1, 1);
  }
  while (cell(history, TIME, 1) <= at - spanMs) removeRows(history, TIME, 0, 1);
  history.push(at, value);
}

/** The time between the last two readings; NaN before there are two. */
export function lastStepMs(history: CounterHistory): number {
  return lastCell(history, TIME) - cell(history, TIME, rowCount(history, TIME) - 2);
}

/** The rise over the last `spanMs`, or over all of a shorter history. */
export function riseOver(history: CounterHistory, spanMs: number): number {
  if (rowCount(history, TIME) < 2) return 0;
  const since = Math.max(lastCell(history, TIME) - spanMs, cell(history, TIME, 0));
  return Math.max(0, lastCell(history, VALUE) - interpolateFrom(history, TIME, VALUE, 0, since));
}

export function countPerSecond(history: CounterHistory, spanMs: number): number | null {
  const coveredMs = Math.min(lastCell(history, TIME) - cell(history, TIME, 0), spanMs);
  return coveredMs > 0 ? (riseOver(history, spanMs) * SECOND) / coveredMs : null;
}

/** When the counter passed a value; null if that was before the history begins, or has not happened. */
export function timeOfPassing(history: CounterHistory, value: number): number | null {
  const row = lastRowAtMost(history, VALUE, value);
  if (row < 0 || row === rowCount(history, VALUE) - 1) return null;
  return interpolateFrom(history, VALUE, TIME, row, value);
}
