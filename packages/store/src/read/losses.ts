import type { LossIncident } from '@tideline/core';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { LOSS } from '../records/history';
import type { Page } from '../types/common';
import type { LossFilter, LossQuery } from '../types/history';
import { clusterNames } from './cluster-names';
import { Filter, wholeMs } from './filter';
import { whereTeam } from './owned';
import { readPageToken, toPage } from './page-token';
import { namesHold, scanRows, searchWords } from './search';

interface LossRow {
  id: string;
  at: number;
  data: Uint8Array;
}

async function lossFilter(sql: Sql, query: LossFilter): Promise<Filter> {
  const clusters = [...(await clusterNames(sql)).values()];
  return new Filter()
    .cluster('"clusterId"', query.cluster)
    .add(await whereTeam(sql, 'loss', '"groupKey"', query.team))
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
  const { sql: condition, values } = await lossFilter(sql, query);
  const read = (count: number, last = readPageToken(query.cursor)): Promise<LossRow[]> => {
    const older = new Filter().add('("openedAt", "id") < (?, ?)', last?.at, last?.id);
    return sql.query<LossRow>(
      `SELECT "id", "openedAt" AS "at", "data" FROM "Loss" WHERE ${condition} AND ${older.sql}
       ORDER BY "openedAt" DESC, "id" DESC LIMIT ?`,
      [...values, ...older.values, count],
    );
  };
  const words = searchWords(query.search);
  const isNamed = ({ id, data }: LossRow): boolean => {
    const { cluster, group, topic } = LOSS.read(data, id);
    return namesHold(words, [cluster, group, topic]);
  };
  const wanted = query.limit + 1;
  const rows = words.length > 0 ? await scanRows<LossRow>(read, isNamed, wanted) : await read(wanted);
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
