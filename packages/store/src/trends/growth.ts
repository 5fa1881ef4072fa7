import { DAY, groupBy, HOUR } from '@tideline/core';
import { fromStoredText, nameKey } from '../database/text';
import { keyOf } from '../series/keys';
import { startOf } from '../series/time';
import type { TimeRange } from '../types/common';
import type { Growth, GrowthQuery, TopicGrowth } from '../types/trends';
import type { KeptReads } from './kept-reads';
import { type Peak, readPeaks } from './peaks';
import { amongKeys, clusterName, sealedBy, seriesInScope, type TrendScope } from './periods';

/** A day, less the hour by which the last poll before each end of it can differ. */
const LEAST_SPAN_MS = DAY - HOUR;
/** About how many roll-ups one peak takes. */
const ROWS_PER_PEAK = 20;

export type KeptPeaks = KeptReads<Map<number, Peak>>;
type Choice = Pick<GrowthQuery, 'topic' | 'among'>;
type Level = Pick<Peak, 'at' | 'bytes'>;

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

function ofFirstDay(table: string, column: string): string {
  return `(SELECT r."${column}" FROM "${table}" r WHERE r."seriesId" = s."id" AND r."period" = 'day'
    AND r."sizeBytes" IS NOT NULL ORDER BY r."start" LIMIT 1)`;
}

/** By cluster, the first day with a stored size. */
async function readFirstDays({ sql, clusters }: TrendScope): Promise<Map<number, number | null>> {
  const ids = [...clusters.values()].map(({ seriesId }) => seriesId);
  const rows = await sql.query<{ clusterId: number; day: number | null }>(
    `SELECT s."clusterId", ${ofFirstDay('ClusterRollup', 'start')} AS "day" FROM "Series" s
     WHERE s."id" IN (${ids.join() || 'NULL'})`,
  );
  return new Map(rows.map(({ clusterId, day }) => [clusterId, day]));
}

/** The topics of a cluster that was forgotten are gone too, but were not deleted, so they are left out. */
async function readLives(scope: TrendScope, { topic, among }: Choice): Promise<Life[]> {
  const names = [...scope.clusters.values()].map(({ name }) => name);
  const filter = (await seriesInScope(scope, 'topic')).named('s."topicKey"', 'topic', topic, names);
  const keys = among?.map(keyOf.topic);
  amongKeys(filter, 's."topicKey"', keys);
  const lives = await scope.sql.query<Life>(
    `SELECT s."id", s."key", s."clusterId", s."topic", s."goneAt", c."sizeBytes",
       coalesce(${ofFirstDay('TopicRollup', 'firstAt')}, s."firstAt") AS "firstAt",
       ${ofFirstDay('TopicRollup', 'sizeBytesFirst')} AS "firstBytes"
     FROM "Series" s LEFT JOIN "CurrentTopic" c ON c."seriesId" = s."id" WHERE ${filter.sql} ORDER BY s."id"`,
    filter.values,
  );
  const wanted = keys && new Set(keys);
  return lives.filter(
    ({ key, clusterId, firstAt }) =>
      (wanted?.has(key) ?? true) && scope.clusters.get(clusterId)?.goneAt === null && firstAt <= scope.to,
  );
}

/** A time in the past counts from its whole hour, so that the reading can be kept. */
function peaksAt(
  scope: TrendScope,
  kept: KeptPeaks,
  lives: readonly Life[],
  at: number,
): Promise<Map<number, Peak>> {
  const ids = lives.map(({ id }) => id);
  const until = at >= scope.polledAt ? scope.polledAt : startOf('hour', at);
  const key = nameKey(at >= scope.polledAt ? 'latest' : until, sealedBy(scope, until), ids.join());
  return kept.read(key, ids.length * ROWS_PER_PEAK, () => readPeaks(scope.sql, ids, until));
}

function wasDeleted({ goneAt }: Life, { to }: TimeRange): boolean {
  return goneAt !== null && goneAt <= to;
}

/** The latest poll stands in for the hour that is not sealed yet. */
function endOf(scope: TrendScope, life: Life, peak: Peak | undefined): Peak | undefined {
  const { goneAt, sizeBytes } = life;
  const polledAt = scope.clusters.get(life.clusterId)?.polledAt ?? null;
  const windowMs = peak?.windowMs ?? DAY;
  if (goneAt !== null && wasDeleted(life, scope)) return { at: goneAt, bytes: 0, sizeBytes: 0, windowMs };
  if (sizeBytes === null || polledAt === null || polledAt > scope.to) return peak;
  return { at: polledAt, bytes: Math.max(sizeBytes, peak?.bytes ?? 0), sizeBytes, windowMs };
}

function toGrowth(spans: readonly { start: Level; end: Level }[]): Growth {
  const from = Math.min(...spans.map(({ start }) => start.at));
  const to = Math.max(...spans.map(({ end }) => end.at));
  const bytes = spans.reduce((sum, { start, end }) => sum + end.bytes - start.bytes, 0);
  const bytesPerDay = to - from < LEAST_SPAN_MS ? null : Math.round((bytes * DAY) / (to - from));
  return { from, to, bytes, bytesPerDay };
}

/**
 * Each topic's peak at the end of the period, less its peak at the start. Sizes at two moments would differ by
 * where each fell in the sawtooth of whole segments, which can be more than a month's growth.
 */
export async function readGrowth(
  scope: TrendScope,
  kept: KeptPeaks,
  choice: Choice = {},
): Promise<TopicGrowth[]> {
  const { from, to } = scope;
  const firstDays = await readFirstDays(scope);
  const lives = await readLives(scope, choice);
  const peaks = await peaksAt(scope, kept, lives, to);

  const measured = lives.map((life) => {
    const end = endOf(scope, life, peaks.get(life.id));
    const wasCreated = startOf('day', life.firstAt) > (firstDays.get(life.clusterId) ?? Infinity);
    // A topic that was there before Tideline has no peak until a whole window of it has been seen.
    const peakFrom = startOf('hour', life.firstAt + (wasCreated ? 0 : (end?.windowMs ?? DAY))) + HOUR;
    return { life, end, isNew: wasCreated && peakFrom > from, startAt: Math.max(from, peakFrom) };
  });
  const starts = new Map<number, Level>();
  const older = measured.filter(({ isNew, startAt }) => !isNew && startAt < to);
  for (const [at, some] of groupBy(older, ({ startAt }) => startAt)) {
    const own = some.map(({ life }) => life);
    for (const [id, peak] of await peaksAt(scope, kept, own, at)) starts.set(id, peak);
  }

  return [...groupBy(measured, ({ life }) => life.key).values()].map((ofName) => {
    const spans = ofName.flatMap(({ life, end, isNew }) => {
      const start = isNew
        ? { at: life.firstAt, bytes: life.firstBytes ?? life.sizeBytes ?? 0 }
        : starts.get(life.id);
      const isWhole = isNew || wasDeleted(life, scope);
      return start && end && (isWhole || end.at - start.at >= LEAST_SPAN_MS) ? [{ start, end }] : [];
    });
    const last = ofName.find(({ life }) => !wasDeleted(life, scope)) ?? ofName[0];
    const isKnown = spans.length === ofName.length && to - from >= LEAST_SPAN_MS;
    return {
      cluster: clusterName(scope, last.life.clusterId),
      topic: fromStoredText(last.life.topic),
      sizeBytes: last.end?.sizeBytes ?? null,
      deleted: wasDeleted(last.life, scope),
      growth: isKnown ? toGrowth(spans) : null,
    };
  });
}
