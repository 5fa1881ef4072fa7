import { positionOf } from '../log/partition-log';
import type { PartitionView } from '../log/partition-view';
import { mostKnown } from '../math/aggregate';
import type { Poll } from '../model/poll';
import type { PartitionSnapshot } from '../model/snapshot';
import type { SubscriptionPartitionAssessment } from '../model/subscription';
import { type Cursor, newCursor, type Uncommitted } from './cursor';
import { commitIntervalMs, stallWaitMs } from './pace';
import type { SubscriptionMemory } from './subscription-memory';
import type { SubscriptionView } from './subscription-view';

/** Gives each partition without a commit a cursor, and decides from when its records count as owed. */
export function followUncommitted(view: SubscriptionView, poll: Poll): void {
  const { memory, topic } = view;
  for (let partition = 0; partition < topic.partitions.length; partition++) {
    let cursor = memory.cursors[partition];
    if (cursor && !cursor.uncommitted) continue;
    const { start = null, end = null } = topic.partitions[partition] ?? {};
    if (cursor === undefined) cursor = waitingCursor(0n, 0n, lastLookAt(view) ?? poll.now, poll);
    else if (cursor === null && start !== null && end !== null)
      cursor = waitingCursor(start, end, poll.now, poll);
    memory.cursors[partition] = cursor;
    if (cursor?.uncommitted?.counts === false)
      followArrivals(view, partition, cursor, cursor.uncommitted, poll);
  }
}

/** For a reader that is known to be meant to read a topic, though it has no commit there. */
export function oweFromStart(
  memory: SubscriptionMemory,
  partitions: readonly PartitionSnapshot[],
  { now }: Poll,
): void {
  for (const { partition, start } of partitions) {
    if (start !== null)
      memory.cursors[partition] = {
        ...newCursor(start, now),
        uncommitted: { arrivalsFrom: start, quietAt: now, counts: true },
      };
  }
}

function waitingCursor(start: bigint, arrivalsFrom: bigint, quietAt: number, { now }: Poll): Cursor {
  return { ...newCursor(start, now), uncommitted: { arrivalsFrom, quietAt, counts: false } };
}

function lastLookAt({ memory }: SubscriptionView): number | null {
  return mostKnown(memory.cursors, (cursor) => cursor?.previous?.at ?? null);
}

function followArrivals(
  { memory, topic }: SubscriptionView,
  partition: number,
  cursor: Cursor,
  state: Uncommitted,
  poll: Poll,
): void {
  const view = topic.viewOf(partition);
  const { start = null, end = null } = view?.snapshot ?? {};
  if (!view || start === null || end === null) return;
  const { arrivalsFrom } = state;
  // Records from before first sight go without a loss record.
  cursor.commit = start < arrivalsFrom ? start : arrivalsFrom;
  if (cursor.previous) cursor.previous.commit = cursor.commit;
  if (end <= arrivalsFrom) state.quietAt = poll.now;
  cursor.progress.waitingSince = state.quietAt;

  const usualMs = mostKnown(memory.cursors, (other) => other && commitIntervalMs(other.progress)) ?? 0;
  const lifeMs = Math.min(view.windowMs, lifeLeftMs(view, arrivalsFrom));
  const waitMs = Math.min(stallWaitMs(usualMs, view.windowMs, view.settings), lifeMs / 2);
  const seenTwice = (cursor.previous?.end ?? 0n) > arrivalsFrom;
  state.counts = start > arrivalsFrom || (seenTwice && poll.now - state.quietAt > waitMs);
}

/** Records can arrive already old, and then have less than the window. Only a lookup that saw one counts. */
function lifeLeftMs({ log, now, timeLimitMs }: PartitionView, arrivalsFrom: bigint): number {
  const { oldest, newest } = log;
  const first = positionOf(log, arrivalsFrom);
  const lookup = oldest && oldest.edge >= first ? oldest : newest && newest.edge > first ? newest : null;
  return (lookup?.timestamp ?? Infinity) + timeLimitMs - now;
}

export function describeUncommitted(
  { partition, owner, start }: SubscriptionPartitionAssessment,
  { counts, arrivalsFrom }: Uncommitted,
  { outside }: SubscriptionMemory,
): string {
  // Only records from before first sight leave room for doubt.
  const isOwed = counts || (start !== null && start >= arrivalsFrom);
  if (outside)
    return `It has no position on partition ${partition}${isOwed ? '' : ', and may never have been meant to read the records that are there'}.`;
  const whose = owner ? `its owner is ${owner.clientId} at ${owner.host}` : 'nobody owns it';
  const doubt = isOwed ? '' : ' The group may never have been meant to read the records that are there.';
  return `Partition ${partition} has no commit, and ${whose}.${doubt}`;
}
