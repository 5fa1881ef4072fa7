import { DAY, groupBy } from '@tideline/core';
import { fromStoredText } from '../database/text';
import { startOf } from '../series/time';
import type { NearMiss } from '../types/trends';
import { type BadRun, CRITICAL, readRunsUntilNow, readSealedRuns, UNKNOWN } from './bad-runs';
import type { KeptReads } from './kept-reads';
import {
  attendedSubscriptions,
  clusterName,
  compareKnown,
  isWithin,
  sealedBy,
  type TrendScope,
} from './periods';

interface Names {
  id: number;
  clusterId: number;
  groupName: string;
  topic: string;
  /** When one of its losses opened. */
  lostAt: number | null;
}

/** A run whose subscription is still critical, or has not been known since, has not missed yet. */
async function finishedRuns(scope: TrendScope, kept: KeptReads<BadRun[]>): Promise<BadRun[]> {
  const days = { from: startOf('day', scope.from), to: startOf('day', scope.to) };
  // Of every cluster and team, so that one reading serves all. Its size is not known ahead.
  const sealed = await kept.read(`${days.from} ${days.to} ${sealedBy(scope, Infinity)}`, Infinity, () =>
    readSealedRuns(scope.sql, days),
  );
  const unwell = await scope.sql.query<{ id: number; status: number; hourStatus: number | null }>(
    `SELECT "seriesId" AS "id", "status", "hourStatus" FROM "CurrentSubscription"
     WHERE "status" <= ${CRITICAL} OR "status" = ${UNKNOWN} OR "hourStatus" <= ${CRITICAL}`,
  );
  const idsOf = (rows: typeof unwell): Set<number> => new Set(rows.map(({ id }) => id));
  const eased = idsOf(
    unwell.filter((row) => row.hourStatus === CRITICAL && row.status > CRITICAL && row.status !== UNKNOWN),
  );
  const unwellIds = idsOf(unwell);
  const today = startOf('day', scope.polledAt);
  return [
    ...sealed.filter(
      ({ seriesId, knownDay }) =>
        !eased.has(seriesId) && (!unwellIds.has(seriesId) || (knownDay ?? today) < today),
    ),
    ...(await readRunsUntilNow(scope.sql, [...eased], days)),
  ];
}

/** Those that ended in the period. */
export async function nearMisses(scope: TrendScope, kept: KeptReads<BadRun[]>): Promise<NearMiss[]> {
  const runs = (await finishedRuns(scope, kept)).filter(({ to }) => isWithin(scope, to));
  if (runs.length === 0) return [];
  const filter = await attendedSubscriptions(scope);
  const rows = await scope.sql.query<Names>(
    `SELECT s."id", s."clusterId", s."groupName", s."topic", l."openedAt" AS "lostAt"
     FROM "Series" s LEFT JOIN "CurrentSubscription" c ON c."seriesId" = s."id"
       LEFT JOIN "Loss" l ON l."groupKey" = s."groupKey" AND l."topicKey" = s."topicKey" AND NOT l."markersOnly"
     WHERE s."id" IN (${[...new Set(runs.map(({ seriesId }) => seriesId))].join()}) AND ${filter.sql}`,
    filter.values,
  );
  const bySeries = groupBy(rows, ({ id }) => id);
  return runs
    .sort(
      (a, b) =>
        compareKnown(a.leastHeadroomMs, b.leastHeadroomMs) || a.seriesId - b.seriesId || a.from - b.from,
    )
    .flatMap(({ seriesId, firstDay, knownDay, ...run }) => {
      const own = bySeries.get(seriesId);
      const exposed = { from: firstDay, to: (knownDay ?? Infinity) + DAY - 1 };
      if (!own || own.some(({ lostAt }) => lostAt !== null && isWithin(exposed, lostAt))) return [];
      const [{ clusterId, groupName, topic }] = own;
      const cluster = clusterName(scope, clusterId);
      return { cluster, group: fromStoredText(groupName), topic: fromStoredText(topic), ...run };
    });
}
