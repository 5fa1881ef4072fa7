import {
  presentAlert,
  presentLastCommits,
  presentRemedy,
  presentRetirement,
  presentSegmentMaps,
  presentSilence,
  presentSubscription,
  presentSubscriptionPartition,
  presentTopic,
  toInstant,
} from '@tideline/api';
import { compareByTimeLeft, matches, remedyFor, summarizeSubscription, whyNoHold } from '@tideline/core';
import { allPages, isStale } from '@tideline/store';
import { ApiError } from '../http/errors';
import { clusterHealth, subscriptionAsOf } from '../reads/freshness';
import { findGroup, findSubscription } from '../reads/lookup';
import { pageEnd, pageOf } from '../reads/paging';
import type { Answer, CallOf } from './handler';

const MAPS_SENT = 3;

export async function getSubscription({
  store,
  config,
  query,
  now,
}: CallOf<'getSubscription'>): Answer<'getSubscription'> {
  const key = { cluster: query.cluster, group: query.group, topic: query.topic };
  const [polled, alerts, silences, retirements] = await Promise.all([
    findSubscription(store, key),
    allPages((page) => store.alerts.list({ ...key, state: 'open', ...page })),
    allPages((page) => store.alerts.silences({ ended: false, now, ...page })),
    store.alerts.retirements(),
  ]);
  const cluster = clusterHealth(polled.cluster, now);
  const subscription = subscriptionAsOf(polled.subscription, polled.cluster, now);
  const partitions = subscription.partitions.toSorted(compareByTimeLeft);
  const mapped = partitions
    .filter(({ segmentMap }) => segmentMap !== null)
    .filter(({ partition }, rank) => rank < MAPS_SENT || partition === query.partition);
  const { timeToLossMs } = polled.subscription;
  const summary = [summarizeSubscription(polled), polled.topic.hold?.sentence ?? []].flat().join(' ');
  // The agent's config can differ from this server's, and the page should offer what the alert did.
  const alerted = alerts.find(({ remedy }) => remedy !== null)?.remedy?.buysMs;
  const subject = { ...key, labels: subscription.labels };
  // One that came back after its retirement is no longer retired, and one retired since the poll is not yet.
  const retirement = retirements.find(
    ({ match, createdAt }) =>
      matches(match, subject) && (subscription.retired || createdAt > polled.cluster.sampledAt),
  );
  return {
    cluster,
    summary: isStale(polled.cluster, now) ? `${cluster.error} At that time: ${summary}` : summary,
    subscription: presentSubscription(key.cluster, subscription, config.teams),
    topic: presentTopic(key.cluster, polled.topic, polled.topic.partitions.length, config.teams),
    partitions: partitions.map(presentSubscriptionPartition),
    segmentMaps: presentSegmentMaps(mapped),
    lossAtPaceAt: toInstant(timeToLossMs === null ? null : polled.cluster.sampledAt + timeToLossMs),
    remedy: presentRemedy(remedyFor(polled, query.buys ?? alerted ?? config.forecast.remedyBuysMs)),
    mayHold: whyNoHold(polled.cluster, polled.topic) === null,
    alerts: alerts.map((alert) => presentAlert(alert, config.teams)),
    silences: silences.filter(({ match }) => matches(match, subject)).map((one) => presentSilence(one, now)),
    retirementId: retirement?.id ?? null,
    retirement: retirement ? presentRetirement(retirement) : null,
  };
}

export async function listSubscriptionPartitions({
  store,
  query,
  now,
}: CallOf<'listSubscriptionPartitions'>): Answer<'listSubscriptionPartitions'> {
  const { subscription, cluster } = await findSubscription(store, query);
  const partitions = subscriptionAsOf(subscription, cluster, now).partitions.toSorted(compareByTimeLeft);
  return {
    partitions: pageOf(partitions, query).map(presentSubscriptionPartition),
    ...pageEnd(query, partitions.length),
  };
}

export async function getCommits({ store, query }: CallOf<'getCommits'>): Answer<'getCommits'> {
  const text = presentLastCommits((await findGroup(store, query)).subscriptions);
  if (text === '') throw new ApiError('not-found', 'the latest poll holds no commit of this group');
  return text;
}

export async function getGroup({ store, config, query, now }: CallOf<'getGroup'>): Answer<'getGroup'> {
  const [{ cluster, group }, alerts] = await Promise.all([
    findGroup(store, query),
    allPages((page) => store.alerts.list({ ...query, state: 'open', ...page })),
  ]);
  return {
    cluster: clusterHealth(cluster, now),
    group,
    alerts: alerts.map((alert) => presentAlert(alert, config.teams)),
  };
}
