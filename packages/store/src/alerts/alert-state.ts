import type { Acknowledgement, AlertDecisions, TrackedAlert } from '@tideline/core';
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

/** Oldest first. In the condition, `a` is the alert. */
async function loadAcknowledgements(
  sql: Sql,
  condition: string,
  values: string[],
): Promise<Acknowledgement[]> {
  const rows = await sql.query<Acknowledgement>(
    `SELECT k."alertId", k."revision", k."author", k."note", k."at"
     FROM "Alert" a JOIN "Acknowledgement" k ON k."alertId" = a."id" WHERE ${condition} ORDER BY k."at", k."digest"`,
    values,
  );
  return rows.map((row) => ({ ...row, author: fromStoredText(row.author), note: fromStoredText(row.note) }));
}

/** Everyone's, of every revision, oldest first. */
export function acknowledgementsOf(sql: Sql, alertId: string): Promise<Acknowledgement[]> {
  return loadAcknowledgements(sql, 'a."id" = ?', [toStoredText(alertId)]);
}

/** The silences in force, and the acknowledgements of firing alerts. */
export async function loadDecisions(sql: Sql, now: number): Promise<AlertDecisions> {
  const acknowledgements = await loadAcknowledgements(sql, `a."state" = 'firing'`, []);
  return { silences: await silencesDuring(sql, { from: now, to: now }), acknowledgements };
}

/** For each silence, how many firing alerts have broken it. */
export async function countBreaks(sql: Sql): Promise<Map<string, number>> {
  // They are few among the alerts of an outage, so the database leaves the others out.
  const alerts = await loadAlerts(sql, { state: 'firing', data: { contains: '"brokenSilenceIds":["' } });
  const counts = new Map<string, number>();
  for (const id of alerts.flatMap((alert) => alert.brokenSilenceIds))
    counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}
