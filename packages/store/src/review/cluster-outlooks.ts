import {
  type ClusterOutlook,
  clusterOutlook,
  type DailyPeak,
  groupBy,
  leastKnown,
  soonestFullFirst,
  UNKNOWN_TREND,
  VOLUME_TREND_MS,
  volumeTrend,
} from '@tideline/core';
import type { Sql } from '../database/database';
import { isStale } from '../read/staleness';
import { keyOf } from '../series/keys';
import { startOf } from '../series/time';
import type { ClusterState } from '../types/current';

/** The cluster that fills first comes first. Today is left out, as its peak may be still to come. */
export async function readClusterOutlooks(
  sql: Sql,
  clusters: readonly ClusterState[],
  now: number,
): Promise<ClusterOutlook[]> {
  const today = startOf('day', now);
  const rows = await sql.query<DailyPeak & { key: string }>(
    `SELECT s."key", r."start" AS "day", r."usedBytesMax" AS "usedBytes" FROM "Series" s CROSS JOIN "VolumeRollup" r
     WHERE s."kind" = 'volume' AND r."seriesId" = s."id" AND r."period" = 'day' AND r."start" >= ? AND r."start" < ?
       AND r."usedBytesMax" IS NOT NULL`,
    [today - VOLUME_TREND_MS, today],
  );
  const peaks = groupBy(rows, ({ key }) => key);
  return clusters
    .map((state) => {
      const { cluster } = state;
      const isRead = state.error === null && !isStale(state, now);
      const volumes = state.volumes.map(({ broker, path, totalBytes, freeBytes }) => {
        const volume = { broker, path, totalBytes, freeBytes };
        const own = peaks.get(keyOf.volume({ cluster, broker, path })) ?? [];
        return { volume, ...(isRead ? volumeTrend(volume, own, now) : UNKNOWN_TREND) };
      });
      const leftMs = leastKnown(state.volumes, ({ timeToFullMs }) => timeToFullMs);
      return clusterOutlook(cluster, volumes, leftMs === null ? null : state.sampledAt + leftMs);
    })
    .sort(soonestFullFirst);
}
