import { VolumeLoads } from '../disk/assess-volumes';
import type { TopicAssessment } from '../model/assessment';
import type { SubscriptionAssessment } from '../model/subscription';
import type { PartitionProbes } from '../probing/partition-probes';
import type { SubscriptionView } from '../subscription/subscription-view';
import { observeSizeLimit } from '../topic/observed-limit';
import { TopicView } from '../topic/topic-view';
import type { ClusterMemory } from './cluster-memory';
import { followGroups, observeReaders } from './follow-groups';
import { followTopics } from './follow-topics';
import { followVolumes } from './follow-volumes';
import type { Poll } from './poll';
import { findUnguarded, noticeUnguarded } from './unguarded';

export interface AssessedTopic {
  topic: TopicAssessment;
  subscriptions: SubscriptionAssessment[];
}

export interface ObservedTopic {
  view: TopicView;
  readers: SubscriptionView[];
  assessed: AssessedTopic | null;
}

export interface ObservedCluster {
  poll: Poll;
  topics: ObservedTopic[];
  /** Of every readable partition, each with its first probe planned. */
  partitions: PartitionProbes[];
  /** Each topic is added as it is assessed. */
  volumes: VolumeLoads;
  allGroupsKnown: boolean;
}

/**
 * Takes a snapshot into the memory. All steps for one topic come together, because fetching a large cluster's memory
 * into the processor's cache costs more than any of them.
 */
export function observeCluster(cluster: ClusterMemory, poll: Poll): ObservedCluster {
  const current = followTopics(cluster, poll);
  const groups = followGroups(cluster, current, poll);
  const partitions: PartitionProbes[] = [];
  const topics: ObservedTopic[] = [];
  for (const { tracked, snapshot } of current.values()) {
    const view = new TopicView(tracked.memory, snapshot, poll, cluster.deletions);
    const readers = observeReaders(tracked, view, groups, poll);
    observeSizeLimit(view, readers, poll);
    for (const probes of view.probes) {
      if (!probes) continue;
      probes.planFirst();
      partitions.push(probes);
    }
    topics.push({ view, readers, assessed: null });
  }
  cluster.unguarded = findUnguarded(cluster, poll);
  for (const { view } of topics) noticeUnguarded(view, cluster.unguarded.get(view.memory.topic), poll);
  const volumes = new VolumeLoads(followVolumes(cluster, poll), poll.policy.forecast.peakSpanMs);
  return { poll, topics, partitions, volumes, allGroupsKnown: knowsAllGroups(poll) };
}

function knowsAllGroups({ snapshot, policy }: Poll): boolean {
  return (
    snapshot.groupListComplete &&
    policy.cluster.groups.include.length === 0 &&
    snapshot.groups.every((group) => group.commits)
  );
}
