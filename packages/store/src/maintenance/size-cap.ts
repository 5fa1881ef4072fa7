import { DAY, formatBytes, formatInstant, HOUR } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { ROLLUP_TABLES } from '../series/rollup';
import type { Period } from '../series/time';
import type { Step } from './prune';

/** A table of history, with about what each of its rows takes, index entry included. */
interface Shelf {
  table: string;
  time: string;
  filter: string;
  rowBytes: string;
}

const CHUNKS: Shelf = { table: 'Chunk', time: 'hour', filter: '1 = 1', rowBytes: 'length("data") + 80' };

function rollupShelves(sql: Sql, period: Period): Shelf[] {
  // SQLite stores whole numbers in few bytes, even in a column of doubles.
  const plain = sql.dialect === 'sqlite' ? '160' : '320';
  return Object.entries(ROLLUP_TABLES).map(([kind, table]) => ({
    table,
    time: 'start',
    filter: `"period" = '${period}'`,
    rowBytes: kind === 'topic' ? `${plain} + coalesce(length("partitions"), 0)` : plain,
  }));
}

async function scalar(sql: Sql, query: string): Promise<number | null> {
  const [row] = await sql.query<{ value: number | null }>(`SELECT CAST((${query}) AS BIGINT) AS "value"`);
  return row?.value ?? null;
}

function postgresTableBytes(except: readonly string[]): string {
  const others = ['', ...except].map((table) => `'${table}'`).join(', ');
  return `SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema())) AND relname NOT IN (${others})`;
}

export async function bytesOnDisk(sql: Sql): Promise<number> {
  const sqlite = 'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size';
  return (await scalar(sql, sql.dialect === 'sqlite' ? sqlite : postgresTableBytes([]))) ?? 0;
}

/** Neither database shrinks when rows go, so the cap is held against the space in use. */
async function bytesInUse(sql: Sql): Promise<number> {
  if (sql.dialect === 'sqlite') {
    const free = 'SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size';
    return (await bytesOnDisk(sql)) - ((await scalar(sql, free)) ?? 0);
  }
  const shelves = [CHUNKS, ...rollupShelves(sql, 'hour'), ...rollupShelves(sql, 'day')];
  let bytes = (await scalar(sql, postgresTableBytes(shelves.map(({ table }) => table)))) ?? 0;
  for (const { table, filter, rowBytes } of shelves) {
    bytes += (await scalar(sql, `SELECT sum(${rowBytes}) FROM "${table}" WHERE ${filter}`)) ?? 0;
  }
  return bytes;
}

async function oldestOn(sql: Sql, shelves: readonly Shelf[]): Promise<number> {
  let oldest = Number.POSITIVE_INFINITY;
  for (const { table, time, filter } of shelves) {
    const ofSeries = `SELECT min("${time}") FROM "${table}" WHERE "seriesId" = s."id" AND ${filter}`;
    oldest = Math.min(oldest, (await scalar(sql, `SELECT min((${ofSeries})) FROM "Series" s`)) ?? oldest);
  }
  return oldest;
}

async function dropBefore(tx: Sql, shelf: Shelf, ids: readonly number[], before: number): Promise<number> {
  const rows = await tx.query<{ bytes: number }>(
    `DELETE FROM "${shelf.table}" WHERE "seriesId" IN ${placeholders(ids)} AND ${shelf.filter} AND "${shelf.time}" < ?
     RETURNING ${shelf.rowBytes} AS "bytes"`,
    [...ids, before],
  );
  return rows.reduce((sum, row) => sum + row.bytes, 0);
}

/** Drops the oldest history of every cluster until the database fits. Losses, events and alerts are never dropped. */
export async function* sizeCapSteps(sql: Sql, now: number, maxBytes: number): AsyncGenerator<Step> {
  if ((await bytesOnDisk(sql)) <= maxBytes) return;
  let excess = (await bytesInUse(sql)) - maxBytes;
  const ids = (await sql.prisma.series.findMany({ select: { id: true } })).map(({ id }) => id);
  const cap = `history.maxSize (${formatBytes(maxBytes)})`;
  const detail = { name: 'detail', shelves: [CHUNKS], strideMs: HOUR };
  const hourly = { name: 'hourly roll-ups', shelves: rollupShelves(sql, 'hour'), strideMs: DAY };
  const daily = { name: 'daily roll-ups', shelves: rollupShelves(sql, 'day'), strideMs: DAY };
  const stages = [
    { ...detail, spareMs: 2 * DAY },
    { ...hourly, spareMs: 7 * DAY },
    { ...daily, spareMs: 90 * DAY },
    { ...detail, spareMs: 0 },
    { ...hourly, spareMs: DAY },
  ];
  for (const { name, shelves, strideMs, spareMs } of stages) {
    let droppedBefore: number | null = null;
    while (excess > 0) {
      const oldest = await oldestOn(sql, shelves);
      const before = oldest - (oldest % strideMs) + strideMs;
      if (!(before <= now - spareMs)) break;
      for (const batch of batches(ids, 500)) {
        yield async (tx): Promise<undefined> => {
          for (const shelf of shelves) excess -= await dropBefore(tx, shelf, batch, before);
        };
      }
      droppedBefore = before;
    }
    if (droppedBefore === null) continue;
    const warning = `Dropped ${name} before ${formatInstant(droppedBefore)} to stay within ${cap}.`;
    yield async () => [warning];
  }
  if (excess > 0)
    yield async () => [`The database is ${formatBytes(excess)} over ${cap}, with no more history to drop.`];
}
