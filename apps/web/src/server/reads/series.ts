import {
  type ApiAlertPeriod,
  type ApiEvent,
  type ApiSubscriptionSeries,
  type ApiVolumeSeries,
  presentAlertPeriod,
  presentEvent,
  toInstant,
  toSeconds,
} from '@tideline/api';
import type { ChartFrame, ChartRange, Store, SubscriptionKey, TimeRange, TopicKey } from '@tideline/store';
import { presentRange } from './range';

/** More events or alert periods than this would hide the chart; the newest are kept. */
export const MAX_MARKS = 200;

export function presentFrame(frame: ChartFrame): Omit<ApiVolumeSeries, 'points' | 'alertPeriods'> {
  return {
    ...presentRange(frame),
    stepSeconds: toSeconds(frame.stepMs),
    damaged: frame.damaged.map(presentRange),
  };
}

export async function readMarks(
  store: Store,
  key: TopicKey | SubscriptionKey,
  { from, to }: TimeRange,
): Promise<{ events: ApiEvent[]; alertPeriods: ApiAlertPeriod[] }> {
  const query = { ...key, from, to, limit: MAX_MARKS };
  const [events, alerts] = await Promise.all([store.history.events(query), store.alerts.list(query)]);
  return {
    events: events.items.map((event) => presentEvent(event.cluster, event)).reverse(),
    alertPeriods: alerts.items.map(presentAlertPeriod).reverse(),
  };
}

function toCount(value: number | null): string | null {
  return value === null ? null : BigInt(Math.round(value)).toString();
}

export async function readSubscriptionSeries(
  store: Store,
  key: SubscriptionKey,
  range: ChartRange,
): Promise<ApiSubscriptionSeries> {
  const [chart, marks] = await Promise.all([
    store.charts.subscription(key, range),
    readMarks(store, key, range),
  ]);
  const points = chart.points.map((point) => ({
    at: toInstant(point.at),
    status: point.status,
    committed: toCount(point.committed),
    lag: toCount(point.lag),
    lost: toCount(point.lost),
    unreadBytes: point.unreadBytes,
    lagSeconds: toSeconds(point.lagAgeMs),
    headroomSeconds: toSeconds(point.headroomMs),
    windowSeconds: toSeconds(point.windowMs),
    retentionUsed: point.retentionUsed,
    readRecordsPerSecond: point.readRecordsPerSecond,
    writeRecordsPerSecond: point.writeRecordsPerSecond,
  }));
  return { ...presentFrame(chart), points, ...marks };
}
