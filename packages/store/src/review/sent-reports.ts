import type { Notification } from '@tideline/core';
import { missingIds } from '../alerts/outbox';
import { storedTime } from '../alerts/rows';
import { notificationRow } from '../alerts/save-batch';
import { placeholders, quoted, type SqlRow } from '../database/bulk';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';

/** Of several agents that add the same row, the first wins. Overwriting a message would make it pending again. */
async function insertOnce(sql: Sql, table: string, row: SqlRow): Promise<void> {
  const columns = Object.keys(row);
  await sql.execute(
    `INSERT INTO "${table}" (${quoted(columns)}) VALUES ${placeholders(columns)} ON CONFLICT DO NOTHING`,
    Object.values(row),
  );
}

/**
 * Makes these the schedules, and gives since when each has been one. That is never later than now, or a clock that
 * was once ahead would hold reports back.
 */
export async function adoptSchedules(
  sql: Sql,
  keys: readonly string[],
  now: number,
): Promise<Map<string, number>> {
  const { reportSchedule } = sql.prisma;
  const knownSince = storedTime(now);
  await reportSchedule.deleteMany({ where: { key: { notIn: [...keys] } } });
  for (const key of keys) await insertOnce(sql, 'ReportSchedule', { key, knownSince });
  await reportSchedule.updateMany({ where: { knownSince: { gt: knownSince } }, data: { knownSince } });
  return new Map((await reportSchedule.findMany()).map((row) => [row.key, Number(row.knownSince)]));
}

/** Whether an agent has put this message in the outbox, whatever became of it there. */
export async function wasQueued(sql: Sql, messageId: string): Promise<boolean> {
  return (await missingIds(sql, [messageId])).length === 0;
}

/** The JSON of a kept report. */
export async function read(sql: Sql, id: string): Promise<string | null> {
  return (await sql.prisma.report.findUnique({ where: { id: toStoredText(id) } }))?.data ?? null;
}

/** Gives the JSON that is kept under the id, which is another agent's if that one came first. */
export async function keep(sql: Sql, id: string, data: string, now: number): Promise<string> {
  await insertOnce(sql, 'Report', { id, createdAt: storedTime(now), data });
  return (await read(sql, id)) ?? data;
}

export function queue(sql: Sql, notification: Notification): Promise<void> {
  const entry = { notification, attempts: 0, nextAttemptAt: notification.createdAt };
  return insertOnce(sql, 'Notification', notificationRow(entry, null));
}
