import { groupBy } from '@tideline/core';
import { placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { Filter } from '../read/filter';
import { whereTeam } from '../read/owned';
import type { TimeRange } from '../types/common';
import type { TrendQuery } from '../types/trends';

const MOST_KEYS = 500;

export interface TrendCluster {
  id: number;
  name: string;
  /** Of its own series, which ends when the cluster is forgotten. */
  seriesId: number;
  key: string;
  firstAt: number;
  goneAt: number | null;
  polledAt: number | null;
  /** The last poll that is in roll-ups. */
  sealedAt: number | null;
}

/** A query, with its times in whole milliseconds, and the clusters that it takes. */
export interface TrendScope extends TrendQuery {
  sql: Sql;
  clusters: Map<number, TrendCluster>;
  /** The latest poll of any of them; 0 before the first. */
  polledAt: number;
}

export async function trendScope(sql: Sql, { from, to, cluster, team }: TrendQuery): Promise<TrendScope> {
  const filter = new Filter().cluster('c."id"', cluster);
  const rows = await sql.query<TrendCluster>(
    `SELECT c."id", c."name", s."id" AS "seriesId", s."key", s."firstAt", s."goneAt",
       (SELECT p."sampledAt" FROM "Poll" p WHERE p."clusterId" = c."id" AND p."number" = c."lastPoll") AS "polledAt",
       (SELECT max(p."sampledAt") FROM "Poll" p WHERE p."clusterId" = c."id" AND p."sealed" = ?) AS "sealedAt"
     FROM "Cluster" c CROSS JOIN "Series" s WHERE s."clusterId" = c."id" AND s."kind" = 'cluster' AND ${filter.sql}`,
    [true, ...filter.values],
  );
  return {
    sql,
    from: Math.round(from),
    to: Math.round(to),
    cluster,
    team,
    clusters: new Map(rows.map((row) => [row.id, { ...row, name: fromStoredText(row.name) }])),
    polledAt: Math.max(0, ...rows.map(({ polledAt }) => polledAt ?? 0)),
  };
}

/** Changes whenever polls up to that time have been sealed, and so tells whether a kept reading of them still holds. */
export function sealedBy({ clusters }: TrendScope, at: number): string {
  return [...clusters.values()].map(({ id, sealedAt }) => `${id}:${Math.min(sealedAt ?? 0, at)}`).join();
}

export function clusterName({ clusters }: TrendScope, id: number): string {
  return clusters.get(id)?.name ?? '';
}

/** On `Series s`: those that had not ended before the period. */
export async function seriesInScope(scope: TrendScope, kind: 'topic' | 'subscription'): Promise<Filter> {
  return new Filter()
    .add('s."kind" = ?', kind)
    .cluster('s."clusterId"', scope.cluster)
    .add('s."goneAt" IS NULL OR s."goneAt" > ?', scope.from)
    .add(await whereTeam(scope.sql, kind, 's."id"', scope.team));
}

/** On `Series s` and `CurrentSubscription c`, which a gone subscription lacks. */
export async function attendedSubscriptions(scope: TrendScope): Promise<Filter> {
  return (await seriesInScope(scope, 'subscription')).add(
    'c."dormant" IS NOT TRUE AND c."retired" IS NOT TRUE',
  );
}

/** Narrows by the keys of a few names. Very many are quicker to leave in than to look up. */
export function amongKeys(filter: Filter, column: string, keys: readonly string[] | undefined): Filter {
  return keys && keys.length <= MOST_KEYS
    ? filter.add(`${column} IN ${placeholders(keys)}`, ...keys)
    : filter;
}

export function isWithin({ from, to }: TimeRange, at: number): boolean {
  return at >= from && at <= to;
}

/** Ascending, with unknown values last. */
export function compareKnown(a: number | null, b: number | null): number {
  return a === null || b === null ? Number(a === null) - Number(b === null) : a - b;
}

export function groupsOf<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): [Item, ...Item[]][] {
  return [...groupBy(items, keyOf).values()];
}
