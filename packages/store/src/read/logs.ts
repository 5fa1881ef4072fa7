import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { EVENT } from '../records/history';
import type { Page } from '../types/common';
import type { EventQuery, PollQuery, StoredEvent, StoredPoll } from '../types/history';
import { clusterNames } from './cluster-names';
import { Filter, wholeMs } from './filter';
import { readPageToken, toPage } from './page-token';

/** Newest first. */
export async function listEvents(sql: Sql, query: EventQuery): Promise<Page<StoredEvent>> {
  const after = readPageToken(query.cursor);
  const clusters = await clusterNames(sql);
  const names = [...clusters.values()];
  const filter = new Filter()
    .cluster('"clusterId"', query.cluster)
    .named('"topicKey"', 'topic', query.topic, names)
    .oneOf('"kind"', query.kinds)
    .add('"at" >= ?', wholeMs(query.from))
    .add('"at" <= ?', wholeMs(query.to))
    .add(
      '("at", "id") < (?, CAST(? AS BIGINT))',
      after?.at,
      after && (Number.parseInt(after.id.slice(0, 15), 10) || 0),
    );
  const ofGroup = new Filter().named('"groupKey"', 'group', query.group, names);
  filter.add(
    query.topic === undefined ? ofGroup.sql : `${ofGroup.sql} OR "groupKey" IS NULL`,
    ...ofGroup.values,
  );
  const rows = await sql.query<{ id: number; clusterId: number; at: number; data: Uint8Array }>(
    `SELECT "id", "clusterId", "at", "data" FROM "Event" WHERE ${filter.sql} ORDER BY "at" DESC, "id" DESC LIMIT ?`,
    [...filter.values, query.limit + 1],
  );
  return toPage(rows, query.limit, 'at', ({ id, clusterId, data }) => ({
    ...EVENT.read(data, id),
    id,
    cluster: clusters.get(clusterId) ?? '',
  }));
}

/** Newest first, failed ones too. */
export async function listPolls(sql: Sql, query: PollQuery): Promise<Page<StoredPoll>> {
  const filter = new Filter()
    .cluster('"clusterId"', query.cluster)
    .add('"sampledAt" >= ?', wholeMs(query.from))
    .add('"sampledAt" <= ?', wholeMs(query.to))
    .add('("error" IS NOT NULL) = ?', query.failed)
    .add('"number" < ?', readPageToken(query.cursor)?.at);
  const rows = await sql.query<Omit<StoredPoll, 'cluster'> & { number: number }>(
    `SELECT "number", "sampledAt", "durationMs", "intervalMs", "error" FROM "Poll"
     WHERE ${filter.sql} ORDER BY "number" DESC LIMIT ?`,
    [...filter.values, query.limit + 1],
  );
  return toPage(rows, query.limit, 'number', ({ number, error, ...times }) => ({
    cluster: query.cluster,
    ...times,
    error: error && fromStoredText(error),
  }));
}
