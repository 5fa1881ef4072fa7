import { DAY, HOUR, STATUSES } from '@tideline/core';
import { selectMany } from '../database/bulk';
import { fromStoredText, nameKey } from '../database/text';
import { keyOf } from '../series/keys';
import { startOf } from '../series/time';
import type { GroupKey, TimeRange } from '../types/common';
import type { GroupTrend } from '../types/trends';
import type { KeptReads } from './kept-reads';
import { periodLosses } from './period-losses';
import {
  amongKeys,
  attendedSubscriptions,
  clusterName,
  compareKnown,
  groupsOf,
  sealedBy,
  type TrendScope,
} from './periods';
import { readWorst, type Worst, worstOf } from './worst';

type Figure = number | null;

/** With the worst figures of the hour in progress. */
interface SubscriptionRow extends Worst {
  id: number;
  clusterId: number;
  groupName: string;
  topic: string;
  firstAt: number;
}

/** A consumer that resets after a loss is well again by the next poll, so its status need not show the loss. */
const LOST: Worst = { headroomMs: 0, retentionUsed: null, status: STATUSES.indexOf('lost') };

async function readSubscriptions(scope: TrendScope, among?: readonly GroupKey[]): Promise<SubscriptionRow[]> {
  const filter = (await attendedSubscriptions(scope)).add('s."firstAt" <= ?', scope.to);
  amongKeys(filter, 's."groupKey"', among?.map(keyOf.group));
  const rows = await selectMany<[number, number, string, string, number, Figure, Figure, Figure]>(
    scope.sql,
    's."id", s."clusterId", s."groupName", s."topic", s."firstAt", c."hourHeadroomMs", c."hourRetentionUsed", c."hourStatus"',
    `"Series" s LEFT JOIN "CurrentSubscription" c ON c."seriesId" = s."id" WHERE ${filter.sql}`,
    filter.values,
  );
  return rows.map(([id, clusterId, groupName, topic, firstAt, headroomMs, retentionUsed, status]) => ({
    id,
    clusterId,
    groupName,
    topic,
    firstAt,
    headroomMs,
    retentionUsed,
    status,
  }));
}

async function seriesWithLoss(scope: TrendScope): Promise<Set<number>> {
  const lost = new Set((await periodLosses(scope)).map(({ groupKey, topicKey }) => groupKey + topicKey));
  const rows = await scope.sql.query<{ id: number; keys: string }>(
    `SELECT "id", "groupKey" || "topicKey" AS "keys" FROM "Series"
     WHERE "groupKey" IN (SELECT "groupKey" FROM "Loss" WHERE "openedAt" BETWEEN ? AND ?)`,
    [scope.from, scope.to],
  );
  return new Set(rows.filter(({ keys }) => lost.has(keys)).map(({ id }) => id));
}

/** The finished days of the period, and the rest. */
async function readSealed(
  scope: TrendScope,
  ids: readonly number[],
  kept: KeptReads<Map<number, Worst>>,
): Promise<Map<number, Worst>[]> {
  const { sql, from, to, polledAt } = scope;
  const first = startOf('hour', from);
  // A period that reaches the latest poll takes all of today, which is one row.
  const last = to >= polledAt ? startOf('day', to) + DAY - 1 : startOf('hour', to) + HOUR - 1;
  // An hour is sealed a little after its end.
  const recentFrom = Math.max(first, startOf('day', polledAt - HOUR));
  const series = nameKey(ids.join());
  const read = (span: TimeRange): Promise<Map<number, Worst>> =>
    kept.read(
      `${span.from} ${span.to} ${sealedBy(scope, span.to)} ${series}`,
      (ids.length * (span.to - span.from)) / DAY,
      () => readWorst(sql, ids, span),
    );
  return [
    await read({ from: first, to: Math.min(last, recentFrom - 1) }),
    await read({ from: recentFrom, to: last }),
  ];
}

export async function groupTrends(
  scope: TrendScope,
  kept: KeptReads<Map<number, Worst>>,
  among?: readonly GroupKey[],
): Promise<GroupTrend[]> {
  if (among?.length === 0) return [];
  const rows = await readSubscriptions(scope, among);
  const sealed = await readSealed(
    scope,
    rows.map(({ id }) => id),
    kept,
  );
  const lost = await seriesWithLoss(scope);
  const hasOpenHour = (clusterId: number): boolean => {
    const polledAt = scope.clusters.get(clusterId)?.polledAt ?? 0;
    return polledAt >= scope.from && startOf('hour', polledAt) <= scope.to;
  };

  for (const row of rows) {
    const { id, clusterId } = row;
    const open = hasOpenHour(clusterId) ? row : undefined;
    Object.assign(
      row,
      worstOf([open, lost.has(id) ? LOST : undefined, ...sealed.map((part) => part.get(id))]),
    );
  }
  const trends = groupsOf(rows, (row) => `${row.clusterId} ${row.groupName}`).flatMap(
    (topics): GroupTrend[] => {
      const [tightest] = topics.sort((a, b) => compareKnown(a.headroomMs, b.headroomMs));
      const worst = worstOf(topics);
      const worstStatus = STATUSES[worst.status ?? -1];
      if (!worstStatus) return [];
      return [
        {
          cluster: clusterName(scope, tightest.clusterId),
          group: fromStoredText(tightest.groupName),
          topic: fromStoredText(tightest.topic),
          firstAt: topics.reduce((first, { firstAt }) => Math.min(first, firstAt), Infinity),
          leastHeadroomMs: worst.headroomMs,
          mostRetentionUsed: worst.retentionUsed,
          worstStatus,
        },
      ];
    },
  );
  return trends.sort((a, b) => compareKnown(a.leastHeadroomMs, b.leastHeadroomMs));
}
