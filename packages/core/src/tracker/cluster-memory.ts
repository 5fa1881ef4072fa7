import type { SeenDeletion } from '../forecast/retention-checks';
import type { GroupType, VolumeSnapshot } from '../model/snapshot';
import type { SubscriptionMemory } from '../subscription/subscription-memory';
import type { TopicMemory } from '../topic/topic-memory';
import type { Sight } from './sight';
import type { Unguarded } from './unguarded';

/** What identifies the cluster, and what stands in for the parts of it that do not answer. */
export interface ClusterFacts {
  clusterId: string | null;
  commitRetentionMs: number | null;
  /** How far the agent's clock is behind the records'. Remembered timestamps have it taken off. */
  clockBehindMs: number;
  volumes: Pick<VolumeSnapshot, 'broker' | 'path'>[];
}

export interface TrackedTopic {
  memory: TopicMemory;
  /** By group. */
  subscriptions: Map<string, SubscriptionMemory>;
}

/** All that the forecast has learnt about one cluster. */
export interface ClusterMemory {
  facts: ClusterFacts;
  /** By name. */
  topics: Map<string, TrackedTopic>;
  /** Relearnt after a restart, like `groupTypes`. */
  deletions: Map<number, SeenDeletion>;
  groupTypes: Map<string, GroupType>;
  /** Null unless the last poll could list every group. */
  sight: Sight | null;
  unguarded: Unguarded;
}

export function emptyClusterMemory(): ClusterMemory {
  return {
    facts: { clusterId: null, commitRetentionMs: null, clockBehindMs: 0, volumes: [] },
    topics: new Map(),
    deletions: new Map(),
    groupTypes: new Map(),
    sight: null,
    unguarded: new Map(),
  };
}
