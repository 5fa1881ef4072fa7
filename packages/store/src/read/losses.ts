import type { LossIncident } from '@tideline/core';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { LOSS } from '../records/history';
import type { Page } from '../types/common';
import type { LossFilter, LossQuery } from '../types/history';
import { clusterNames } from './cluster-names';
import { Filter, wholeMs } from './filter';
import { readPageToken, toPage } from './page-token';

async function lossFilter(sql: Sql, query: LossFilter): Promise<Filter> {
  const clusters = [...(await clusterNames(sql)).values()];
  return new Filter()
    .cluster('"clusterId"', query.cluster)
    .named('"groupKey"', 'group', query.group, clusters)
    .named('"topicKey"', 'topic', query.topic, clusters)
    .add('("closedAt" IS NULL) = ?', query.open)
    .add('"closedAt" IS NULL OR "closedAt" >= ?', wholeMs(query.from))
    .add('"openedAt" <= ?', wholeMs(query.to));
}

export async function incident(sql: Sql, id: string): Promise<LossIncident | null> {
  const row = await sql.prisma.loss.findUnique({ where: { id: toStoredText(id) } });
  return row && LOSS.read(row.data, row.id);
}

/** Losses are kept for good, and listed newest first. */
export async function incidents(sql: Sql, query: LossQuery): Promise<Page<LossIncident>> {
  const after = readPageToken(query.cursor);
  const filter = (await lossFilter(sql, query)).add('("openedAt", "id") < (?, ?)', after?.at, after?.id);
  const rows = await sql.query<{ id: string; at: number; data: Uint8Array }>(
    `SELECT "id", "openedAt" AS "at", "data" FROM "Loss" WHERE ${filter.sql}
     ORDER BY "openedAt" DESC, "id" DESC LIMIT ?`,
    [...filter.values, query.limit + 1],
  );
  return toPage(rows, query.limit, 'at', ({ id, data }) => LOSS.read(data, id));
}

export async function count(sql: Sql, query: LossFilter): Promise<number> {
  const { sql: condition, values } = await lossFilter(sql, query);
  const [row] = await sql.query<{ count: number }>(
    `SELECT count(*) AS "count" FROM "Loss" WHERE ${condition}`,
    values,
  );
  return row?.count ?? 0;
}
