import { eventAt, type News, type Poll } from '../model/poll';
import type { Position } from '../model/snapshot';
import { isWaitingForCommit, newCursor } from './cursor';
import { hasNeverCommitted } from './subscription-memory';
import type { SubscriptionView } from './subscription-view';
import { followUncommitted } from './uncommitted';

const COMMITS_GONE = 'The commits expired or were deleted. The last known ones are kept.';

/** Takes this poll's positions and members into the subscription's memory. */
export function followPositions(view: SubscriptionView, positions: readonly Position[], poll: Poll): News[] {
  const { memory, reader, membership } = view;
  const { now } = poll;
  if (reader?.members?.length) memory.lastGroupMemberAt = now;
  if (membership?.count) memory.lastMemberAt = now;

  const news: News[] = [];
  const areGone = positions.length === 0 && !hasNeverCommitted(memory);
  if (areGone && memory.commitsGoneAt === null) news.push(eventAt(now, 'commits-gone', memory, COMMITS_GONE));
  memory.commitsGoneAt = areGone ? (memory.commitsGoneAt ?? now) : null;

  let rewoundBy = 0n;
  for (const position of positions) {
    const movedBy = moveCursor(view, position, now);
    if (movedBy < 0n) rewoundBy -= movedBy;
  }
  if (rewoundBy > 0n) {
    const message = `The commits moved back by ${rewoundBy.toLocaleString('en-US')} offsets.`;
    news.push(eventAt(now, 'commit-rewound', memory, message));
  }
  followUncommitted(view, poll);
  return news;
}

/** Gives how far it moved. */
function moveCursor(
  { memory, topic, reader, membership }: SubscriptionView,
  { partition, offset }: Position,
  now: number,
): bigint {
  if (partition >= topic.partitions.length) return 0n;
  while (memory.cursors.length <= partition) memory.cursors.push(null);
  const known = memory.cursors[partition];
  const cursor = known && !isWaitingForCommit(known) ? known : newCursor(offset, now);
  memory.cursors[partition] = cursor;
  if (membership?.owners.has(partition)) cursor.ownedAt = now;

  const movedBy = offset - cursor.commit;
  const pushedUp =
    reader?.traits.movedByBroker && movedBy > 0n && offset === topic.partitions[partition]?.start;
  if (known?.uncommitted || (movedBy !== 0n && !pushedUp)) {
    cursor.movedAt = now;
    memory.lastProgressAt = now;
  }
  cursor.uncommitted = null;
  if (movedBy === 0n) return 0n;
  cursor.commit = offset;
  cursor.markersEnd = null;
  cursor.overtakenAt = null;
  return movedBy;
}
