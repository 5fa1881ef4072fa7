import { DAY, HOUR, STATUSES } from '@tideline/core';
import { fromStoredText } from '../database/text';
import { startOf } from '../series/time';
import type { NearMiss } from '../types/trends';
import type { KeptReads } from './kept-reads';
import { attendedSubscriptions, clusterName, compareKnown, isWithin, type TrendScope } from './periods';

const CRITICAL = STATUSES.indexOf('critical');
const BAD = `(${STATUSES.indexOf('lost')}, ${CRITICAL})`;
/** A run that began before the period is followed this far back, to see whether it lost data. */
const LOOK_BACK_MS = 14 * DAY;

interface Run extends Pick<NearMiss, 'from' | 'to' | 'leastHeadroomMs' | 'mostRetentionUsed'> {
  clusterId: number;
  groupName: string;
  topic: string;
}

/** On `CurrentSubscription c`. */
const IS_CLEAR = `c."status" IS NULL OR c."status" > ${CRITICAL}`;

/** A series with a critical day in the period that no bad day follows, and the first such day's end. */
export interface RunEnd {
  seriesId: number;
  lastAt: number;
}

/** Of every cluster and team, so that one reading serves all. It is kept whatever its size, which is not known ahead. */
function readRunEnds({ sql, from, to, sealing }: TrendScope, kept: KeptReads<RunEnd[]>): Promise<RunEnd[]> {
  const days = [startOf('day', from), startOf('day', to)];
  return kept.read(`${days} ${sealing}`, Infinity, () =>
    sql.query(
      `SELECT r."seriesId", min(r."lastAt") AS "lastAt" FROM "SubscriptionRollup" r
       WHERE r."statusMin" = ${CRITICAL} AND r."period" = 'day' AND r."start" BETWEEN ? AND ?
         AND NOT EXISTS (SELECT 1 FROM "SubscriptionRollup" n WHERE n."seriesId" = r."seriesId" AND n."period" = 'day'
           AND n."start" = r."start" + ${DAY} AND +n."statusMin" IN ${BAD})
       GROUP BY r."seriesId"`,
      days,
    ),
  );
}

/** The series that may have a near miss. They are few, whereas others may have been bad every day for a year. */
function candidatesSql(ends: readonly RunEnd[], yesterday: number): string {
  const ids = (some: readonly RunEnd[]): string => some.map(({ seriesId }) => seriesId).join() || 'NULL';
  return `SELECT s."id" AS "seriesId" FROM "Series" s LEFT JOIN "CurrentSubscription" c ON c."seriesId" = s."id"
    WHERE s."id" IN (${ids(ends)}) AND (${IS_CLEAR} OR s."id" IN (${ids(ends.filter(({ lastAt }) => lastAt < yesterday))}))
    UNION SELECT "seriesId" FROM "CurrentSubscription" WHERE "hourStatus" = ${CRITICAL} AND "status" > ${CRITICAL}`;
}

/** With the hours in progress, which have an `openAt`. A unary plus keeps SQLite off the index of all series' statuses. */
const BAD_DAYS = `
  SELECT "seriesId", "start", "lastAt", CAST(NULL AS BIGINT) AS "openAt", "statusMin", "headroomMsMin", "retentionUsedMax"
  FROM "SubscriptionRollup" WHERE "seriesId" IN (SELECT "seriesId" FROM candidates) AND "period" = 'day' AND "start" >= ?
    AND +"statusMin" IN ${BAD}
  UNION ALL
  SELECT s."id", p."sampledAt" - p."sampledAt" % ${DAY}, p."sampledAt", p."sampledAt",
         c."hourStatus", c."hourHeadroomMs", c."hourRetentionUsed"
  FROM "CurrentSubscription" c CROSS JOIN "Series" s CROSS JOIN "Cluster" k CROSS JOIN "Poll" p
  WHERE c."seriesId" IN (SELECT "seriesId" FROM candidates) AND c."hourStatus" IN ${BAD} AND s."id" = c."seriesId" AND k."id" = s."clusterId"
    AND p."clusterId" = k."id" AND p."number" = k."lastPoll"`;

/** Within a run, a day minus its rank stays the same, which tells the runs apart. */
const RUNS_OF_BAD_DAYS = `
  SELECT "seriesId", min("start") AS "firstDay", max("lastAt") AS "lastAt", max("openAt") AS "openAt",
         min("statusMin") AS "status", min("headroomMsMin") AS "leastHeadroomMs",
         max("retentionUsedMax") AS "mostRetentionUsed"
  FROM (
    SELECT bad.*, "start" - ${DAY} * dense_rank() OVER (PARTITION BY "seriesId" ORDER BY "start") AS "run"
    FROM (${BAD_DAYS}) AS bad
  ) AS days GROUP BY "seriesId", "run"`;

function badHour(column: string, order: 'ASC' | 'DESC'): string {
  return `(SELECT h."${column}" FROM "SubscriptionRollup" h WHERE h."seriesId" = s."id" AND h."period" = 'hour'
    AND h."start" BETWEEN r."firstDay" AND r."lastAt" AND +h."statusMin" = ${CRITICAL} ORDER BY h."start" ${order} LIMIT 1)`;
}

/** Those that ended in the period. A run that is still critical has not missed yet. */
export async function nearMisses(scope: TrendScope, kept: KeptReads<RunEnd[]>): Promise<NearMiss[]> {
  const yesterday = startOf('day', scope.polledAt) - DAY;
  const candidates = candidatesSql(await readRunEnds(scope, kept), yesterday);
  const filter = (await attendedSubscriptions(scope))
    .add(`r."status" = ${CRITICAL} AND r."lastAt" >= ? AND r."firstDay" <= ?`, scope.from, scope.to)
    .add(`r."lastAt" < ? OR ${IS_CLEAR}`, yesterday)
    .add(`NOT EXISTS (SELECT 1 FROM "Loss" l WHERE l."groupKey" = s."groupKey" AND l."topicKey" = s."topicKey"
      AND l."openedAt" BETWEEN r."firstDay" AND r."lastAt" AND NOT l."markersOnly")`);
  // SQLite keeps the order of a cross join, and so starts from the index of the few bad days.
  const runs = await scope.sql.query<Run>(
    `SELECT s."clusterId", s."groupName", s."topic", r."leastHeadroomMs", r."mostRetentionUsed",
       coalesce(${badHour('firstAt', 'ASC')}, r."openAt" - r."openAt" % ${HOUR}, r."firstDay") AS "from",
       coalesce(r."openAt", ${badHour('lastAt', 'DESC')}, r."lastAt") AS "to"
     FROM (WITH candidates AS (${candidates}) ${RUNS_OF_BAD_DAYS}) AS r CROSS JOIN "Series" s LEFT JOIN "CurrentSubscription" c ON c."seriesId" = s."id"
     WHERE s."id" = r."seriesId" AND ${filter.sql} ORDER BY s."id", r."firstDay"`,
    [startOf('day', scope.from - LOOK_BACK_MS), ...filter.values],
  );
  return runs
    .filter(({ to }) => isWithin(scope, to))
    .map(({ clusterId, groupName, topic, ...run }) => ({
      cluster: clusterName(scope, clusterId),
      group: fromStoredText(groupName),
      topic: fromStoredText(topic),
      ...run,
    }))
    .sort((a, b) => compareKnown(a.leastHeadroomMs, b.leastHeadroomMs));
}
