import { DAY, WEEK } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { startOf } from '../series/time';
import { type Cut, readCuts } from './cuts';

/** How large a topic was around a time, whatever the point of its sawtooth. */
export interface Peak {
  /** The most that it held in the `windowMs` up to `at`, or since its retention was cut in that time. */
  bytes: number;
  windowMs: number;
  /** The last sealed poll by the time that was asked for, and the size then. */
  at: number;
  sizeBytes: number;
}

interface PeakRow extends Pick<Peak, 'at' | 'sizeBytes'> {
  id: number;
  segmentMs: number;
  ofDays: number | null;
  ofHours: number | null;
}

const TOPICS_PER_STATEMENT = 250;

/**
 * Kafka deletes whole segments, so a size falls once in the time that a segment spans. All but the active segment
 * share the age of the oldest record. On the roll-up `e`.
 */
const SEGMENT_MS = `CASE
  WHEN e."retentionMs" IS NULL AND e."retentionBytes" IS NULL THEN 0
  WHEN e."segmentsMax" > 2 * e."partitionCount"
    THEN coalesce(e."oldestRecordAgeMsMax", 0) * e."partitionCount" / (e."segmentsMax" - e."partitionCount")
  ELSE coalesce(e."oldestRecordAgeMsMax", 0) END`;

/** At least a day, for the daily cycle of traffic; at most a week, which is Kafka's default for `segment.ms`. */
function windowOf(segmentMs: number): number {
  return Math.min(WEEK, Math.max(1, Math.ceil(segmentMs / DAY)) * DAY);
}

/** `e` is the last day that had begun by then. Its hours stand in for it where it went on past that time. */
function peaksSql(ids: readonly number[], at: number): string {
  const known = `r."lastAt" <= ${at} AND r."sizeBytes" IS NOT NULL`;
  const days = `FROM "TopicRollup" r WHERE r."seriesId" = e."seriesId" AND r."period" = 'day' AND ${known}
    AND r."start" BETWEEN e."start" - ${WEEK} AND e."start"
    AND (r."start" >= e."start" - ${DAY} OR r."start" + ${DAY} > e."start" - ${SEGMENT_MS})`;
  const hours = `FROM "TopicRollup" r WHERE e."lastAt" > ${at} AND r."seriesId" = e."seriesId" AND r."period" = 'hour'
    AND r."start" BETWEEN e."start" AND ${at} AND ${known}`;
  const latest = (column: string): string =>
    `coalesce(${[hours, days].map((rows) => `(SELECT r."${column}" ${rows} ORDER BY r."start" DESC LIMIT 1)`).join()})`;
  return `SELECT s."id", ${SEGMENT_MS} AS "segmentMs", ${latest('lastAt')} AS "at", ${latest('sizeBytes')} AS "sizeBytes",
      (SELECT max(r."sizeBytesMax") ${days}) AS "ofDays", (SELECT max(r."sizeBytesMax") ${hours}) AS "ofHours"
    FROM "Series" s CROSS JOIN "TopicRollup" e
    WHERE s."id" IN ${placeholders(ids)} AND e."seriesId" = s."id" AND e."period" = 'day' AND e."start" =
      (SELECT r."start" FROM "TopicRollup" r WHERE r."seriesId" = s."id" AND r."period" = 'day' AND r."start" <= ${at}
         AND r."sizeBytes" IS NOT NULL ORDER BY r."start" DESC LIMIT 1)`;
}

async function mostHeld(sql: Sql, id: number, from: number, to: number): Promise<number | null> {
  const [held] = await sql.query<{ bytes: number | null }>(
    `SELECT max("sizeBytesMax") AS "bytes" FROM "TopicRollup"
     WHERE "seriesId" = ? AND "period" IN ('hour', 'day') AND "start" BETWEEN ? AND ? AND "lastAt" <= ?`,
    [id, from, to, to],
  );
  return held?.bytes ?? null;
}

/**
 * What a topic held before a cut is no tooth of its sawtooth. The first hours after one may all lie in a trough, so
 * where it only undid a raise, the peak from before that raise stands in until a whole window has passed.
 */
async function sinceCut(sql: Sql, id: number, peak: Peak, { at, raisedAt }: Cut): Promise<Peak> {
  const since = (await mostHeld(sql, id, at, peak.at)) ?? peak.sizeBytes;
  const before =
    raisedAt !== null && peak.at - at < peak.windowMs
      ? await mostHeld(sql, id, startOf('day', raisedAt - peak.windowMs), raisedAt)
      : null;
  return { ...peak, bytes: Math.min(peak.bytes, Math.max(since, before ?? 0)) };
}

/** Of the topic series that had a sealed size by then. */
export async function readPeaks(sql: Sql, ids: readonly number[], at: number): Promise<Map<number, Peak>> {
  const peaks = new Map<number, Peak>();
  for (const batch of batches(ids, TOPICS_PER_STATEMENT)) {
    const rows = await sql.query<PeakRow>(peaksSql(batch, Math.floor(at)), batch);
    const cuts = await readCuts(sql, batch, { from: startOf('day', at) - WEEK, to: Math.floor(at) });
    for (const { id, segmentMs, ofDays, ofHours, ...last } of rows) {
      if (ofDays === null && ofHours === null) continue;
      const peak = { ...last, bytes: Math.max(ofDays ?? 0, ofHours ?? 0), windowMs: windowOf(segmentMs) };
      const cut = cuts.get(id);
      peaks.set(id, cut ? await sinceCut(sql, id, peak, cut) : peak);
    }
  }
  return peaks;
}
