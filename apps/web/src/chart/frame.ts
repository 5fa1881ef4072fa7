import type { ApiAlertPeriod, ApiEvent } from '@tideline/api';
import { SECOND } from '@tideline/core';
import { currentTime } from '../time/clock';
import { type ChartFrame, type ChartPoint, COLORS, type Period } from './model';

const PERIOD_LOOKS = {
  warning: { label: 'Warning alert', color: COLORS.warning },
  critical: { label: 'Critical alert', color: COLORS.critical },
  lost: { label: 'Alert with loss', color: COLORS.lost },
  damaged: { label: 'Damaged history', color: COLORS.muted },
};

interface History {
  from: string;
  to: string;
  stepSeconds?: number;
  alertPeriods?: ApiAlertPeriod[];
  events?: ApiEvent[];
  damaged?: { from: string; to: string }[];
}

export function frameOf(history: History): ChartFrame {
  const { from, to, stepSeconds, alertPeriods = [], events = [], damaged = [] } = history;
  const now = currentTime();
  const marked = [...alertPeriods, ...damaged.map((range) => ({ ...range, severity: 'damaged' as const }))];
  const periods = marked.map(
    (period): Period => ({
      from: Date.parse(period.from),
      to: period.to === null ? now : Date.parse(period.to),
      ...PERIOD_LOOKS[period.severity],
    }),
  );
  return {
    span: { from: Date.parse(from), to: Date.parse(to) },
    now,
    stepMs: stepSeconds && stepSeconds * SECOND,
    periods: joinOverlaps(periods),
    moments: events.map((event) => ({ at: Date.parse(event.at), label: event.message })),
  };
}

export function hasDamage({ periods }: ChartFrame): boolean {
  return periods.some(({ label }) => label === PERIOD_LOOKS.damaged.label);
}

/** Many groups' alerts at once would otherwise pile up into a wall of colour. */
export function joinOverlaps(periods: Period[], slackMs = 0): Period[] {
  const joined: Period[] = [];
  for (const period of periods.toSorted((a, b) => a.from - b.from)) {
    const before = joined.findLast((other) => other.label === period.label);
    if (before && period.from <= before.to + slackMs) before.to = Math.max(before.to, period.to);
    else joined.push(period);
  }
  return joined;
}

export function chartPoints<Point extends { at: string }>(
  points: readonly Point[],
  values: (point: Point) => ChartPoint['values'],
): ChartPoint[] {
  return points.map((point) => ({ at: Date.parse(point.at), values: values(point) }));
}
