import type { Sql } from '../database/database';
import { totalReadings } from '../read/readings';
import { readSeriesHistory } from '../read/series-history';
import { keyOf } from '../series/keys';
import { CLUSTER_METRICS } from '../series/metrics';
import type { TimeRange } from '../types/common';

const FAILED = CLUSTER_METRICS.filter(({ name }) => name === 'failed');
const COLUMNS = ['failedMean'];

/** How much of a period was covered by polls that could read the cluster. A gap inside one hour is not seen. */
export async function readWatchedMs(sql: Sql, cluster: string, period: TimeRange): Promise<number> {
  const request = {
    kind: 'cluster',
    key: keyOf.cluster(cluster),
    resolution: 'hour',
    part: 'totals',
  } as const;
  const history = await readSeriesHistory(sql, { ...period, ...request, rollupColumns: COLUMNS });
  let [watchedMs, coveredTo] = [0, period.from];
  for (const { firstAt, lastAt, intervalMs, values } of totalReadings(history, FAILED, COLUMNS, period)) {
    // A poll may be as late again as its interval.
    const from = Math.max(coveredTo, firstAt - intervalMs);
    coveredTo = Math.max(coveredTo, Math.min(period.to, lastAt + intervalMs));
    watchedMs += Math.max(0, coveredTo - from) * (1 - (values[0] || 0));
  }
  return watchedMs;
}
