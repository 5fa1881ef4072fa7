import type { SeenDeletion } from '../log/retention-checks';
import type { VolumeSnapshot } from '../model/snapshot';
import type { Roster } from '../reader/roster';
import type { SubscriptionMemory } from '../reader/subscription-memory';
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
  disproved: DisprovedPosition[];
}

/** An outside reader's position that is known to be wrong, and must not come true as the log grows past it. */
export interface DisprovedPosition {
  reader: string;
  topic: string;
  partition: number;
  /** In decimal. */
  offset: string;
  /** The end that it lay beyond, in decimal. Null where it belongs to an earlier topic of that name. */
  end: string | null;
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
  /** Relearnt after a restart, like all that follows. */
  deletions: Map<number, SeenDeletion>;
  readerTypes: Map<string, string>;
  /** By reader. */
  rosters: Map<string, Roster>;
  /** Null unless the last poll could list every group. */
  sight: Sight | null;
  unguarded: Unguarded;
  /** No poll has succeeded since Tideline started. */
  cold: boolean;
}

export function emptyClusterMemory(): ClusterMemory {
  return {
    facts: { clusterId: null, commitRetentionMs: null, clockBehindMs: 0, volumes: [], disproved: [] },
    topics: new Map(),
    deletions: new Map(),
    readerTypes: new Map(),
    rosters: new Map(),
    sight: null,
    unguarded: new Map(),
    cold: true,
  };
}

/** Those that had positions when last read. */
export function knownGroups({ topics }: ClusterMemory): string[] {
  const subscriptions = [...topics.values()].flatMap((topic) => [...topic.subscriptions.values()]);
  return [
    ...new Set(
      subscriptions.filter((one) => one.commitsGoneAt === null && !one.outside).map(({ group }) => group),
    ),
  ];
}

/** Idle readers that a page has named do not page again. */
export function noteNamedReaders(
  { topics }: ClusterMemory,
  named: readonly { group: string; topic: string }[],
): void {
  for (const { group, topic } of named) {
    const memory = topics.get(topic)?.subscriptions.get(group);
    if (memory?.unproven === 'idle') memory.unproven = 'named';
  }
}
