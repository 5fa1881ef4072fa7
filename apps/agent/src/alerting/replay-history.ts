import type { Config } from '@tideline/config';
import {
  groupBy,
  isOfTeam,
  type PastSubscription,
  type Replay,
  replayAlerts,
  StatusTrack,
  type TeamChoice,
  termsFor,
} from '@tideline/core';
import { allPages, type Store, type SubscriptionKey, type TimeRange } from '@tideline/store';
import { policyOf } from './context';

export interface HistoryReplay extends Replay {
  /** How many subscriptions each rule matched. */
  matched: Map<string, number>;
  /** Those with history that cannot be read, whose alerts may be missing or late. */
  damaged: Set<SubscriptionKey>;
}

/** What a config would have sent, from the history of the range. */
export async function replayHistory(
  store: Store,
  config: Config,
  range: TimeRange,
  { cluster, team }: { cluster?: string | undefined; team?: TeamChoice | undefined } = {},
): Promise<HistoryReplay> {
  const { alerting, teams, intervalMs: pollIntervalMs, forecast } = config;
  const policy = policyOf({
    alerting,
    teams,
    pollIntervalMs,
    remedyBuysMs: forecast.remedyBuysMs,
    publicUrl: null,
  });
  const silences = (await store.alerts.silencesDuring(range)).map((silence) => ({
    ...silence,
    endsAt: silence.expiredAt ?? silence.endsAt,
    expiredAt: null,
  }));
  const replay: HistoryReplay = { alerts: [], notifications: [], matched: new Map(), damaged: new Set() };
  for (const [name, keys] of groupBy(
    (await store.history.subscriptionsSeen(range, cluster)).filter((key) => isOfTeam(team, key)),
    (key) => key.cluster,
  )) {
    const subscriptions = await readCluster(store, config, range, keys, replay.damaged);
    for (const { rule } of subscriptions)
      replay.matched.set(rule.name, (replay.matched.get(rule.name) ?? 0) + 1);
    const { alerts, notifications } = replayAlerts({
      cluster: name,
      subscriptions,
      silences,
      policy,
      until: range.to,
    });
    replay.alerts.push(...alerts);
    replay.notifications.push(...notifications);
  }
  replay.alerts.sort((a, b) => (a.firedAt ?? 0) - (b.firedAt ?? 0));
  return replay;
}

async function readCluster(
  store: Store,
  { rules, teams, forecast }: Config,
  range: TimeRange,
  keys: readonly [SubscriptionKey, ...SubscriptionKey[]],
  damaged: Set<SubscriptionKey>,
): Promise<PastSubscription[]> {
  const { cluster } = keys[0];
  const nameOf = ({ topic, group }: { topic: string; group: string }): string => `${topic} ${group}`;
  const [report] = await store.current.report(cluster, { partitions: false });
  const current = new Map(report?.subscriptions.map((subscription) => [nameOf(subscription), subscription]));
  const incidents = await allPages((page) => store.losses.incidents({ cluster, ...range, ...page }));
  const losses = groupBy(
    incidents.filter(({ openedAt }) => openedAt >= range.from),
    nameOf,
  );

  const subscriptions: PastSubscription[] = [];
  for (const key of keys) {
    const { rule, labels } = termsFor({ rules, teams }, key);
    const track = new StatusTrack(rule, forecast);
    let lastAt = range.from;
    for await (const sample of store.history.subscriptionSamples(key, range, () => damaged.add(key))) {
      track.add(sample);
      lastAt = sample.at;
    }
    const today = current.get(nameOf(key));
    subscriptions.push({
      ...key,
      rule,
      labels,
      changes: track.changes,
      dormant: today?.dormant ?? false,
      losses: losses.get(nameOf(key)) ?? [],
      endedAt: !today || today.retired ? lastAt : null,
    });
  }
  return subscriptions;
}
