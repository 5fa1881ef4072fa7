import { DAY, UserError } from '@tideline/core';
import { unlessDamaged } from '../codec/bytes';
import type { Frame, Track } from '../codec/frame';
import { decodeFrame } from '../codec/frame-codec';
import type { Sql } from '../database/database';
import { TOPIC_PARTITIONS } from '../records/current';
import { keyOf } from '../series/keys';
import { PARTITION_METRICS, partitionTrack, writeRate } from '../series/partition-rollup';
import {
  type ChartRange,
  MAX_CHART_PARTITIONS,
  type PartitionCharts,
  type PartitionPoint,
} from '../types/charts';
import type { TopicKey } from '../types/common';
import { chartPoints, isGapBetween, planChart } from './chart-points';
import { frameReadings, inTimeOrder, type Reading, rollupReading } from './readings';
import { readSeriesHistory } from './series-history';

const DEFAULT_PARTITIONS = 10;
/** Each roll-up holds every partition of the topic, so fewer are read than for a total. */
const LONGEST_HOURLY_MS = 8 * DAY;
const RATE = PARTITION_METRICS.findIndex(({ name }) => name === 'writeBytesPerSecond');
const COUNTER = PARTITION_METRICS.findIndex(({ name }) => name === 'bytesWritten');
const CHARTED = PARTITION_METRICS.slice(0, COUNTER);

/** The first few, for a topic that is gone. */
async function largestPartitions(sql: Sql, key: TopicKey): Promise<number[]> {
  const [row] = await sql.query<{ id: number; partitions: Uint8Array }>(
    'SELECT s."id", c."partitions" FROM "Series" s JOIN "CurrentTopic" c ON c."seriesId" = s."id" WHERE s."key" = ?',
    [keyOf.topic(key)],
  );
  const partitions = (row && unlessDamaged(() => TOPIC_PARTITIONS.read(row.partitions, row.id))) ?? [];
  if (partitions.length === 0) return Array.from({ length: DEFAULT_PARTITIONS }, (_, partition) => partition);
  partitions.sort((a, b) => (b.sizeBytes ?? -1) - (a.sizeBytes ?? -1));
  return partitions.slice(0, DEFAULT_PARTITIONS).map(({ partition }) => partition);
}

function tracksOf(frame: Frame, partition: number): Track[] | null {
  const index = frame.partitions.indexOf(partition);
  return index < 0 ? null : PARTITION_METRICS.map(({ name }) => partitionTrack(frame, index, name));
}

/** The first poll of a frame has no rate of its own. */
function fillRates(readings: Reading[]): Reading[] {
  for (const [index, reading] of readings.entries()) {
    const previous = readings[index - 1];
    if (!previous || !Number.isNaN(reading.values[RATE]) || isGapBetween(previous, reading)) continue;
    const bytes = (reading.values[COUNTER] ?? Number.NaN) - (previous.values[COUNTER] ?? Number.NaN);
    reading.values[RATE] = writeRate(bytes, reading.lastAt - previous.lastAt);
  }
  return readings;
}

/** By default of the ten largest. */
export async function readPartitionCharts(
  sql: Sql,
  key: TopicKey,
  range: ChartRange,
  chosen?: readonly number[],
): Promise<PartitionCharts> {
  const wanted = new Set(chosen?.length ? chosen : await largestPartitions(sql, key));
  if (wanted.size > MAX_CHART_PARTITIONS) {
    throw new UserError(
      `A chart holds at most ${MAX_CHART_PARTITIONS} partitions; ${wanted.size} were asked for.`,
    );
  }
  const plan = planChart(range, LONGEST_HOURLY_MS);
  const request = {
    ...plan,
    kind: 'topic',
    key: keyOf.topic(key),
    part: wanted,
    rollupColumns: ['partitions'],
  } as const;
  const { frames, rollups, damaged } = await readSeriesHistory(sql, request);
  const summaries = rollups.flatMap((row) => {
    const { partitions: packed } = row;
    const frame = packed ? unlessDamaged(() => decodeFrame(packed, wanted)) : null;
    if (packed && !frame) damaged.push({ from: row.firstAt, to: row.lastAt });
    return frame ? [{ row, frame }] : [];
  });

  const partitions = [...wanted]
    .sort((a, b) => a - b)
    .flatMap((partition) => {
      const readings: Reading[] = [];
      for (const { row, frame } of summaries) {
        const values = tracksOf(frame, partition)?.map((track) => track(0));
        if (values) readings.push(rollupReading(row, values));
      }
      for (const frame of frames) {
        const tracks = tracksOf(frame, partition);
        if (tracks) readings.push(...frameReadings(frame, tracks, range));
      }
      const points = chartPoints(fillRates(inTimeOrder(readings)), CHARTED, plan) as PartitionPoint[];
      return points.length > 0 ? [{ partition, points }] : [];
    });
  return { ...plan, damaged, partitions };
}
