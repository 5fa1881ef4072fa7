import { LIMITS, presentRetentionAnswer, presentStopAnswer } from '@tideline/api';
import * as core from '@tideline/core';
import type { ClusterState } from '@tideline/store';
import { ApiError } from '../http/errors';
import { clusterHealth } from '../reads/freshness';
import { findGroup, findTopic } from '../reads/lookup';
import { checkedRange } from '../reads/range';
import type { Answer, CallOf } from './handler';

/** People act on these answers, so none is given from old figures. */
function assertPolled(cluster: ClusterState, now: number): void {
  const { freshness, error } = clusterHealth(cluster, now);
  if (freshness === 'stale') throw new ApiError('conflict', `${error} A what-if needs a recent poll.`);
}

export async function whatIfStopped({ store, query, now }: CallOf<'whatIfStopped'>): Answer<'whatIfStopped'> {
  const stop = checkedRange(query, LIMITS.planMs);
  if (stop.to <= now) throw new ApiError('bad-request', 'to: the stop must end in the future');
  const { cluster, subscriptions } = await findGroup(store, query);
  assertPolled(cluster, now);
  const lastTwoWeeks = { from: now - 2 * core.WEEK, to: now };
  const withTraffic = await Promise.all(
    subscriptions.map(async ({ topic, subscription }) => ({
      topic,
      subscription,
      traffic: await store.history.traffic({ cluster: query.cluster, topic: topic.topic }, lastTwoWeeks),
    })),
  );
  const question = { cluster, subscriptions: withTraffic, ...stop, readSpeed: query.readSpeed ?? null };
  return presentStopAnswer(query, core.whatIfStopped(question));
}

export async function whatIfRetention({
  config,
  store,
  query,
  now,
}: CallOf<'whatIfRetention'>): Answer<'whatIfRetention'> {
  const detail = await findTopic(store, query);
  assertPolled(detail.cluster, now);
  const question = {
    ...detail,
    rules: config.rules,
    retentionMs: query.retentionMs ?? null,
    retentionBytes: query.retentionBytes ?? null,
  };
  return presentRetentionAnswer(question, core.whatIfRetention(question));
}
