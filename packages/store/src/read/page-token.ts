import { UserError } from '@tideline/core';
import { readEach } from '../records/record';
import type { Page } from '../types/common';

/** Where a page ends: a time or number, then what tells apart rows that share it. */
interface Position {
  at: number;
  id: string;
}

function pageTokenAt({ at, id }: Position): string {
  return Buffer.from(`${at} ${id}`).toString('base64url');
}

export function readPageToken(token: string | undefined): Position | undefined {
  if (token === undefined) return undefined;
  const match = /^(-?\d{1,15}) ([ -~]*)$/.exec(Buffer.from(token, 'base64url').toString());
  if (!match)
    throw new UserError('The cursor is not valid. Pass on the nextCursor of the page before, unchanged.');
  return { at: Number(match[1]), id: match[2] ?? '' };
}

/** `rows` holds one more than `limit` if there is another page. */
export function toPage<Row, Item>(
  rows: readonly Row[],
  limit: number,
  toItem: (row: Row) => Item,
  positionOf: (row: Row) => Position,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: readEach(rows.slice(0, limit), toItem),
    nextCursor: last ? pageTokenAt(positionOf(last)) : null,
  };
}
