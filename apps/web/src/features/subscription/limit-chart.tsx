import type { ApiExposure, ApiSubscriptionSeries } from '@tideline/api';
import type { Limit } from '@tideline/core';
import type { ReactNode } from 'react';
import { chartPoints, frameOf } from '../../chart/frame';
import { COLORS, type Series } from '../../chart/model';
import { TimeChart } from '../../chart/time-chart';
import { UNITS, type Unit } from '../../chart/units';
import { useRange } from '../../time/use-range';
import { isCountingDown } from '../subscription-list/time-left';
import { forecastPoints, lookAheadMs } from './forecast';

interface Measure {
  title: string;
  note: string;
  unit: Unit;
  labels: { value: string; limit: string };
  read(point: ApiSubscriptionSeries['points'][number]): { value: number | null; limit: number | null };
}

/** Age says little about a size limit, as the same bytes last longer at night, so each limit has its own chart. */
const MEASURES: Record<Limit, Measure> = {
  'retention.ms': {
    title: 'Lag age against retention',
    note: 'The age of the oldest unread record. Kafka deletes it once its whole segment is older than the window.',
    unit: UNITS.seconds,
    labels: { value: 'Lag age', limit: 'Retention window' },
    read: (point) => ({ value: point.lagSeconds, limit: point.windowSeconds }),
  },
  'retention.bytes': {
    title: 'Retention used',
    note: 'Unread bytes as a share of retention.bytes, in the worst partition. Past 100%, they go a segment at a time. An observed limit is counted in records.',
    unit: UNITS.share,
    labels: { value: 'Retention used', limit: 'Limit' },
    read: (point) => ({ value: point.retentionUsed, limit: 1 }),
  },
};

const FORECASTS: Series[] = [
  { key: 'pace', label: 'At this pace', color: COLORS.main, look: 'forecast' },
  { key: 'stopped', label: 'If not read', color: COLORS.muted, look: 'forecast' },
];

export interface Latest {
  exposure: ApiExposure;
  sampledAt: number;
}

interface LimitChartProps {
  limit: Limit;
  history: ApiSubscriptionSeries;
  /** What to forecast from. */
  latest?: Latest;
  /** A side chart: it shows the limit that does not bind. */
  small?: boolean;
  actions?: ReactNode;
}

export function LimitChart({ limit, history, latest, small, actions }: LimitChartProps): ReactNode {
  const { title, note, unit, labels, read } = MEASURES[limit];
  const frame = frameOf(history);
  const { from, to } = frame.span;
  const live = useRange().range.to === 'now';
  const until = latest && live ? to + lookAheadMs(latest.exposure, to - from) : to;
  const ahead = latest ? forecastPoints(latest.exposure, limit, latest.sampledAt, until) : [];
  const [first] = ahead;
  const past = chartPoints(history.points, read).filter((point) => !first || point.at < first.at);
  const { exposure } = latest ?? {};
  const deadlineAt =
    exposure && isCountingDown(exposure) && exposure.headroomSeconds ? exposure.earliestLossAt : null;
  return (
    <TimeChart
      title={title}
      note={small ? undefined : note}
      className={small ? undefined : 'md:col-span-2'}
      actions={actions}
      height={small ? 160 : 250}
      unit={unit}
      series={[
        { key: 'value', label: labels.value, color: COLORS.main, look: 'area' },
        {
          key: 'limit',
          label: small && limit === 'retention.ms' ? 'Window at peak traffic' : labels.limit,
          color: COLORS.critical,
          look: 'limit',
        },
        ...FORECASTS.filter(({ key }) => first && key in first.values),
      ]}
      points={[...past, ...ahead]}
      frame={{
        ...frame,
        span: { from, to: first ? until : to },
        deadline: deadlineAt === null ? undefined : { at: Date.parse(deadlineAt), label: 'deadline' },
      }}
    />
  );
}
