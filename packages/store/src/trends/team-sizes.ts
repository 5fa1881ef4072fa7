import { groupBy } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import { totalReadings } from '../read/readings';
import { readSeriesHistory } from '../read/series-history';
import { TOPIC_METRICS } from '../series/metrics';
import type { ClusterReading } from './cluster-history';
import { seriesInScope, type TrendScope } from './periods';

const SIZE = TOPIC_METRICS.filter(({ name }) => name === 'sizeBytes');
const STARTS_PER_STATEMENT = 50;

export interface TeamTopic {
  id: number;
  key: string;
  clusterId: number;
  /** Of the latest poll. */
  sizeBytes: number | null;
}

export async function teamTopics(scope: TrendScope): Promise<TeamTopic[]> {
  const filter = await seriesInScope(scope, 'topic');
  return scope.sql.query(
    `SELECT s."id", s."key", s."clusterId", c."sizeBytes"
     FROM "Series" s LEFT JOIN "CurrentTopic" c ON c."seriesId" = s."id" WHERE ${filter.sql}`,
    filter.values,
  );
}

/** By cluster and the time of a poll. */
class Sizes {
  private readonly sums = new Map<string, number>();

  add(clusterId: number, at: number, bytes: number | null | undefined): void {
    if (typeof bytes !== 'number' || Number.isNaN(bytes)) return;
    const key = `${clusterId} ${at}`;
    this.sums.set(key, (this.sums.get(key) ?? 0) + bytes);
  }

  of({ clusterId, lastAt }: ClusterReading): number | undefined {
    return this.sums.get(`${clusterId} ${lastAt}`);
  }
}

async function fromRollups(
  { sql }: TrendScope,
  topics: readonly TeamTopic[],
  readings: readonly ClusterReading[],
): Promise<Sizes> {
  const sizes = new Sizes();
  const rollups = readings.flatMap(({ rollup }) => rollup ?? []);
  for (const [clusterId, own] of groupBy(topics, (topic) => topic.clusterId)) {
    for (const [period, ofPeriod] of groupBy(rollups, (rollup) => rollup.period)) {
      for (const starts of batches([...new Set(ofPeriod.map(({ start }) => start))], STARTS_PER_STATEMENT)) {
        const rows = await sql.query<{ lastAt: number; bytes: number | null }>(
          `SELECT "lastAt", sum("sizeBytes") AS "bytes" FROM "TopicRollup"
           WHERE "seriesId" IN (${own.map(({ id }) => id).join()}) AND "period" = ? AND "start" IN ${placeholders(starts)}
           GROUP BY "lastAt"`,
          [period, ...starts],
        );
        for (const { lastAt, bytes } of rows) sizes.add(clusterId, lastAt, bytes);
      }
    }
  }
  return sizes;
}

async function fromPolls(
  { sql }: TrendScope,
  topics: readonly TeamTopic[],
  readings: readonly ClusterReading[],
): Promise<Sizes> {
  const sizes = new Sizes();
  const times = readings.map(({ lastAt }) => lastAt);
  if (times.length === 0) return sizes;
  const range = { from: Math.min(...times), to: Math.max(...times) };
  const wanted = new Set(times);
  for (const [key, [{ clusterId }]] of groupBy(topics, (topic) => topic.key)) {
    const request = { ...range, kind: 'topic', key, resolution: 'poll', part: 'totals' } as const;
    const history = await readSeriesHistory(sql, { ...request, rollupColumns: ['sizeBytes'] });
    const own = totalReadings(history, SIZE, ['sizeBytes'], range).filter(({ lastAt }) => wanted.has(lastAt));
    // A poll that is being sealed is read twice.
    for (const [at, bytes] of new Map(own.map(({ lastAt, values }) => [lastAt, values[0]]))) {
      sizes.add(clusterId, at, bytes);
    }
  }
  return sizes;
}

/** Gives what a team's topics held at the last poll of each of these readings of their clusters. */
export async function readTeamSizes(
  scope: TrendScope,
  topics: readonly TeamTopic[],
  readings: readonly ClusterReading[],
  source: 'polls' | 'rollups',
): Promise<(reading: ClusterReading) => number | null> {
  const past = await (source === 'polls' ? fromPolls : fromRollups)(scope, topics, readings);
  const latest = new Sizes();
  for (const { clusterId, sizeBytes } of topics) {
    latest.add(clusterId, scope.clusters.get(clusterId)?.polledAt ?? 0, sizeBytes);
  }
  return (reading) => latest.of(reading) ?? past.of(reading) ?? null;
}
