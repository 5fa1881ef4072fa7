import { formatDuration, MINUTE } from '@tideline/core';
import type { ReactNode } from 'react';
import { useActiveTooltipLabel } from 'recharts';
import { Sentence } from '../time/sentence';
import { useZone } from '../time/use-zone';
import { exactTime } from '../time/zone';
import { NotAvailable } from '../ui/values';
import { Swatch } from './legend';
import type { ChartFrame, ChartPoint, Series } from './model';
import type { Unit } from './units';

/** An event is named while the crosshair is within this share of the chart's width. */
const EVENT_REACH = 0.01;
const MOST_EVENTS = 4;
/** A shorter step holds about one poll. */
const LEAST_NAMED_STEP_MS = MINUTE;

interface ChartTooltipProps {
  points: readonly ChartPoint[];
  series: readonly Series[];
  unit: Unit;
  frame: ChartFrame;
}

export function ChartTooltip({ points, series, unit, frame }: ChartTooltipProps): ReactNode {
  const zone = useZone();
  const at = Number(useActiveTooltipLabel());
  const point = points.find((candidate) => candidate.at === at);
  if (!point) return null;
  const reachMs = (frame.span.to - frame.span.from) * EVENT_REACH;
  const remarks = new Set(
    [
      ...frame.periods.filter((period) => period.from <= at && at <= period.to),
      ...frame.moments.filter((moment) => Math.abs(moment.at - at) <= reachMs).slice(0, MOST_EVENTS),
    ].map((mark) => mark.label),
  );
  return (
    <div role="tooltip" className="max-w-80 rounded-md border bg-surface px-2.5 py-2 text-xs shadow-lg">
      <p className="mb-1 font-medium">{exactTime(at, zone)}</p>
      {frame.stepMs !== undefined && frame.stepMs >= LEAST_NAMED_STEP_MS && at <= frame.now && (
        <p className="mb-1 text-muted">The worst of up to {formatDuration(frame.stepMs)} until then</p>
      )}
      {series.map((one) => {
        const value = point.values[one.key];
        if (value === undefined) return null;
        return (
          <p key={one.key} className="flex items-center gap-1.5">
            <Swatch series={one} />
            <span className="flex-1 pr-3 text-muted">{one.label}</span>
            {value === null ? (
              <NotAvailable />
            ) : (
              <span className="text-right">{unit.formatExact(value)}</span>
            )}
          </p>
        );
      })}
      {Array.from(remarks, (remark) => (
        <p key={remark} className="wrap-anywhere mt-1 border-t pt-1 text-muted">
          <Sentence>{remark}</Sentence>
        </p>
      ))}
    </div>
  );
}
