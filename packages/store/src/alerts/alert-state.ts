import type { AlertDecisions, TrackedAlert } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import type { Prisma } from '../generated/sqlite/client';
import { ALERT } from '../records/alerts';
import { readEach } from '../records/record';
import { silencesDuring } from './silences';

export const OPEN_STATES = ['pending', 'firing'];

export async function loadAlerts(sql: Sql, where: Prisma.AlertWhereInput): Promise<TrackedAlert[]> {
  const rows = await sql.prisma.alert.findMany({ where, select: { id: true, data: true } });
  return readEach(rows, ({ id, data }) => ALERT.read(data, id));
}

/** Without a damaged one, whose condition then opens a new alert. */
export function loadOpenAlerts(sql: Sql, cluster: string): Promise<TrackedAlert[]> {
  return loadAlerts(sql, { cluster: toStoredText(cluster), state: { in: OPEN_STATES } });
}

export async function findAlert(sql: Sql, id: string): Promise<TrackedAlert | null> {
  const row = await sql.prisma.alert.findUnique({ where: { id: toStoredText(id) }, select: { data: true } });
  return row && ALERT.read(row.data, id);
}

/** The silences in force, and the acknowledgements of firing alerts. */
export async function loadDecisions(sql: Sql, now: number): Promise<AlertDecisions> {
  const rows = await sql.query<{
    alertId: string;
    revision: number;
    author: string;
    note: string;
    at: number;
  }>(`SELECT k.* FROM "Alert" a JOIN "Acknowledgement" k ON k."alertId" = a."id" WHERE a."state" = 'firing'`);
  return {
    silences: await silencesDuring(sql, { from: now, to: now }),
    acknowledgements: rows.map((row) => ({
      ...row,
      author: fromStoredText(row.author),
      note: fromStoredText(row.note),
    })),
  };
}
