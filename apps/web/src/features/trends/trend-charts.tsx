import type { ApiTrends } from '@tideline/api';
import type { ReactNode } from 'react';
import { chartPoints, frameOf } from '../../chart/frame';
import { COLORS, type Series } from '../../chart/model';
import { TimeChart } from '../../chart/time-chart';
import { UNITS } from '../../chart/units';
import { formatSeconds } from '../../format/numbers';

const SIZES: Series[] = [
  { key: 'size', label: 'This period', color: COLORS.main, look: 'area' },
  { key: 'before', label: 'The period before', color: COLORS.muted, look: 'earlier' },
];

const ALERTS_AND_LOSSES: Series[] = [
  { key: 'alerts', label: 'Alerts', color: COLORS.warning, look: 'steps' },
  { key: 'losses', label: 'Losses', color: COLORS.lost, look: 'steps' },
];

export function TrendCharts({ trends }: { trends: ApiTrends }): ReactNode {
  const frame = frameOf(trends.current);
  const sizes = chartPoints(trends.points, (point) => ({
    size: point.sizeBytes,
    before: point.previousSizeBytes,
  }));
  const counts = trends.points.map(({ at, sizeBytes, alerts, losses }, index) => {
    // A count runs from its point to the next, and is unknown if nobody watched at either.
    const watched =
      (sizeBytes ?? trends.points[index + 1]?.sizeBytes ?? null) !== null || alerts + losses > 0;
    return {
      at: Date.parse(at),
      values: { alerts: watched ? alerts : null, losses: watched ? losses : null },
    };
  });
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <TimeChart
        frame={frame}
        points={sizes}
        title="Stored data"
        note="One copy of each topic, at the time shown."
        unit={UNITS.bytes}
        series={SIZES}
      />
      <TimeChart
        frame={frame}
        points={counts}
        title="Alerts and losses"
        note={`How many began, in steps of ${formatSeconds(trends.stepSeconds)}.`}
        unit={UNITS.count}
        series={ALERTS_AND_LOSSES}
      />
    </div>
  );
}
