import {
  type ApiEpisodeRecord,
  type ApiPostmortem,
  type ApiTimelineEntry,
  presentAlert,
  presentCommits,
  presentDelivery,
  presentLossIncident,
  presentSilence,
  presentTimelineEntry,
  presentWholeLossIncident,
  toInstant,
} from '@tideline/api';
import {
  type Acknowledgement,
  type Alert,
  DAY,
  type Delivery,
  describeAcknowledgement,
  HOUR,
  type LossIncident,
  NO_TEAMS,
  type TimelineEntry,
} from '@tideline/core';
import type { SubscriptionKey, TimeRange } from '@tideline/store';
import type { Context } from '../context';
import { MAX_MARKS, readSubscriptionSeries } from './series';

/** What led to an episode, such as a stop or a lower retention, comes before it. */
const LEAD_UP_MS = DAY;

/** An alert or a loss, with all that is stored around it. */
export interface Episode {
  /** Null for an alert on a volume or a whole cluster. */
  subscription: SubscriptionKey | null;
  span: TimeRange;
  record: ApiEpisodeRecord;
}

function entry(at: number, type: ApiTimelineEntry['type'], message: string): ApiTimelineEntry {
  return { at: toInstant(at), type, message, severity: null, commits: null };
}

function deliveryEntry({
  channel,
  reason,
  state,
  attempts,
  error,
  lastAttemptAt,
  createdAt,
}: Delivery): ApiTimelineEntry {
  const outcome = {
    delivered: 'was delivered to',
    pending: 'is waiting for',
    failed: 'could not be delivered to',
    dropped: 'was dropped for',
  }[state];
  const tries = attempts > 1 ? ` after ${attempts} attempts` : '';
  const cause = error !== null && state !== 'delivered' ? `: ${error}` : '.';
  return entry(
    lastAttemptAt ?? createdAt,
    'delivery',
    `The ${reason} message ${outcome} ${channel}${tries}${cause}`,
  );
}

function lossEntries(loss: LossIncident, alerts: Alert[]): ApiTimelineEntry[] {
  const entries =
    loss.closedAt === null ? [] : [entry(loss.closedAt, 'loss-closed', 'The loss incident closed.')];
  // An alert's own timeline has its losses.
  if (alerts.some(({ losses }) => losses.some(({ id }) => id === loss.id))) return entries;
  const when = loss.atFirstSight ? 'before Tideline first saw the subscription' : 'from here on';
  const message = `Unread offsets were deleted ${when}: ${presentLossIncident(loss, NO_TEAMS).lost} in all.`;
  const commits = presentCommits(loss.commitsBefore);
  return [{ ...entry(loss.openedAt, 'lost', message), severity: 'lost', commits }, ...entries];
}

/** The agent writes down the first person's, at its next poll. These are the others, and any that it has not seen yet. */
function acknowledgementEntries(given: Acknowledgement[], written: TimelineEntry[]): ApiTimelineEntry[] {
  const unmatched = written.filter(({ type }) => type === 'acknowledged');
  return given.flatMap((one) => {
    const text = describeAcknowledgement(one);
    const index = unmatched.findIndex(({ alertId, message }) => alertId === one.alertId && message === text);
    if (index < 0) return entry(one.at, 'acknowledged', text);
    unmatched.splice(index, 1);
    return [];
  });
}

function uniqueById<Item extends { id: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

function subscriptionOf(subject: Alert | LossIncident | undefined): SubscriptionKey | null {
  if (!subject || subject.group === null || subject.topic === null) return null;
  return { cluster: subject.cluster, group: subject.group, topic: subject.topic };
}

function spanOf(alerts: Alert[], losses: LossIncident[], now: number): TimeRange {
  const times = [
    ...alerts.flatMap((alert) => [alert.activeAt, alert.resolvedAt ?? now]),
    ...losses.flatMap((loss) => [loss.openedAt, loss.closedAt ?? loss.updatedAt]),
  ];
  return { from: Math.min(...times), to: Math.max(...times) };
}

/** Puts together all that is stored about some alerts and losses of one subject. */
export async function readEpisode(
  { store, config, now }: Context,
  alerts: Alert[],
  losses: LossIncident[],
): Promise<Episode> {
  const subscription = subscriptionOf(alerts[0] ?? losses[0]);
  const span = spanOf(alerts, losses, now);
  const records = (await Promise.all(alerts.map(({ id }) => store.alerts.get(id)))).filter(
    (one) => one !== null,
  );
  const ownEntries = records.flatMap(({ timeline }) => timeline);
  const deliveries = uniqueById(records.flatMap((one) => one.deliveries));
  const acknowledgements = await Promise.all(alerts.map(({ id }) => store.alerts.acknowledgementsOf(id)));
  const query = { from: span.from - LEAD_UP_MS, to: span.to, limit: MAX_MARKS };
  const events = subscription ? (await store.history.events({ ...subscription, ...query })).items : [];
  const timeline = [
    ...events
      .filter((event) => !ownEntries.some(({ type, at }) => type === 'cluster-event' && at === event.at))
      .map((event) => entry(event.at, 'cluster-event', event.message))
      .reverse(),
    ...ownEntries.map(presentTimelineEntry),
    ...acknowledgementEntries(acknowledgements.flat(), ownEntries),
    ...losses.flatMap((loss) => lossEntries(loss, alerts)),
    ...deliveries.map(deliveryEntry),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const record = {
    alerts: alerts.map((alert) => presentAlert(alert, config.teams)),
    losses: losses.map((loss) => presentWholeLossIncident(loss, config.teams)),
    timeline,
    silences: uniqueById(records.flatMap((one) => one.silences)).map((silence) =>
      presentSilence(silence, now),
    ),
    deliveries: deliveries.map(presentDelivery),
  };
  return { subscription, span, record };
}

export async function postmortemOf(
  { store, now }: Context,
  { subscription, span, record }: Episode,
): Promise<ApiPostmortem> {
  const marginMs = Math.max(HOUR, span.to - span.from);
  const range = { from: span.from - marginMs, to: Math.min(now, span.to + marginMs), maxPoints: 1000 };
  return {
    format: 'tideline-postmortem',
    version: 1,
    exportedAt: toInstant(now),
    ...record,
    history: subscription && (await readSubscriptionSeries(store, subscription, range)),
  };
}
