import { DAY, leastKnown, mostKnown, STATUSES } from '@tideline/core';
import { fromStoredText } from '../database/text';
import type { GroupTrend } from '../types/trends';
import { attendedSubscriptions, compareKnown, groupsOf, type TrendScope } from './periods';
import { type FinishedDays, readWorst, type Worst } from './worst-days';

/** With the figures of the latest poll, which stands in for the hour in progress. */
interface SubscriptionRow extends Worst {
  id: number;
  clusterId: number;
  groupKey: string;
  groupName: string;
  topic: string;
}

function worstOf(all: readonly (Worst | undefined)[]): Worst {
  return {
    headroomMs: leastKnown(all, (worst) => worst?.headroomMs ?? null),
    retentionUsed: mostKnown(all, (worst) => worst?.retentionUsed ?? null),
    status: leastKnown(all, (worst) => worst?.status ?? null),
  };
}

export async function groupTrends(scope: TrendScope, finished: FinishedDays): Promise<GroupTrend[]> {
  const { sql, earliest, from, today } = scope;
  const filter = attendedSubscriptions(scope).add('s."goneAt" IS NULL OR s."goneAt" >= ?', earliest);
  const rows = await sql.query<SubscriptionRow>(
    `SELECT s."id", s."clusterId", s."groupKey", s."groupName", s."topic", c."headroomMs", c."retentionUsed", c."status"
     FROM "Series" s LEFT JOIN "CurrentSubscription" c ON c."seriesId" = s."id" WHERE ${filter.sql} ORDER BY s."id"`,
    filter.values,
  );
  const ids = rows.map(({ id }) => id);
  // Yesterday's last hour may not be sealed yet.
  const recentFrom = Math.max(from, today - DAY);
  const before = await finished.worst(ids, { from: earliest, to: from - 1 });
  const earlier = await finished.worst(ids, { from, to: recentFrom - 1 });
  const recent = await readWorst(sql, ids, { from: recentFrom, to: today });

  const inPeriod = rows.map((row) => ({
    ...row,
    ...worstOf([row, earlier.get(row.id), recent.get(row.id)]),
  }));
  const trends = groupsOf(inPeriod, (row) => row.groupKey).flatMap((topics): GroupTrend[] => {
    const [tightest] = topics.sort((a, b) => compareKnown(a.headroomMs, b.headroomMs));
    const worst = worstOf(topics);
    const worstStatus = STATUSES[worst.status ?? -1];
    if (!worstStatus) return [];
    return [
      {
        cluster: scope.clusterName(tightest.clusterId),
        group: fromStoredText(tightest.groupName),
        topic: fromStoredText(tightest.topic),
        leastHeadroomMs: worst.headroomMs,
        leastHeadroomMsBefore: worstOf(topics.map(({ id }) => before.get(id))).headroomMs,
        mostRetentionUsed: worst.retentionUsed,
        worstStatus,
      },
    ];
  });
  return trends.sort((a, b) => compareKnown(a.leastHeadroomMs, b.leastHeadroomMs));
}
