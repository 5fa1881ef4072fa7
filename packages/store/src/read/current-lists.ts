import { ACTIVITIES, type Matcher, matches, STATUSES, type Status, URGENCIES } from '@tideline/core';
import type { Sql } from '../database/database';
import { SPARKLINE, SUBSCRIPTION, TOPIC } from '../records/current';
import { readEach } from '../records/record';
import { SPARKLINE_SCALE } from '../series/sparkline';
import type { Counted, Slice } from '../types/common';
import type { Sparkline, SubscriptionList, SubscriptionQuery, TopicQuery, TopicRow } from '../types/current';
import { clusterNames } from './cluster-names';
import { Filter } from './filter';
import { whereNames, whereTeam } from './owned';
import { isPattern, namesHold, searchWords } from './search';

const CLUSTER_NAME = '(SELECT "name" FROM "Cluster" WHERE "id" = s."clusterId")';
const NAMES = new Set([CLUSTER_NAME, 's."groupName"', 's."topic"']);

/** By the deadline, since each cluster's headroom counts from a poll of its own. */
const TIME_LEFT = ['c."deadlineAt"', 'c."headroomMs"'];

export const SUBSCRIPTION_ORDER = {
  urgency: ['c."urgency"', ...TIME_LEFT],
  timeLeft: TIME_LEFT,
  status: ['c."status"', ...TIME_LEFT],
  headroom: ['c."headroomMs"'],
  group: ['s."groupName"'],
  topic: ['s."topic"'],
  cluster: [CLUSTER_NAME],
  lag: ['c."lag"'],
  lagAge: ['c."lagAgeMs"'],
  retentionUsed: ['c."retentionUsed"'],
  timeToLoss: ['c."timeToLossMs"'],
};

export const TOPIC_ORDER = {
  size: ['c."sizeBytes"'],
  disk: ['c."diskBytes"'],
  writeRate: ['c."writeBytesPerSecond"'],
  segments: ['c."segments"'],
  partitions: ['c."partitionCount"'],
  readers: ['c."readers"'],
  findings: ['c."findings"'],
  topic: ['s."topic"'],
};

interface ListRow {
  id: number;
  clusterId: number;
  partitionCount: number;
  summary: Uint8Array;
}

function orderBy(sql: Sql, columns: readonly string[], descending: boolean): string {
  // Names sort by code point on both databases, whatever the server's locale.
  const term = (column: string): string =>
    NAMES.has(column) && sql.dialect === 'postgresql' ? `${column} COLLATE "C"` : column;
  const chosen = columns.map((column) => `${term(column)} ${descending ? 'DESC' : 'ASC'} NULLS LAST`);
  return [...chosen, term('s."groupName"'), term('s."topic"'), 's."id"'].join(', ');
}

/** Sorts the ids alone, so that only one page of packed columns is read. */
async function readSlice<Row>(
  sql: Sql,
  list: { table: string; columns: string; filter: Filter; order: string },
  { limit, offset = 0 }: Slice,
): Promise<Row[]> {
  if (limit === 0) return [];
  const from = `"${list.table}" c JOIN "Series" s ON s."id" = c."seriesId"`;
  return sql.query<Row>(
    `SELECT s."id", s."clusterId", c."summary", ${list.columns} FROM ${from}
     WHERE c."seriesId" IN (SELECT c."seriesId" FROM ${from} WHERE ${list.filter.sql} ORDER BY ${list.order} LIMIT ? OFFSET ?)
     ORDER BY ${list.order}`,
    [...list.filter.values, limit, offset],
  );
}

function toSparkline(line: Sparkline): Sparkline {
  return { ...line, values: line.values.map((value) => (value === null ? null : value / SPARKLINE_SCALE)) };
}

async function countByStatus(sql: Sql, filter: Filter): Promise<Record<Status, number>> {
  const rows = await sql.query<{ status: number; count: number }>(
    `SELECT c."status", count(*) AS "count" FROM "CurrentSubscription" c JOIN "Series" s ON s."id" = c."seriesId"
     WHERE ${filter.sql} GROUP BY c."status"`,
    filter.values,
  );
  const counts = STATUSES.map((status, rank) => [
    status,
    rows.find((row) => row.status === rank)?.count ?? 0,
  ]);
  return Object.fromEntries(counts);
}

/** Labels have no column, so that a new one needs no migration. Gives a list for SQL, which may be too long for placeholders. */
async function idsMatching(
  sql: Sql,
  filter: Filter,
  match: Matcher,
  clusters: Map<number, string>,
): Promise<string> {
  const rows = await sql.query<Omit<ListRow, 'partitionCount'>>(
    `SELECT s."id", s."clusterId", c."summary" FROM "CurrentSubscription" c JOIN "Series" s ON s."id" = c."seriesId"
     WHERE ${filter.sql}`,
    filter.values,
  );
  const ids = readEach(rows, ({ id, clusterId, summary }) =>
    matches(match, { ...SUBSCRIPTION.read(summary, id), cluster: clusters.get(clusterId) ?? '' }) ? id : null,
  );
  return ids.filter((id) => id !== null).join() || 'NULL';
}

async function byNames(
  sql: Sql,
  kind: 'subscription' | 'topic',
  query: Pick<SubscriptionQuery, 'cluster' | 'team' | 'search'>,
): Promise<Filter> {
  const words = searchWords(query.search);
  const filter = new Filter()
    .cluster('s."clusterId"', query.cluster)
    .add(await whereTeam(sql, kind, 'c."seriesId"', query.team));
  if (!words.some(isPattern)) return filter.search('s."search"', words, sql.dialect);
  return filter.add(
    await whereNames(sql, kind, 'c."seriesId"', ({ cluster, group, topic }) =>
      namesHold(words, [cluster, group, topic]),
    ),
  );
}

export async function listSubscriptions(sql: Sql, query: SubscriptionQuery): Promise<SubscriptionList> {
  const clusters = await clusterNames(sql);
  const activities = query.activities?.map((activity) => ACTIVITIES.indexOf(activity));
  const filter = (await byNames(sql, 'subscription', query))
    .named('s."groupKey"', 'group', query.group, [...clusters.values()])
    .named('s."topicKey"', 'topic', query.topic, [...clusters.values()])
    .oneOf('c."activity"', activities)
    .add('c."dormant" = ?', query.dormant)
    .add('c."retired" = ?', query.retired)
    .add('c."internal" = ?', query.internal)
    .add(`(c."urgency" = ${URGENCIES.indexOf('no-deadline')}) = ?`, query.noDeadline)
    .add(`(c."urgency" = ${URGENCIES.indexOf('stalled')}) = ?`, query.stalled);
  if (query.match) filter.add(`c."seriesId" IN (${await idsMatching(sql, filter, query.match, clusters)})`);
  const counts = await countByStatus(sql, filter);

  const statuses: readonly Status[] = query.statuses?.length ? [...new Set(query.statuses)] : STATUSES;
  const ranks = statuses.map((status) => STATUSES.indexOf(status));
  const order = orderBy(sql, SUBSCRIPTION_ORDER[query.sort ?? 'urgency'], query.descending ?? false);
  const list = {
    table: 'CurrentSubscription',
    columns: 'c."partitionCount", c."recent"',
    filter: filter.oneOf('c."status"', ranks),
    order,
  };
  const rows = await readSlice<ListRow & { recent: Uint8Array }>(sql, list, query);
  return {
    counts,
    total: statuses.reduce((total, status) => total + counts[status], 0),
    items: readEach(rows, ({ id, clusterId, partitionCount, summary, recent }) =>
      Object.assign(SUBSCRIPTION.read(summary, id), {
        cluster: clusters.get(clusterId) ?? '',
        partitionCount,
        sparkline: toSparkline(SPARKLINE.read(recent, id)),
      }),
    ),
  };
}

export async function listTopics(sql: Sql, query: TopicQuery): Promise<Counted<TopicRow>> {
  const clusters = await clusterNames(sql);
  const filter = (await byNames(sql, 'topic', query))
    .add('c."internal" = ?', query.internal)
    .add('(c."findings" > 0) = ?', query.withFindings);
  const [counted] = await sql.query<{ total: number }>(
    `SELECT count(*) AS "total" FROM "CurrentTopic" c JOIN "Series" s ON s."id" = c."seriesId" WHERE ${filter.sql}`,
    filter.values,
  );
  const order = orderBy(sql, TOPIC_ORDER[query.sort ?? 'size'], query.descending ?? query.sort !== 'topic');
  const list = { table: 'CurrentTopic', columns: 'c."partitionCount"', filter, order };
  const rows = await readSlice<ListRow>(sql, list, query);
  return {
    total: counted?.total ?? 0,
    items: readEach(rows, ({ id, clusterId, summary, ...figures }) => ({
      ...TOPIC.read(summary, id),
      cluster: clusters.get(clusterId) ?? '',
      ...figures,
    })),
  };
}
