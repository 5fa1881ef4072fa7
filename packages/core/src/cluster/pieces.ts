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

/**
 * What a restart must not forget, or it would misjudge or repeat something. A piece is saved with the poll in which
 * this text changes. The rest of it may be some polls stale, which is like having missed those polls.
 */
export function milestonesOf(piece: MemoryPiece, { facts }: ClusterMemory): string {
  // Every remembered timestamp has the clock's error taken off.
  return [facts.clockBehindMs, ...ownMilestones(piece)].join();
}

function ownMilestones(piece: MemoryPiece): unknown[] {
  if ('group' in piece) {
    const { unproven, purges, commitsGoneAt, standingStill, lossCount, openLoss, cursors } = piece;
    const seenAlive = [piece.lastMemberAt !== null, piece.lastProgressAt !== null];
    const ofCursors = cursors.map(
      (cursor) =>
        cursor &&
        `${cursor.uncommitted?.counts} ${cursor.alarm.held} ${cursor.alarm.pastDips[0]?.endedAt} ${cursor.previous?.troubled} ${cursor.progress.rewoundAt}`,
    );
    return [
      unproven,
      purges,
      commitsGoneAt,
      standingStill,
      lossCount,
      openLoss?.updatedAt,
      piece.wait?.stalled === true,
      piece.pauses.at(-1)?.to,
      piece.outside?.source,
      piece.outside?.staleSince,
      seenAlive,
      ofCursors,
    ];
  }
  if (!('topic' in piece))
    return [piece.clusterId, piece.volumes.length, piece.disproved.map(({ offset }) => offset)];
  return [
    Object.values(piece.config ?? {}),
    piece.unguarded?.told,
    piece.logs.map((log) => log?.keptRecords ?? '-'),
  ];
}
