import type { ApiTrends } from '@tideline/api';
import { SECOND } from '@tideline/core';
import type { ReactNode } from 'react';
import { chartPoints, frameOf } from '../../chart/frame';
import { COLORS, type Series } from '../../chart/model';
import { TimeChart } from '../../chart/time-chart';
import { UNITS } from '../../chart/units';
import { formatSeconds } from '../../format/numbers';
import { spanNow, useRange } from '../../time/use-range';

const LEAST_STEPS = 3;

const SIZES: Series[] = [
  { key: 'size', label: 'This period', color: COLORS.main, look: 'area' },
  { key: 'before', label: 'The period before', color: COLORS.muted, look: 'earlier' },
];

const ALERTS_AND_LOSSES: Series[] = [
  { key: 'alerts', label: 'Alerts', color: COLORS.warning, look: 'steps' },
  { key: 'losses', label: 'Losses', color: COLORS.lost, look: 'steps' },
];

/** The period decides what is compared; the time range only zooms these charts within it. */
export function TrendCharts({ trends }: { trends: ApiTrends }): ReactNode {
  const { from, to } = spanNow(useRange().range);
  const stepMs = trends.stepSeconds * SECOND;
  // A range brought along from an alert or a loss can be shorter than one step.
  const span = { from: Math.min(from, to - LEAST_STEPS * stepMs), to };
  const points = chartPoints(trends.points, ({ sizeBytes, previousSizeBytes, alerts, losses }) => {
    const watched = sizeBytes !== null || alerts + losses > 0;
    return {
      size: sizeBytes,
      before: previousSizeBytes,
      alerts: watched ? alerts : null,
      losses: watched ? losses : null,
    };
  }).filter(({ at }) => at >= span.from - stepMs && at <= span.to + stepMs);

  const shared = { points, frame: { ...frameOf(trends.current), span } };
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <TimeChart
        {...shared}
        title="Stored data"
        note="One copy of every topic."
        unit={UNITS.bytes}
        series={SIZES}
      />
      <TimeChart
        {...shared}
        title="Alerts and losses"
        note={`How many began, in steps of ${formatSeconds(trends.stepSeconds)}.`}
        unit={UNITS.count}
        series={ALERTS_AND_LOSSES}
      />
    </div>
  );
}
