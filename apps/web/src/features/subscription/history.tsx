import type { ApiSubscriptionDetail, ApiSubscriptionSeries } from '@tideline/api';
import type { ReactNode } from 'react';
import { chartPoints, frameOf } from '../../chart/frame';
import { COLORS, type Threshold } from '../../chart/model';
import { TimeChart } from '../../chart/time-chart';
import { UNITS } from '../../chart/units';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import type { SubscriptionNames } from '../../shell/names';
import { useRange } from '../../time/use-range';
import { type Latest, LimitChart } from './limit-chart';

function latestOf(detail: ApiSubscriptionDetail | undefined): Latest | undefined {
  if (detail?.cluster.freshness !== 'fresh') return undefined;
  return { exposure: detail.subscription, sampledAt: Date.parse(detail.cluster.sampledAt) };
}

/** Today's lines are shares of today's retention, so they are drawn only as far back as that is known to have held. */
function ruleLines(detail: ApiSubscriptionDetail | undefined, history: ApiSubscriptionSeries): Threshold[] {
  if (!detail || Date.parse(history.to) < Date.parse(detail.cluster.sampledAt)) return [];
  const changed = history.events.findLast(({ change }) => change?.setting.startsWith('retention.'));
  const since = Date.parse(changed?.at ?? history.from);
  const { warningSeconds, criticalSeconds } = detail.subscription.rule;
  const lines = [
    { label: 'warning', value: warningSeconds, color: 'var(--color-warning)' },
    { label: 'critical', value: criticalSeconds, color: COLORS.critical },
  ];
  return lines.flatMap(({ value, ...line }) => (value ? [{ ...line, value, since }] : []));
}

function Charts({
  history,
  detail,
}: {
  history: ApiSubscriptionSeries;
  detail: ApiSubscriptionDetail | undefined;
}): ReactNode {
  const frame = frameOf(history);
  const points = chartPoints(history.points, (point) => ({
    lag: point.lag === null ? null : Number(point.lag),
    read: point.readRecordsPerSecond,
    write: point.writeRecordsPerSecond,
    left: point.headroomSeconds,
  }));
  const bySize = detail?.subscription.limit === 'retention.bytes';
  const shared = { frame, points, height: 160 };
  return (
    <div className="grid gap-4 md:grid-cols-2">
      <LimitChart
        limit={bySize ? 'retention.bytes' : 'retention.ms'}
        history={history}
        latest={latestOf(detail)}
      />
      <TimeChart
        {...shared}
        title="Read against write rate"
        unit={UNITS.recordRate}
        series={[
          { key: 'read', label: 'Read', color: COLORS.main },
          { key: 'write', label: 'Written', color: COLORS.second },
        ]}
      />
      <TimeChart
        {...shared}
        title="Lag"
        unit={UNITS.count}
        series={[{ key: 'lag', label: 'Unread offsets', color: COLORS.main, look: 'area' }]}
      />
      <TimeChart
        {...shared}
        title="Time left"
        unit={UNITS.seconds}
        thresholds={ruleLines(detail, history)}
        series={[{ key: 'left', label: 'Time left', csvHeader: 'Headroom', color: COLORS.main }]}
      />
      <LimitChart limit={bySize ? 'retention.ms' : 'retention.bytes'} history={history} small />
    </div>
  );
}

/** Needs only the names, since history outlives its group and topic. */
export function SubscriptionHistory({
  names,
  detail,
}: {
  names: SubscriptionNames;
  detail?: ApiSubscriptionDetail;
}): ReactNode {
  const resource = useApi('/subscription/series', {
    ...names,
    ...useRange().range,
  });
  return (
    <Loaded resource={resource} framed>
      {(history) => <Charts history={history} detail={detail} />}
    </Loaded>
  );
}
