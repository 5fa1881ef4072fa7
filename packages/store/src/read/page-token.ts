import { UserError } from '@tideline/core';
import { readEach } from '../records/record';
import type { Page, PageRequest } from '../types/common';

/** Where a page ends: a time or number, then what tells apart rows that share it. */
interface Position {
  at: number;
  id: string;
}

export function readPageToken(token: string | undefined): Position | undefined {
  if (token === undefined) return undefined;
  const match = /^(-?\d{1,15}) ([ -~]*)$/.exec(Buffer.from(token, 'base64url').toString());
  if (!match)
    throw new UserError('The cursor is not valid. Pass on the nextCursor of the page before, unchanged.');
  return { at: Number(match[1]), id: match[2] ?? '' };
}

/** Prisma conditions, of which a row after the given one meets either. */
export function olderThan(column: string, at: number | bigint, id: string): object[] {
  return [{ [column]: { lt: at } }, { [column]: at, id: { lt: id } }];
}

/** The condition and order of a Prisma query for a page. Rows added meanwhile neither repeat nor hide others. */
export function newestFirst<Column extends string>(
  column: Column,
  { limit, cursor: token }: PageRequest,
): { after: object[] | undefined; orderBy: Partial<Record<Column | 'id', 'desc'>>[]; take: number } {
  const last = readPageToken(token);
  return {
    after: last && olderThan(column, last.at, last.id),
    orderBy: [{ [column]: 'desc' }, { id: 'desc' }] as Partial<Record<Column | 'id', 'desc'>>[],
    take: limit + 1,
  };
}

/** `rows` are sorted by `column`, then by any id, and hold one more than `limit` if there is another page. */
export function toPage<Column extends string, Row extends Record<Column, number | bigint>, Item>(
  rows: readonly Row[],
  limit: number,
  column: Column,
  toItem: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const position = last && `${last[column]} ${'id' in last ? last.id : ''}`;
  return {
    items: readEach(rows.slice(0, limit), toItem),
    nextCursor: position ? Buffer.from(position).toString('base64url') : null,
  };
}
