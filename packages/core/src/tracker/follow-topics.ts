import { positionOf } from '../log/partition-log';
import { lossWithTopic } from '../losses/detect';
import { closeIncident, fileLosses } from '../losses/incident';
import type { TopicSnapshot } from '../model/snapshot';
import { markerToleranceOf } from '../subscription/assess-partition';
import { isRetired, type SubscriptionMemory, standingOf } from '../subscription/subscription-memory';
import { passesFilter } from '../text/pattern';
import type { TopicMemory } from '../topic/topic-memory';
import type { ClusterMemory, TrackedTopic } from './cluster-memory';
import { isRecent, type Poll, reportEvent } from './poll';

const UNLISTED = 'The broker no longer lists this topic, but has not said that it was deleted.';

export interface CurrentTopic {
  tracked: TrackedTopic;
  snapshot: TopicSnapshot;
}

/** Matches the snapshot's topics with the remembered ones, and gives those that are still current, by name. */
export function followTopics(cluster: ClusterMemory, poll: Poll): Map<string, CurrentTopic> {
  const { snapshot, policy, now } = poll;
  for (const name of snapshot.deletedTopics) {
    const tracked = cluster.topics.get(name);
    if (!tracked) continue;
    reportEvent(poll, 'topic-deleted', tracked.memory, 'The topic was deleted.');
    endTopic(cluster, tracked, poll);
  }

  const listed = new Map(snapshot.topics.map((topic) => [topic.name, topic]));
  for (const topic of snapshot.topics) {
    const tracked = cluster.topics.get(topic.name);
    if (tracked && wasRecreated(tracked.memory, topic)) {
      reportEvent(poll, 'topic-recreated', tracked.memory, 'The topic was deleted and created again.');
      endTopic(cluster, tracked, poll);
    }
    const memory = cluster.topics.get(topic.name)?.memory ?? trackTopic(cluster, topic, poll);
    if (topic.partitions.length > 0) memory.listedAt = now;
  }

  const current = new Map<string, CurrentTopic>();
  for (const [name, tracked] of cluster.topics) {
    const { memory } = tracked;
    const forgotten = !snapshot.error && now - memory.listedAt > policy.forecast.forgetAfterMs;
    if (forgotten || !passesFilter(policy.cluster.topics, name)) {
      for (const subscription of tracked.subscriptions.values()) endSubscription(subscription, poll);
      cluster.topics.delete(name);
      continue;
    }
    const topic = listed.get(name) ?? unreadTopic(memory, snapshot.error ?? UNLISTED);
    current.set(name, { tracked, snapshot: topic });
  }
  return current;
}

/** Closes the open loss of a subscription that leaves the current state. */
export function endSubscription(subscription: SubscriptionMemory, poll: Poll): void {
  const closed = closeIncident(subscription, poll.now);
  const lastKnown = { standing: standingOf(subscription), retired: isRetired(subscription, poll.policy) };
  if (closed) poll.losses.push({ ...closed, lastKnown });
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
  poll.markUrgent(memory);
  return memory;
}

function endTopic(cluster: ClusterMemory, { memory, subscriptions }: TrackedTopic, poll: Poll): void {
  const { now, policy } = poll;
  for (const subscription of subscriptions.values()) {
    const unread = subscription.cursors.flatMap((cursor, partition) => {
      if (!cursor?.previous) return [];
      const seenLately = subscription.commitsGoneAt === null && isRecent(cursor.previous.at, poll);
      return lossWithTopic(partition, cursor, {
        at: now,
        markerTolerance: markerToleranceOf(poll),
        seenLately,
      });
    });
    fileLosses(subscription, unread, { cluster: policy.cluster.name, now });
    endSubscription(subscription, poll);
  }
  cluster.topics.delete(memory.topic);
}

/** Without topic ids, only every end falling back tells a new topic from the old. */
function wasRecreated(memory: TopicMemory, topic: TopicSnapshot): boolean {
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
