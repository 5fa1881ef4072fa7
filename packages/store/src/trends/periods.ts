import { DAY, groupBy } from '@tideline/core';
import type { Sql } from '../database/database';
import { clusterNames } from '../read/cluster-names';
import { Filter } from '../read/filter';
import type { SeriesKind } from '../series/metrics';
import { startOf } from '../series/time';
import type { TrendQuery } from '../types/trends';

/** The period before runs from `earliest` up to `from`, and the period from there through `today`. */
export interface TrendScope {
  sql: Sql;
  earliest: number;
  from: number;
  today: number;
  cluster: string | undefined;
  clusterName(id: number): string;
}

export async function trendScope(sql: Sql, { now, days, cluster }: TrendQuery): Promise<TrendScope> {
  const names = await clusterNames(sql);
  const today = startOf('day', now);
  const from = today - (Math.ceil(days) - 1) * DAY;
  return {
    sql,
    earliest: from - Math.ceil(days) * DAY,
    from,
    today,
    cluster,
    clusterName: (id) => names.get(id) ?? '',
  };
}

/** On `Series s`. */
export function seriesInScope(scope: TrendScope, kind: SeriesKind): Filter {
  return new Filter().add('s."kind" = ?', kind).cluster('s."clusterId"', scope.cluster);
}

/** On `Series s` and `CurrentSubscription c`, which a gone subscription lacks. */
export function attendedSubscriptions(scope: TrendScope): Filter {
  return seriesInScope(scope, 'subscription').add('c."dormant" IS NOT TRUE AND c."retired" IS NOT TRUE');
}

type Known = number | null | undefined;

export function difference(last: Known, first: Known): number | null {
  return typeof last === 'number' && typeof first === 'number' ? last - first : null;
}

/** Ascending, with unknown values last. */
export function compareKnown(a: number | null, b: number | null): number {
  return a === null || b === null ? Number(a === null) - Number(b === null) : a - b;
}

export function groupsOf<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): [Item, ...Item[]][] {
  return [...groupBy(items, keyOf).values()];
}
