import type { PastLag, RetentionProposal, RetentionQuestion, StopQuestion } from '@tideline/core';
import { DAY, HOUR, WEEK } from '@tideline/core';
import { orNull } from '../codec/frame';
import type { Sql } from '../database/database';
import { keyOf } from '../series/keys';
import { SUBSCRIPTION_METRICS } from '../series/metrics';
import { rollupColumn } from '../series/rollup';
import type { SubscriptionKey, TimeRange } from '../types/common';
import type { GroupDetail, TopicDetail } from '../types/current';
import { readTraffic } from './evidence';
import { totalReadings } from './readings';
import type { Resolution } from './series-history';
import { readSeriesHistory } from './series-history';
import { assertPolled } from './staleness';

/** Long enough for a quarterly job to count. */
export const LOOK_BACK_MS = 92 * DAY;
/** Every poll of this span is read too, for a batch that runs more often than hourly history can show. */
const DETAIL_MS = 8 * HOUR;

const NAMES = ['lag', 'lagAgeMs', 'partitionUnreadBytes', 'unreadBytes', 'committed'];
const METRICS = NAMES.flatMap((name) => SUBSCRIPTION_METRICS.filter((metric) => metric.name === name));

async function readPastLags(
  sql: Sql,
  key: SubscriptionKey,
  range: TimeRange,
  resolution: Resolution,
): Promise<PastLag[]> {
  const rollupColumns = METRICS.map((metric) => rollupColumn(metric, metric.worst));
  const request = {
    ...range,
    kind: 'subscription',
    key: keyOf.subscription(key),
    resolution,
    part: 'totals',
  } as const;
  const history = await readSeriesHistory(sql, { ...request, rollupColumns });
  return totalReadings(history, METRICS, rollupColumns, range).flatMap(({ firstAt, lastAt, values }) => {
    const [lag = null, lagAgeMs = null, inPartition, inAll = null, committed = null] = values.map(orNull);
    // History from 0.1.0 has only the total, which no partition can have passed.
    return lag === null
      ? []
      : { from: firstAt, to: lastAt, lag, lagAgeMs, unreadBytes: inPartition ?? inAll, committed };
  });
}

/** Adds to a group's present state the history that `whatIfStopped` needs. */
export async function stopQuestion(
  sql: Sql,
  { cluster, subscriptions }: Pick<GroupDetail, 'cluster' | 'subscriptions'>,
  stop: Pick<StopQuestion, 'now' | 'from' | 'to' | 'readSpeed'>,
): Promise<StopQuestion> {
  const { now } = stop;
  assertPolled(cluster, now, 'A what-if');
  const subjects = subscriptions.map(async ({ topic, subscription }) => {
    const key = { cluster: cluster.cluster, topic: topic.topic, group: subscription.group };
    const detail = await readPastLags(sql, key, { from: now - DETAIL_MS, to: now }, 'poll');
    const hourly = await readPastLags(sql, key, { from: now - 3 * WEEK, to: now }, 'hour');
    const past = [...hourly.filter(({ to }) => to < (detail[0]?.to ?? Infinity)), ...detail];
    return {
      topic,
      subscription,
      past,
      traffic: await readTraffic(sql, key, { from: now - 2 * WEEK, to: now }),
    };
  });
  return { ...stop, cluster, subscriptions: await Promise.all(subjects) };
}

/** The same for a topic and `whatIfRetention`. */
export async function retentionQuestion(
  sql: Sql,
  { cluster, topic, subscriptions }: TopicDetail,
  proposal: RetentionProposal & Pick<RetentionQuestion, 'rules' | 'teams'>,
  now: number,
): Promise<RetentionQuestion> {
  assertPolled(cluster, now, 'A what-if');
  const readers: RetentionQuestion['readers'] = [];
  for (const subscription of subscriptions) {
    const key = { cluster: cluster.cluster, topic: topic.topic, group: subscription.group };
    readers.push({
      subscription,
      past: await readPastLags(sql, key, { from: now - LOOK_BACK_MS, to: now }, 'day'),
    });
  }
  return { ...proposal, cluster, topic, readers };
}
