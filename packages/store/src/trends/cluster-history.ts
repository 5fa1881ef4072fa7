import { isGapBetween } from '../read/chart-points';
import { type Reading, totalReadings } from '../read/readings';
import { type Resolution, readSeriesHistory } from '../read/series-history';
import { CLUSTER_METRICS } from '../series/metrics';
import type { RollupRow } from '../series/rollup';
import { isGap } from '../series/time';
import type { TimeRange } from '../types/common';
import type { TrendCluster, TrendScope } from './periods';

const COLUMNS = ['sizeBytes', 'leastHeadroomMsMin', 'failedMean'];
const METRICS = COLUMNS.flatMap((column) => CLUSTER_METRICS.filter(({ name }) => column.startsWith(name)));

/** One poll of a cluster, or a roll-up of many. */
export interface ClusterReading extends Reading {
  clusterId: number;
  rollup: RollupRow | undefined;
  /** NaN where unknown, like the next. */
  sizeBytes: number;
  leastHeadroomMs: number;
  failedShare: number;
}

export interface ClusterHistory {
  cluster: TrendCluster;
  /** In time order. */
  readings: ClusterReading[];
}

export async function readClusterHistories(
  scope: TrendScope,
  range: TimeRange,
  resolution: Resolution,
): Promise<ClusterHistory[]> {
  const histories: ClusterHistory[] = [];
  for (const cluster of scope.clusters.values()) {
    const request = { ...range, kind: 'cluster', key: cluster.key, resolution, part: 'totals' } as const;
    const history = await readSeriesHistory(scope.sql, { ...request, rollupColumns: COLUMNS });
    const rollups = new Map(history.rollups.map((row) => [row.lastAt, row]));
    const readings = totalReadings(history, METRICS, COLUMNS, range).map((reading) => {
      const [sizeBytes = Number.NaN, leastHeadroomMs = Number.NaN, failedShare = 0] = reading.values;
      const rollup = rollups.get(reading.lastAt);
      return Object.assign(reading, {
        clusterId: cluster.id,
        rollup,
        sizeBytes,
        leastHeadroomMs,
        failedShare,
      });
    });
    histories.push({ cluster, readings });
  }
  return histories;
}

/** How much of a period was covered by polls that could read the cluster. */
export function watchedMs({ readings }: ClusterHistory, period: TimeRange): number {
  let [total, coveredTo] = [0, period.from];
  for (const { firstAt, lastAt, intervalMs, rollup, failedShare } of readings) {
    // A poll may be as late again as its interval.
    const from = firstAt - coveredTo <= intervalMs ? coveredTo : firstAt;
    coveredTo = Math.max(coveredTo, Math.min(period.to, lastAt + intervalMs));
    const polledShare = Math.min(
      1,
      (((rollup?.polls ?? 1) + 1) * intervalMs) / (lastAt + intervalMs - firstAt),
    );
    total += Math.max(0, coveredTo - from) * polledShare * (1 - failedShare) || 0;
  }
  return Math.round(total);
}

/**
 * The reading that tells a cluster's size at a time. `gap` where nothing does, and `inside` where the time falls
 * within a roll-up, which tells only the size at its end.
 */
export function readingAt({ readings }: ClusterHistory, at: number): ClusterReading | 'gap' | 'inside' {
  const index = readings.findLastIndex(({ lastAt }) => lastAt <= at);
  const [last, next] = [readings[index], readings[index + 1]];
  if (last && !isGap(at - last.lastAt, last.intervalMs)) return Number.isNaN(last.sizeBytes) ? 'gap' : last;
  return next && (next.firstAt <= at || (last && !isGapBetween(last, next))) ? 'inside' : 'gap';
}
