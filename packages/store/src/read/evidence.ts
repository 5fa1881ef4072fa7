import { SECOND, type TrafficSpan } from '@tideline/core';
import type { Sql } from '../database/database';
import { keyOf } from '../series/keys';
import { TOPIC_METRICS } from '../series/metrics';
import { rollupColumn } from '../series/rollup';
import { PERIOD_MS, startOf } from '../series/time';
import type { TimeRange, TopicKey } from '../types/common';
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
