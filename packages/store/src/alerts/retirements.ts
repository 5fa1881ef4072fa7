import { ConflictError, type Retirement, UserError } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import type { Retirement as RetirementRow } from '../generated/sqlite/client';
import { RETIREMENT_MATCH } from '../records/alerts';
import { readEach } from '../records/record';
import { idForRequest, storedTime } from './rows';

function toRetirement(row: RetirementRow): Retirement {
  return {
    id: row.id,
    match: RETIREMENT_MATCH.read(row.match, row.id),
    author: fromStoredText(row.author),
    reason: fromStoredText(row.reason),
    createdAt: Number(row.createdAt),
  };
}

/** Newest first. */
export async function listRetirements(sql: Sql): Promise<Retirement[]> {
  const rows = await sql.prisma.retirement.findMany({ orderBy: [{ createdAt: 'desc' }, { id: 'desc' }] });
  return readEach(rows, toRetirement);
}

/** A request with a `requestId` makes one retirement, however often it is sent. */
export async function retire(
  sql: Sql,
  retirement: Omit<Retirement, 'id'>,
  requestId?: string,
): Promise<Retirement> {
  const { match, author, reason, createdAt } = retirement;
  if (!match.group && !match.topic) throw new UserError('Name the group or the topic to retire.');
  if (Object.values(match).includes('')) throw new UserError('An empty pattern matches nothing.');
  const data = {
    id: idForRequest(requestId),
    match: RETIREMENT_MATCH.write(match),
    author: toStoredText(author),
    reason: toStoredText(reason),
    createdAt: storedTime(createdAt),
  };
  const saved = await sql.prisma.retirement.upsert({
    where: { id: data.id },
    create: data,
    update: { id: data.id },
  });
  if (saved.match !== data.match || saved.reason !== data.reason)
    throw new ConflictError(
      'An earlier try was saved with other values. Undo that retirement, and make a new one.',
    );
  return toRetirement(saved);
}

export async function unretire(sql: Sql, id: string): Promise<boolean> {
  const { count } = await sql.prisma.retirement.deleteMany({ where: { id: toStoredText(id) } });
  return count > 0;
}
