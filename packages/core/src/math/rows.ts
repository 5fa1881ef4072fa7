import { interpolate } from './numbers';

/**
 * A short table of numbers, row after row in one list. Each partition has six such tables, and a list for each of
 * their columns would take more memory than the numbers do.
 */
export type Rows = number[];

export interface Column {
  /** How many numbers a row has. */
  readonly width: number;
  readonly offset: number;
}

export function rowCount(rows: Rows, { width }: Column): number {
  return rows.length / width;
}

/** NaN outside the table. It spreads, so a wrong row cannot pass for a figure. */
export function cell(rows: Rows, { width, offset }: Column, row: number): number {
  const index = row * width + offset;
  // Once it has read past a list's end, V8 puts every number that this gives on the heap.
  return index >= 0 && index < rows.length ? (rows[index] as number) : Number.NaN;
}

export function lastCell(rows: Rows, column: Column): number {
  return cell(rows, column, rowCount(rows, column) - 1);
}

export function setCell(rows: Rows, { width, offset }: Column, row: number, value: number): void {
  rows[row * width + offset] = value;
}

/** The last row whose value in an ascending column is at most `limit`, or -1. */
export function lastRowAtMost(rows: Rows, column: Column, limit: number): number {
  let low = 0;
  let high = rowCount(rows, column);
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (cell(rows, column, middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The y at x on the line from a row to the next. */
export function interpolateFrom(rows: Rows, xs: Column, ys: Column, row: number, x: number): number {
  return interpolate(
    x,
    cell(rows, xs, row),
    cell(rows, ys, row),
    cell(rows, xs, row + 1),
    cell(rows, ys, row + 1),
  );
}

export function removeRows(rows: Rows, { width }: Column, first: number, count: number): void {
  rows.splice(first * width, count * width);
}
