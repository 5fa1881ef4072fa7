import { type Retirement, UserError } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import { RETIREMENT_MATCH } from '../records/alerts';
import { readEach } from '../records/record';
import { newId, storedTime } from './rows';

/** Newest first. */
export async function listRetirements(sql: Sql): Promise<Retirement[]> {
  const rows = await sql.prisma.retirement.findMany({ orderBy: [{ createdAt: 'desc' }, { id: 'desc' }] });
  return readEach(rows, (row) => ({
    id: row.id,
    match: RETIREMENT_MATCH.read(row.match, row.id),
    author: fromStoredText(row.author),
    reason: fromStoredText(row.reason),
    createdAt: Number(row.createdAt),
  }));
}

export async function retire(sql: Sql, retirement: Omit<Retirement, 'id'>): Promise<Retirement> {
  const { match, author, reason, createdAt } = retirement;
  if (!match.group && !match.topic) throw new UserError('Name the group or the topic to retire.');
  if (Object.values(match).includes('')) throw new UserError('An empty pattern matches nothing.');
  const { id } = await sql.prisma.retirement.create({
    data: {
      id: newId(),
      match: RETIREMENT_MATCH.write(match),
      author: toStoredText(author),
      reason: toStoredText(reason),
      createdAt: storedTime(createdAt),
    },
  });
  return { id, match, author, reason, createdAt };
}

export async function unretire(sql: Sql, id: string): Promise<boolean> {
  const { count } = await sql.prisma.retirement.deleteMany({ where: { id: toStoredText(id) } });
  return count > 0;
}
