import type { ReactElement, ReactNode, SVGProps } from 'react';
import { ReferenceArea, ReferenceLine } from 'recharts';
import { type ChartFrame, COLORS, type Threshold } from './model';

export const LABEL = { fontSize: 11, fill: COLORS.muted };

/** "Now" is marked only where there is room to its right; at the edge it says nothing. */
const LEAST_FUTURE_SHARE = 0.02;

/** A solid strip at the top over a faint wash, which leaves the lines' own colours alone. */
function PeriodBand({
  x,
  y,
  width,
  height,
  fill,
}: Pick<SVGProps<SVGRectElement>, 'x' | 'y' | 'width' | 'height' | 'fill'>): ReactElement<SVGElement> {
  return (
    <g fill={fill}>
      <rect x={x} y={y} width={width} height={height} opacity={0.045} />
      <rect x={x} y={y} width={width} height={3} opacity={0.8} />
    </g>
  );
}

/** Alert periods, events, limits and the present. */
export function Marks({
  frame,
  thresholds,
}: {
  frame: ChartFrame;
  thresholds: readonly Threshold[];
}): ReactNode {
  const { span, now, periods, moments, deadline } = frame;
  const showsNow = now > span.from && span.to - now > (span.to - span.from) * LEAST_FUTURE_SHARE;
  // However brief a period was, it keeps a visible width.
  const leastMs = (span.to - span.from) / 400;
  return (
    <>
      {periods.map((period) => (
        <ReferenceArea
          key={`${period.label} ${period.from} ${period.to}`}
          x1={Math.max(period.from, span.from)}
          x2={Math.min(Math.max(period.to, period.from + leastMs), span.to)}
          fill={period.color}
          shape={PeriodBand}
        />
      ))}
      {Array.from(new Set(moments.map((moment) => moment.at)), (at) => (
        <ReferenceLine
          key={at}
          x={at}
          stroke="var(--color-edge)"
          strokeDasharray="2 3"
          label={{ ...LABEL, value: '▾', position: 'top', offset: 0 }}
        />
      ))}
      {thresholds.map(({ label, value, color = COLORS.critical, since = span.from }) => (
        <ReferenceLine
          key={label}
          segment={[
            { x: since, y: value },
            { x: span.to, y: value },
          ]}
          stroke={color}
          label={{ ...LABEL, fill: color, value: label, position: 'insideBottomLeft' }}
        />
      ))}
      {deadline && (
        <ReferenceLine
          x={deadline.at}
          stroke={COLORS.critical}
          strokeDasharray="5 4"
          label={{ ...LABEL, fill: COLORS.critical, value: deadline.label, position: 'insideBottomRight' }}
        />
      )}
      {showsNow && (
        <ReferenceLine x={now} stroke={COLORS.muted} label={{ ...LABEL, value: 'now', position: 'top' }} />
      )}
    </>
  );
}
