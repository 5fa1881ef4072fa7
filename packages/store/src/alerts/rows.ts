import { randomBytes } from 'node:crypto';
import { UserError } from '@tideline/core';
import type { Page, PageRequest } from '../types/common';

/** Safe in a URL, a header and a command line. */
export function newId(): string {
  return randomBytes(10).toString('hex');
}

export function optionalTime(value: bigint | null): number | null {
  return value === null ? null : Number(value);
}

/** Times may carry a fraction of a millisecond, which an integer column refuses. */
export function storedTime(at: number): bigint {
  return BigInt(Math.floor(at));
}

type TimeColumn = 'activeAt' | 'createdAt';

interface NewestFirst<Column extends TimeColumn> {
  /** The rows after the page token. */
  after: Partial<Record<Column, { lt: bigint } | bigint> & { id: { lt: string } }>[] | undefined;
  orderBy: Partial<Record<Column | 'id', 'desc'>>[];
  take: number;
  page<Row extends Record<Column, bigint> & { id: string }>(rows: Row[]): Page<Row>;
}

/** Paging by a time and an id, so that rows added meanwhile neither repeat nor hide others. */
export function newestFirst<Column extends TimeColumn>(
  column: Column,
  { limit, cursor: token }: PageRequest,
): NewestFirst<Column> {
  const [, time, id] = /^(\d{1,16})-([\w-]{1,64})$/.exec(token ?? '') ?? [];
  if (token !== undefined && (!time || !id))
    throw new UserError('The cursor is not one that this list gave.');
  const after =
    time && id ? [{ [column]: { lt: BigInt(time) } }, { [column]: BigInt(time), id: { lt: id } }] : undefined;
  return {
    after: after as NewestFirst<Column>['after'],
    orderBy: [{ [column]: 'desc' }, { id: 'desc' }] as NewestFirst<Column>['orderBy'],
    take: limit + 1,
    page(rows) {
      const last = rows.length > limit ? rows[limit - 1] : undefined;
      return { items: rows.slice(0, limit), nextCursor: last ? `${last[column]}-${last.id}` : null };
    },
  };
}
