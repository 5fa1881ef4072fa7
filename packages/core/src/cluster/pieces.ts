import type { SubscriptionMemory } from '../reader/subscription-memory';
import type { TopicMemory } from '../topic/topic-memory';
import type { ClusterFacts, ClusterMemory } from './cluster-memory';

/** A part of a cluster's memory that is saved by itself. */
export type MemoryPiece = ClusterFacts | TopicMemory | SubscriptionMemory;

export function piecesOf({ facts, topics }: ClusterMemory): MemoryPiece[] {
  return [
    facts,
    ...[...topics.values()].flatMap(({ memory, subscriptions }) => [memory, ...subscriptions.values()]),
  ];
}

/** Compared item by item. */
export type Milestones = (string | number | boolean | null | undefined)[];

/**
 * What a restart must not forget, or it would misjudge or repeat something. A piece is saved with the poll in which
 * these change. The rest of it may be some polls stale, which is like having missed those polls.
 */
export function milestonesOf(piece: MemoryPiece, { facts }: ClusterMemory): Milestones {
  const milestones =
    'group' in piece ? ofSubscription(piece) : 'topic' in piece ? ofTopic(piece) : ofCluster(piece);
  // Every remembered timestamp has the clock's error taken off.
  milestones.push(facts.clockBehindMs);
  return milestones;
}

function ofSubscription(memory: SubscriptionMemory): Milestones {
  const milestones: Milestones = [
    memory.unproven,
    memory.purges,
    memory.commitsGoneAt,
    memory.standingStill,
    memory.lossCount,
    memory.openLoss?.updatedAt,
    memory.wait?.stalled === true,
    memory.pauses.at(-1)?.to,
    memory.outside?.source,
    memory.outside?.staleSince,
    memory.lastMemberAt !== null,
    memory.lastProgressAt !== null,
  ];
  for (const cursor of memory.cursors) {
    if (!cursor) continue;
    const { uncommitted, alarm, previous, progress } = cursor;
    const dipEndedAt = alarm.pastDips[0]?.endedAt;
    milestones.push(uncommitted?.counts, alarm.held, dipEndedAt, previous?.troubled, progress.rewoundAt);
  }
  return milestones;
}

function ofTopic({ config, unguarded, logs }: TopicMemory): Milestones {
  return [
    Object.values(config ?? {}).join(),
    unguarded?.told,
    ...logs.map((log) => log?.keptRecords ?? null),
  ];
}

function ofCluster({ clusterId, volumes, disproved }: ClusterFacts): Milestones {
  return [clusterId, volumes.length, ...disproved.map(({ offset }) => offset)];
}
