import { type ClusterEventKind, type HistorySettings, HOUR } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { keyOf } from '../series/keys';
import type { SeriesKind } from '../series/metrics';
import { ROLLUP_TABLES, SERIES_KINDS } from '../series/rollup';
import { startOf } from '../series/time';
import type { Lease } from '../types/writes';

/** One short transaction. It returns lines for the log. */
export type Step = (tx: Sql) => Promise<string[] | undefined>;

const SERIES_PER_STEP = 200;
const HOURS_TO_TRUST_CLOCK = 24;

/** The rest, which are about groups and can be many, stay for good only where they explain a loss. */
const LASTING_EVENTS: ClusterEventKind[] = [
  'config-changed',
  'raise-reverted',
  'topic-deleted',
  'topic-recreated',
  'partitions-added',
];

/** A clock that jumps ahead must not age history out, so a jump counts only after a day of polls beyond it. */
async function trustedNow(sql: Sql, lease: Lease, now: number): Promise<number | null> {
  const hours = await sql.query<{ start: number }>(
    `SELECT "start" FROM "ClusterRollup" WHERE "seriesId" = (SELECT "id" FROM "Series" WHERE "key" = ?)
       AND "period" = 'hour' AND "start" <= ? ORDER BY "start" DESC LIMIT ${HOURS_TO_TRUST_CLOCK}`,
    [keyOf.cluster(lease.cluster), now],
  );
  const oldest = hours.at(-1);
  return oldest ? Math.min(now, oldest.start + (HOURS_TO_TRUST_CLOCK + 1) * HOUR) : null;
}

/** Prunes the lease's cluster, and those that nobody watches any longer. */
export async function* pruneSteps(
  sql: Sql,
  lease: Lease,
  now: number,
  keep: HistorySettings,
): AsyncGenerator<Step> {
  const asOf = await trustedNow(sql, lease, now);
  if (asOf === null) return;
  const detail = startOf('hour', asOf - keep.detailMs);
  // Whole days, so that a chart can tell when to fall back on the daily row.
  const hourly = startOf('day', asOf - keep.hourlyMs);
  const daily = startOf('day', asOf - keep.dailyMs);
  const ours = `"clusterId" IN (SELECT "id" FROM "Cluster" WHERE "id" = ${lease.clusterId} OR "state" IS NULL)`;

  for (const kind of SERIES_KINDS) {
    const series = await sql.query<{ id: number }>(`SELECT "id" FROM "Series" WHERE ${ours} AND "kind" = ?`, [
      kind,
    ]);
    for (const batch of batches(series, SERIES_PER_STEP)) {
      const ids = batch.map(({ id }) => id);
      yield (tx) => pruneSeries(tx, kind, ids, { detail, hourly, daily });
    }
  }
  yield async (tx): Promise<undefined> => {
    await tx.execute(`DELETE FROM "Poll" WHERE ${ours} AND "sealed" = ? AND "sampledAt" < ?`, [true, detail]);
    await tx.execute(
      `DELETE FROM "Event" WHERE ${ours} AND "at" < ? AND "kind" NOT IN ${placeholders(LASTING_EVENTS)} AND NOT EXISTS
         (SELECT 1 FROM "Loss" l WHERE l."topicKey" = "Event"."topicKey" AND l."groupKey" = "Event"."groupKey")`,
      [daily, ...LASTING_EVENTS],
    );
  };
}

async function pruneSeries(
  tx: Sql,
  kind: SeriesKind,
  ids: readonly number[],
  before: { detail: number; hourly: number; daily: number },
): Promise<undefined> {
  const table = ROLLUP_TABLES[kind];
  const list = placeholders(ids);
  await tx.execute(`DELETE FROM "Chunk" WHERE "seriesId" IN ${list} AND "hour" < ?`, [...ids, before.detail]);
  const rollups = `DELETE FROM "${table}" WHERE "seriesId" IN ${list} AND "period" = ? AND "start" < ?`;
  await tx.execute(rollups, [...ids, 'hour', before.hourly]);
  await tx.execute(rollups, [...ids, 'day', before.daily]);
  await tx.execute(`DELETE FROM "Series" WHERE "id" IN ${list} AND "goneAt" < ?`, [
    ...ids,
    Math.min(before.detail, before.hourly, before.daily),
  ]);
}
