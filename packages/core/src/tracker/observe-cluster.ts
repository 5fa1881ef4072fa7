import type { PartitionProbes } from '../probing/partition-probes';
import type { SubscriptionView } from '../subscription/subscription-view';
import { TopicView } from '../topic/topic-view';
import type { ClusterMemory } from './cluster-memory';
import { followGroups, observeReaders } from './follow-groups';
import { followTopics } from './follow-topics';
import type { Poll } from './poll';

export interface ObservedCluster {
  poll: Poll;
  topics: { view: TopicView; readers: SubscriptionView[] }[];
  /** Of every readable partition, each with its first probe planned. */
  partitions: PartitionProbes[];
}

/**
 * Takes a snapshot into the memory. All steps for one topic come together, because fetching a large cluster's memory
 * into the processor's cache costs more than any of them.
 */
export function observeCluster(cluster: ClusterMemory, poll: Poll): ObservedCluster {
  const current = followTopics(cluster, poll);
  const groups = followGroups(cluster, current, poll);
  const partitions: PartitionProbes[] = [];
  const topics: ObservedCluster['topics'] = [];
  for (const { tracked, snapshot } of current.values()) {
    const view = new TopicView(tracked.memory, snapshot, poll, cluster.deletions);
    const readers = observeReaders(tracked, view, groups, poll);
    for (const probes of view.probes) {
      if (!probes) continue;
      probes.planFirst();
      partitions.push(probes);
    }
    topics.push({ view, readers });
  }
  return { poll, topics, partitions };
}
