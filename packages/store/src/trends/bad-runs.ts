import { DAY, HOUR, STATUSES } from '@tideline/core';
import type { Sql } from '../database/database';
import type { TimeRange } from '../types/common';
import type { NearMiss } from '../types/trends';

export const CRITICAL = STATUSES.indexOf('critical');
export const UNKNOWN = STATUSES.indexOf('unknown');
const BAD = `(${STATUSES.indexOf('lost')}, ${CRITICAL})`;
/** A run that began before the period is followed this far back, to see whether it lost data. */
const LOOK_BACK_MS = 14 * DAY;

/** Days in a row on which a subscription was critical, and never had the status `lost`. */
export interface BadRun extends Pick<NearMiss, 'from' | 'to' | 'leastHeadroomMs' | 'mostRetentionUsed'> {
  seriesId: number;
  firstDay: number;
  /** The first later day on which its status was known throughout. A loss can come to light until that day's end. */
  knownDay: number | null;
}

/** A unary plus keeps SQLite off the index of all series' statuses. */
function sealedDays(series: string, firstDay: number): string {
  return `SELECT "seriesId", "start", "lastAt", CAST(NULL AS BIGINT) AS "openAt", "statusMin", "headroomMsMin", "retentionUsedMax"
    FROM "SubscriptionRollup" WHERE "seriesId" IN (${series}) AND "period" = 'day' AND "start" >= ${firstDay - LOOK_BACK_MS}
      AND +"statusMin" IN ${BAD}`;
}

function openHours(series: string): string {
  return `SELECT s."id", p."sampledAt" - p."sampledAt" % ${DAY}, p."sampledAt", p."sampledAt",
      c."hourStatus", c."hourHeadroomMs", c."hourRetentionUsed"
    FROM "CurrentSubscription" c CROSS JOIN "Series" s CROSS JOIN "Cluster" k CROSS JOIN "Poll" p
    WHERE c."seriesId" IN (${series}) AND c."hourStatus" IN ${BAD} AND s."id" = c."seriesId" AND k."id" = s."clusterId"
      AND p."clusterId" = k."id" AND p."number" = k."lastPoll"`;
}

function badHour(column: string, order: 'ASC' | 'DESC'): string {
  return `(SELECT h."${column}" FROM "SubscriptionRollup" h WHERE h."seriesId" = r."seriesId" AND h."period" = 'hour'
    AND h."start" BETWEEN r."firstDay" AND r."lastAt" AND +h."statusMin" = ${CRITICAL} ORDER BY h."start" ${order} LIMIT 1)`;
}

/** Within a run, a day minus its rank stays the same, which tells the runs apart. */
function readRuns(sql: Sql, badDays: string, days: TimeRange): Promise<BadRun[]> {
  return sql.query(
    `SELECT r."seriesId", r."firstDay", r."leastHeadroomMs", r."mostRetentionUsed",
       coalesce(${badHour('firstAt', 'ASC')}, r."openAt" - r."openAt" % ${HOUR}, r."firstDay") AS "from",
       coalesce(r."openAt", ${badHour('lastAt', 'DESC')}, r."lastAt") AS "to",
       (SELECT n."start" FROM "SubscriptionRollup" n WHERE n."seriesId" = r."seriesId" AND n."period" = 'day'
          AND n."start" > r."lastAt" AND +n."statusMin" <> ${UNKNOWN} ORDER BY n."start" LIMIT 1) AS "knownDay"
     FROM (
       SELECT "seriesId", min("start") AS "firstDay", max("lastAt") AS "lastAt", max("openAt") AS "openAt",
         min("statusMin") AS "status", min("headroomMsMin") AS "leastHeadroomMs", max("retentionUsedMax") AS "mostRetentionUsed"
       FROM (
         SELECT bad.*, "start" - ${DAY} * dense_rank() OVER (PARTITION BY "seriesId" ORDER BY "start") AS "run"
         FROM (${badDays}) AS bad
       ) AS days GROUP BY "seriesId", "run"
     ) AS r WHERE r."status" = ${CRITICAL} AND r."lastAt" >= ? AND r."firstDay" <= ?`,
    [days.from, days.to],
  );
}

/**
 * Of the series with a critical day among `days` that no bad day follows. They are few, whereas others may have been
 * bad every day for a year.
 */
export function readSealedRuns(sql: Sql, days: TimeRange): Promise<BadRun[]> {
  const series = `SELECT e."seriesId" FROM "SubscriptionRollup" e
    WHERE e."statusMin" = ${CRITICAL} AND e."period" = 'day' AND e."start" BETWEEN ${days.from} AND ${days.to}
      AND NOT EXISTS (SELECT 1 FROM "SubscriptionRollup" n WHERE n."seriesId" = e."seriesId" AND n."period" = 'day'
        AND n."start" = e."start" + ${DAY} AND +n."statusMin" IN ${BAD})`;
  return readRuns(sql, sealedDays(series, days.from), days);
}

/** Of these series, with the hour in progress. */
export async function readRunsUntilNow(sql: Sql, ids: readonly number[], days: TimeRange): Promise<BadRun[]> {
  if (ids.length === 0) return [];
  return readRuns(sql, `${sealedDays(ids.join(), days.from)} UNION ALL ${openHours(ids.join())}`, days);
}
