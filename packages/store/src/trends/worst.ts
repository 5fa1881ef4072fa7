import { setImmediate as breathe } from 'node:timers/promises';
import { DAY, leastKnown, mostKnown } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { PERIOD_MS, type Period, startOf } from '../series/time';
import type { TimeRange } from '../types/common';

export interface Worst {
  headroomMs: number | null;
  retentionUsed: number | null;
  status: number | null;
}

/** SQLite runs on the process's own thread, which has other requests to serve between statements. */
const ROWS_PER_STATEMENT = 10_000;

export function worstOf(all: readonly (Worst | undefined)[]): Worst {
  return {
    headroomMs: leastKnown(all, (worst) => worst?.headroomMs ?? null),
    retentionUsed: mostKnown(all, (worst) => worst?.retentionUsed ?? null),
    status: leastKnown(all, (worst) => worst?.status ?? null),
  };
}

function wouldWorsen(known: Worst | undefined, other: Worst): boolean {
  const { headroomMs, retentionUsed, status } = worstOf([known, other]);
  return headroomMs !== known?.headroomMs || retentionUsed !== known.retentionUsed || status !== known.status;
}

/** Over the roll-ups that start in the span. */
async function readRollups(
  sql: Sql,
  ids: readonly number[],
  period: Period,
  { from, to }: TimeRange,
): Promise<(Worst & { id: number })[]> {
  const rowsEach = Math.max(1, (to - from) / PERIOD_MS[period]);
  const found: (Worst & { id: number })[][] = [];
  for (const batch of batches(ids, Math.min(2000, Math.ceil(ROWS_PER_STATEMENT / rowsEach)))) {
    found.push(
      await sql.query(
        `SELECT "seriesId" AS "id", min("headroomMsMin") AS "headroomMs", max("retentionUsedMax") AS "retentionUsed",
                min("statusMin") AS "status"
         FROM "SubscriptionRollup" WHERE "seriesId" IN ${placeholders(batch)} AND "period" = ?
           AND "start" BETWEEN ? AND ? GROUP BY "seriesId"`,
        [...batch, period, from, to],
      ),
    );
    await breathe();
  }
  return found.flat();
}

async function hasHours(sql: Sql, day: number): Promise<boolean> {
  const rows = await sql.query(
    `SELECT "start" FROM "ClusterRollup" WHERE "period" = 'hour' AND "start" BETWEEN ? AND ? LIMIT 1`,
    [day, day + DAY - 1],
  );
  return rows.length > 0;
}

/** The whole days of a span, and the parts of a day at either end. */
function splitAtMidnights({ from, to }: TimeRange): { whole: TimeRange; parts: TimeRange[] } {
  const first = startOf('day', from + DAY - 1);
  const end = Math.max(first, startOf('day', to + 1));
  const parts = [
    { from, to: Math.min(first - 1, to) },
    { from: end, to },
  ];
  return { whole: { from: first, to: end - 1 }, parts: parts.filter((part) => part.from <= part.to) };
}

/**
 * Each subscription series' worst figures over the sealed hours that start in the span. Hours are 24 times the rows,
 * so they are read only for a series whose day at an end of the span was worse than the days between.
 */
export async function readWorst(
  sql: Sql,
  ids: readonly number[],
  span: TimeRange,
): Promise<Map<number, Worst>> {
  const { whole, parts } = splitAtMidnights(span);
  const days = whole.from < whole.to ? await readRollups(sql, ids, 'day', whole) : [];
  const worst = new Map<number, Worst>(days.map((row) => [row.id, row]));
  for (const part of parts) {
    const day = startOf('day', part.from);
    const ofDay = await readRollups(sql, ids, 'day', { from: day, to: day });
    const worse = ofDay.filter((row) => wouldWorsen(worst.get(row.id), row));
    const worseIds = worse.map(({ id }) => id);
    const rows = (await hasHours(sql, day)) ? await readRollups(sql, worseIds, 'hour', part) : worse;
    for (const row of rows) worst.set(row.id, worstOf([worst.get(row.id), row]));
  }
  return worst;
}
