import { ApiError } from '../http/errors';

export interface Position {
  limit: number;
  cursor?: string | undefined;
  offset?: number | undefined;
}

/** A list that is sorted anew with every poll has no better cursor than a position. */
export function offsetOf({ cursor, offset = 0 }: Position): number {
  if (cursor === undefined) return offset;
  if (!/^\d{1,9}$/.test(cursor)) throw badCursor();
  return Number(cursor);
}

export function badCursor(): ApiError {
  return new ApiError('bad-request', 'cursor: it is not from this list');
}

export function pageEnd(position: Position, total: number): { total: number; nextCursor: string | null } {
  const next = offsetOf(position) + position.limit;
  return { total, nextCursor: next < total ? String(next) : null };
}

export function pageOf<Item>(items: readonly Item[], position: Position): Item[] {
  return items.slice(offsetOf(position), offsetOf(position) + position.limit);
}

/** Rows whose figure is unknown come last in either direction. */
export function sortKnown<Row>(
  rows: readonly Row[],
  figure: (row: Row) => number | null,
  dir: 'asc' | 'desc',
): Row[] {
  return rows.toSorted((first, second) => {
    const [a, b] = [figure(first), figure(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return dir === 'asc' ? a - b : b - a;
  });
}

/** As a limit: every row. */
export const ALL = 1_000_000;
