import { DAY } from '@tideline/core';
import type { Sql } from '../database/database';
import { keyOf } from '../series/keys';
import { METRICS, type SeriesKind } from '../series/metrics';
import { rollupColumn } from '../series/rollup';
import type {
  Chart,
  ChartRange,
  ClusterPoint,
  PointOf,
  SubscriptionPoint,
  TopicPoint,
  VolumePoint,
} from '../types/charts';
import type { SubscriptionKey, TopicKey, VolumeKey } from '../types/common';
import { chartPoints, planChart } from './chart-points';
import { readPartitionCharts } from './partition-charts';
import { totalReadings, withNamedStates } from './readings';
import { readSeriesHistory } from './series-history';

const LONGEST_HOURLY_MS = 92 * DAY;

async function readChart<Point = PointOf<string>>(
  sql: Sql,
  kind: SeriesKind,
  key: string,
  range: ChartRange,
): Promise<Chart<Point>> {
  const plan = planChart(range, LONGEST_HOURLY_MS);
  const metrics = METRICS[kind];
  const rollupColumns = metrics.map((metric) => rollupColumn(metric, metric.worst));
  const history = await readSeriesHistory(sql, { ...plan, kind, key, part: 'totals', rollupColumns });
  const points = chartPoints(totalReadings(history, metrics, rollupColumns, range), metrics, plan);
  return { ...plan, damaged: history.damaged, points: points as Point[] };
}

/** By name, so history spans a re-created topic and outlives it. An unknown name gives no points. */
export const CHART_READS = {
  async subscription(sql: Sql, key: SubscriptionKey, range: ChartRange): Promise<Chart<SubscriptionPoint>> {
    const chart = await readChart(sql, 'subscription', keyOf.subscription(key), range);
    return { ...chart, points: chart.points.map(withNamedStates) };
  },
  topic: (sql: Sql, key: TopicKey, range: ChartRange): Promise<Chart<TopicPoint>> =>
    readChart(sql, 'topic', keyOf.topic(key), range),
  partitions: readPartitionCharts,
  volume: (sql: Sql, key: VolumeKey, range: ChartRange): Promise<Chart<VolumePoint>> =>
    readChart(sql, 'volume', keyOf.volume(key), range),
  cluster: (sql: Sql, cluster: string, range: ChartRange): Promise<Chart<ClusterPoint>> =>
    readChart(sql, 'cluster', keyOf.cluster(cluster), range),
};
