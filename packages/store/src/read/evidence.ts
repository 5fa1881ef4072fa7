import { DAY, SECOND, type TrafficSpan } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { keyOf } from '../series/keys';
import { TOPIC_METRICS } from '../series/metrics';
import { rollupColumn } from '../series/rollup';
import { PERIOD_MS, startOf } from '../series/time';
import type { TimeRange, TopicKey } from '../types/common';
import type { WorstLagAge } from '../types/history';
import { totalReadings } from './readings';
import { readSeriesHistory } from './series-history';

const WRITE_RATE = TOPIC_METRICS.filter(({ name }) => name === 'writeBytesPerSecond');

/** Each hour's mean write rate, taken to hold for all of the hour that has passed. Hours without one are left out. */
export async function readTraffic(sql: Sql, topic: TopicKey, range: TimeRange): Promise<TrafficSpan[]> {
  const rollupColumns = WRITE_RATE.map((metric) => rollupColumn(metric, 'mean'));
  const request = {
    ...range,
    kind: 'topic',
    key: keyOf.topic(topic),
    resolution: 'hour',
    part: 'totals',
  } as const;
  const history = await readSeriesHistory(sql, { ...request, rollupColumns });
  const hourly = { ...history, rollups: history.rollups.filter(({ period }) => period === 'hour') };
  const hours = new Map<number, { bytesPerSecond: number; weight: number }>();
  let lastAt = range.from;
  for (const reading of totalReadings(hourly, WRITE_RATE, rollupColumns, range)) {
    const [rate = Number.NaN] = reading.values;
    if (Number.isNaN(rate)) continue;
    lastAt = reading.lastAt;
    const weight = reading.lastAt - reading.firstAt + reading.intervalMs;
    const hour = hours.get(startOf('hour', lastAt)) ?? { bytesPerSecond: 0, weight: 0 };
    hour.weight += weight;
    hour.bytesPerSecond += ((rate - hour.bytesPerSecond) * weight) / hour.weight;
    hours.set(startOf('hour', lastAt), hour);
  }
  return [...hours].flatMap(([start, { bytesPerSecond }]) => {
    const from = Math.max(start, range.from);
    const to = Math.min(start + PERIOD_MS.hour, lastAt, range.to);
    return to > from ? [{ from, to, bytes: Math.round((bytesPerSecond * (to - from)) / SECOND) }] : [];
  });
}

interface ReaderRow {
  topicKey: string;
  groupName: string;
  nowMs: number | null;
  worstMs: number | null;
  observedMs: number | null;
}

/** By whole days, with the latest poll standing in for the hour in progress. */
function readReaders(sql: Sql, topicKeys: readonly string[], range: TimeRange): Promise<ReaderRow[]> {
  const polled = 'r."polls" * r."intervalMs"';
  const spanned = 'r."lastAt" - r."firstAt" + r."intervalMs"';
  return sql.query(
    `SELECT s."topicKey", s."groupName", max(c."lagAgeMs") AS "nowMs", max(r."lagAgeMsMax") AS "worstMs",
            CAST(sum(CASE WHEN ${polled} < ${spanned} THEN ${polled} ELSE ${spanned} END) AS BIGINT) AS "observedMs"
     FROM "Series" s LEFT JOIN "CurrentSubscription" c ON c."seriesId" = s."id"
     LEFT JOIN "SubscriptionRollup" r ON r."seriesId" = s."id" AND r."period" = 'day'
       AND r."start" BETWEEN ? AND ? AND r."lagAgeMsMax" IS NOT NULL
     WHERE s."topicKey" IN ${placeholders(topicKeys)} AND s."groupName" IS NOT NULL AND c."retired" IS NOT TRUE
     GROUP BY s."topicKey", s."groupName"`,
    [startOf('day', range.from), Math.ceil(range.to), ...topicKeys],
  );
}

/** One answer for each topic, in order. */
export async function readWorstLagAges(
  sql: Sql,
  topics: readonly TopicKey[],
  range: TimeRange,
): Promise<WorstLagAge[]> {
  const found = new Map<string, Omit<WorstLagAge, keyof TopicKey>>();
  const none = { worstLagAgeMs: null, group: null, evidenceDays: 0 };
  for (const keys of batches(topics.map(keyOf.topic))) {
    for (const { topicKey, groupName, nowMs, worstMs, observedMs } of await readReaders(sql, keys, range)) {
      if (nowMs === null && worstMs === null) continue;
      const lagAgeMs = Math.max(nowMs ?? 0, worstMs ?? 0);
      const before = found.get(topicKey) ?? none;
      const worse = lagAgeMs > (before.worstLagAgeMs ?? -1);
      found.set(topicKey, {
        ...(worse ? { worstLagAgeMs: lagAgeMs, group: fromStoredText(groupName) } : before),
        evidenceDays: Math.max(before.evidenceDays, (observedMs ?? 0) / DAY),
      });
    }
  }
  return topics.map(({ cluster, topic }) => ({
    cluster,
    topic,
    ...(found.get(keyOf.topic({ cluster, topic })) ?? none),
  }));
}
