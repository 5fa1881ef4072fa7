import { DAY, groupBy, HOUR } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { clusterNames } from '../read/cluster-names';
import { Filter } from '../read/filter';
import { startOf } from '../series/time';
import type { TimeRange } from '../types/common';
import type { Growth, GrowthQuery, TopicGrowth } from '../types/trends';
import { type Peak, readPeaks } from './peaks';

/** A day, less the hour by which the last poll before each end of it can differ. */
const LEAST_SPAN_MS = DAY - HOUR;

/** A topic from its creation to its deletion. */
interface Life {
  id: number;
  key: string;
  clusterId: number;
  topic: string;
  goneAt: number | null;
  /** Of the latest poll. */
  sizeBytes: number | null;
  /** When its stored history begins, and its size then. */
  firstAt: number;
  firstBytes: number | null;
}

interface WatchedCluster {
  id: number;
  polledAt: number | null;
  /** The first day with a stored size. */
  firstDay: number | null;
}

type Level = Pick<Peak, 'at' | 'bytes'>;

function ofFirstDay(table: string, column: string): string {
  return `(SELECT r."${column}" FROM "${table}" r WHERE r."seriesId" = s."id" AND r."period" = 'day'
    AND r."sizeBytes" IS NOT NULL ORDER BY r."start" LIMIT 1)`;
}

/** The topics of a cluster that was forgotten are gone too, but were not deleted. */
async function watchedClusters(sql: Sql): Promise<Map<number, WatchedCluster>> {
  const rows = await sql.query<WatchedCluster>(
    `SELECT c."id", ${ofFirstDay('ClusterRollup', 'start')} AS "firstDay",
       (SELECT p."sampledAt" FROM "Poll" p WHERE p."clusterId" = c."id" AND p."number" = c."lastPoll") AS "polledAt"
     FROM "Cluster" c JOIN "Series" s ON s."clusterId" = c."id" AND s."kind" = 'cluster' WHERE c."state" IS NOT NULL`,
  );
  return new Map(rows.map((row) => [row.id, row]));
}

function readLives(sql: Sql, query: GrowthQuery, clusters: readonly string[]): Promise<Life[]> {
  const filter = new Filter()
    .add(`s."kind" = 'topic'`)
    .cluster('s."clusterId"', query.cluster)
    .named('s."topicKey"', 'topic', query.topic, clusters)
    .add('s."goneAt" IS NULL OR s."goneAt" > ?', Math.floor(query.from));
  return sql.query(
    `SELECT s."id", s."key", s."clusterId", s."topic", s."goneAt", c."sizeBytes",
       coalesce(${ofFirstDay('TopicRollup', 'firstAt')}, s."firstAt") AS "firstAt",
       ${ofFirstDay('TopicRollup', 'sizeBytesFirst')} AS "firstBytes"
     FROM "Series" s LEFT JOIN "CurrentTopic" c ON c."seriesId" = s."id" WHERE ${filter.sql} ORDER BY s."id"`,
    filter.values,
  );
}

function wasDeleted({ goneAt }: Life, { to }: TimeRange): boolean {
  return goneAt !== null && goneAt <= to;
}

/** The latest poll stands in for the hour that is not sealed yet. */
function endOf(
  life: Life,
  peak: Peak | undefined,
  polledAt: number | null,
  range: TimeRange,
): Peak | undefined {
  const { goneAt, sizeBytes } = life;
  const windowMs = peak?.windowMs ?? DAY;
  if (goneAt !== null && wasDeleted(life, range)) return { at: goneAt, bytes: 0, sizeBytes: 0, windowMs };
  if (sizeBytes === null || polledAt === null || polledAt > range.to) return peak;
  return { at: polledAt, bytes: Math.max(sizeBytes, peak?.bytes ?? 0), sizeBytes, windowMs };
}

function toGrowth(spans: readonly { start: Level; end: Level }[]): Growth {
  const from = Math.min(...spans.map(({ start }) => start.at));
  const to = Math.max(...spans.map(({ end }) => end.at));
  const bytes = spans.reduce((sum, { start, end }) => sum + end.bytes - start.bytes, 0);
  return {
    from,
    to,
    bytes,
    bytesPerDay: to - from < LEAST_SPAN_MS ? null : Math.round((bytes * DAY) / (to - from)),
  };
}

/**
 * Each topic's peak at the end of the period, less its peak at the start. Sizes at two moments would differ by
 * where each fell in the sawtooth of whole segments, which can be more than a month's growth.
 */
export async function readGrowth(sql: Sql, query: GrowthQuery): Promise<TopicGrowth[]> {
  const names = await clusterNames(sql);
  const clusters = await watchedClusters(sql);
  const lives = (await readLives(sql, query, [...names.values()])).filter(
    ({ clusterId, firstAt }) => clusters.has(clusterId) && firstAt <= query.to,
  );
  const peaks = await readPeaks(
    sql,
    lives.map(({ id }) => id),
    query.to,
  );

  const measured = lives.map((life) => {
    const { polledAt = null, firstDay = null } = clusters.get(life.clusterId) ?? {};
    const end = endOf(life, peaks.get(life.id), polledAt, query);
    // A topic that was there before Tideline has no peak until a whole window of it has been seen.
    const wasCreated = firstDay !== null && startOf('day', life.firstAt) > firstDay;
    const peakFrom = wasCreated
      ? life.firstAt
      : startOf('hour', life.firstAt + (end?.windowMs ?? DAY)) + HOUR;
    const isNew = wasCreated && startOf('hour', life.firstAt) + HOUR > query.from;
    return { life, end, isNew, startAt: Math.max(query.from, peakFrom) };
  });
  const starts = new Map<number, Level>();
  const older = measured.filter(({ isNew, startAt }) => !isNew && startAt < query.to);
  for (const [at, some] of groupBy(older, ({ startAt }) => startAt)) {
    for (const [id, peak] of await readPeaks(
      sql,
      some.map(({ life }) => life.id),
      at,
    ))
      starts.set(id, peak);
  }

  return [...groupBy(measured, ({ life }) => life.key).values()].map((ofName) => {
    const spans = ofName.flatMap(({ life, end, isNew }) => {
      const start = isNew
        ? { at: life.firstAt, bytes: life.firstBytes ?? life.sizeBytes ?? 0 }
        : starts.get(life.id);
      const isWhole = isNew || wasDeleted(life, query);
      return start && end && (isWhole || end.at - start.at >= LEAST_SPAN_MS) ? [{ start, end }] : [];
    });
    const last = ofName.find(({ life }) => !wasDeleted(life, query)) ?? ofName[0];
    const isKnown = spans.length === ofName.length && query.to - query.from >= LEAST_SPAN_MS;
    return {
      cluster: names.get(last.life.clusterId) ?? '',
      topic: fromStoredText(last.life.topic),
      sizeBytes: last.end?.sizeBytes ?? null,
      deleted: wasDeleted(last.life, query),
      growth: isKnown ? toGrowth(spans) : null,
    };
  });
}
