import type { ApiTopic, ApiTopicSeries } from '@tideline/api';
import { type ChartPoint, COLORS, type Series } from '../../chart/model';

export interface Lines {
  series: Series[];
  points: ChartPoint[];
}

/**
 * Adds `retention.bytes` as it was at each point's time. It holds for each partition, and a tiered topic's local
 * size says nothing about it.
 */
export function withSizeLimit(
  lines: Lines,
  history: Pick<ApiTopicSeries, 'points'>,
  config: ApiTopic['config'] | undefined,
  of: 'topic' | 'partition',
): Lines {
  if (config && (!config.deletes || config.tiered)) return lines;
  const limits = history.points.map(({ at, retentionBytes, partitionCount }) => ({
    at: Date.parse(at),
    bytes:
      retentionBytes && (of === 'topic' ? partitionCount && retentionBytes * partitionCount : retentionBytes),
  }));
  if (limits.every(({ bytes }) => bytes === null)) return lines;
  const label = of === 'topic' ? 'retention.bytes × partitions' : 'retention.bytes';
  return {
    series: [...lines.series, { key: 'limit', label, color: COLORS.critical, look: 'limit' }],
    points: lines.points.map(({ at, values }) => ({
      at,
      values: { ...values, limit: limits.findLast((limit) => limit.at <= at)?.bytes ?? null },
    })),
  };
}
