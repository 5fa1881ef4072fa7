import {
  type Alert,
  breaksSilence,
  compareAlerts,
  coversKind,
  type Matcher,
  matches,
  type Silence,
} from '@tideline/core';
import { allPages } from '../all-pages';
import type { Store } from '../open-store';
import type { SubscriptionList } from '../types/current';

const MOST_NAMED = 5;

export interface Coverage {
  /** The first few, and the total. */
  subscriptions: SubscriptionList;
  /** The firing ones, worst first. */
  alerts: Alert[];
  /** Those among them that would break the silence. */
  breaking: Set<Alert>;
}

/** What a decision with these patterns covers now. Without a silence's terms, it covers alerts of every kind. */
export async function readCoverage(
  store: Store,
  match: Matcher,
  silence: Pick<Silence, 'kind' | 'plannedWork' | 'createdAt' | 'endsAt'> | null,
): Promise<Coverage> {
  const [subscriptions, firing, clusters] = await Promise.all([
    store.current.subscriptions({ match, limit: MOST_NAMED }),
    allPages((page) => store.alerts.list({ state: 'firing', ...page })),
    store.current.clusters(),
  ]);
  const alerts = firing
    .filter((alert) => matches(match, alert) && (!silence || coversKind(silence, alert.kind)))
    .sort(compareAlerts);
  const intervals = new Map(clusters.map(({ cluster, intervalMs }) => [cluster, intervalMs]));
  const breaking = alerts.filter(
    (alert) => silence && breaksSilence(alert, silence, intervals.get(alert.cluster)),
  );
  return { subscriptions, alerts, breaking: new Set(breaking) };
}
