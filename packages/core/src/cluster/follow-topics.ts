import { positionOf } from '../log/partition-log';
import { eventAt, isRecent, type News, type Poll } from '../model/poll';
import type { TopicSnapshot } from '../model/snapshot';
import { markerToleranceOf } from '../reader/assess-partition';
import { lossWithTopic } from '../reader/losses/detect';
import { closeIncident, fileLosses } from '../reader/losses/incident';
import { isRetired, type SubscriptionMemory, standingOf } from '../reader/subscription-memory';
import { passesFilter } from '../text/pattern';
import type { TopicMemory } from '../topic/topic-memory';
import type { ClusterMemory, TrackedTopic } from './cluster-memory';

const UNLISTED = 'The broker no longer lists this topic, but has not said that it was deleted.';

export interface CurrentTopic {
  tracked: TrackedTopic;
  snapshot: TopicSnapshot;
}

/** Matches the snapshot's topics with the remembered ones, and gives those that are still current, by name. */
export function followTopics(
  cluster: ClusterMemory,
  poll: Poll,
): { current: Map<string, CurrentTopic>; news: News[] } {
  const { snapshot, policy, now } = poll;
  const news: News[] = [];
  for (const name of snapshot.deletedTopics) {
    const tracked = cluster.topics.get(name);
    if (!tracked) continue;
    news.push(eventAt(now, 'topic-deleted', tracked.memory, 'The topic was deleted.'));
    news.push(...endTopic(cluster, tracked, poll));
  }

  const listed = new Map(snapshot.topics.map((topic) => [topic.name, topic]));
  for (const topic of snapshot.topics) {
    const tracked = cluster.topics.get(topic.name);
    if (tracked && wasRecreated(tracked.memory, topic)) {
      news.push(eventAt(now, 'topic-recreated', tracked.memory, 'The topic was deleted and created again.'));
      news.push(...endTopic(cluster, tracked, poll));
    }
    const memory = cluster.topics.get(topic.name)?.memory ?? trackTopic(cluster, topic, poll);
    if (topic.partitions.length > 0) memory.listedAt = now;
  }

  const current = new Map<string, CurrentTopic>();
  for (const [name, tracked] of cluster.topics) {
    const { memory } = tracked;
    const forgotten = !snapshot.error && now - memory.listedAt > policy.forecast.forgetAfterMs;
    if (forgotten || !passesFilter(policy.cluster.topics, name)) {
      for (const subscription of tracked.subscriptions.values())
        news.push(...endSubscription(subscription, poll));
      cluster.topics.delete(name);
      continue;
    }
    const topic = listed.get(name) ?? unreadTopic(memory, snapshot.error ?? UNLISTED);
    current.set(name, { tracked, snapshot: topic });
  }
  return { current, news };
}

/** Closes the open loss of a subscription that leaves the current state. */
export function endSubscription(subscription: SubscriptionMemory, poll: Poll): News[] {
  const closed = closeIncident(subscription, poll.now);
  const lastKnown = { standing: standingOf(subscription), retired: isRetired(subscription, poll.policy) };
  return closed ? [{ loss: { ...closed, lastKnown } }] : [];
}

function trackTopic(cluster: ClusterMemory, topic: TopicSnapshot, poll: Poll): TopicMemory {
  const memory: TopicMemory = {
    topic: topic.name,
    topicId: topic.id ?? `seen-${poll.now}`,
    idFromBroker: topic.id !== null,
    internal: topic.internal,
    listedAt: poll.now,
    config: null,
    raises: {},
    reverted: null,
    unguarded: null,
    logs: [],
  };
  cluster.topics.set(topic.name, { memory, subscriptions: new Map() });
  return memory;
}

function endTopic(cluster: ClusterMemory, { memory, subscriptions }: TrackedTopic, poll: Poll): News[] {
  const { now, policy } = poll;
  cluster.topics.delete(memory.topic);
  return [...subscriptions.values()].flatMap((subscription) => {
    const unread = subscription.cursors.flatMap((cursor, partition) => {
      if (!cursor?.previous) return [];
      const isFirsthand = subscription.commitsGoneAt === null && !subscription.outside?.reportsItself;
      const seenLately = isFirsthand && isRecent(cursor.previous.at, poll);
      return lossWithTopic(partition, cursor, {
        at: now,
        log: memory.logs[partition] ?? null,
        markerTolerance: markerToleranceOf(poll),
        seenLately,
      });
    });
    fileLosses(subscription, unread, { cluster: policy.cluster.name, now });
    return endSubscription(subscription, poll);
  });
}

/** Without topic ids, only every end falling back tells a new topic from the old. */
export function wasRecreated(memory: TopicMemory, topic: TopicSnapshot): boolean {
  if (memory.idFromBroker && topic.id !== null) return topic.id !== memory.topicId;
  const written = topic.partitions.flatMap(({ partition, end }) => {
    const log = memory.logs[partition];
    return log && end !== null && log.origin + log.end > 0 ? [positionOf(log, end) < log.end] : [];
  });
  return written.length > 0 && written.every(Boolean);
}

function unreadTopic({ topic, internal }: TopicMemory, error: string): TopicSnapshot {
  return { name: topic, id: null, internal, error, config: null, configError: null, partitions: [] };
}
