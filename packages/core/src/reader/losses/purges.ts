import type { PartitionView } from '../../log/partition-view';
import { isRecent, type Poll } from '../../model/poll';
import { type Cursor, isStandingStill } from '../cursor';

/** Kafka Streams names the topics so that it purges. */
const PURGED_SUFFIX = '-repartition';

/** Whether this poll shows that the reader deletes what it has read. */
export function showsPurge(cursor: Cursor, view: PartitionView, start: bigint, poll: Poll): boolean {
  const { previous, commit } = cursor;
  if (view.topic.endsWith(PURGED_SUFFIX)) return true;
  if (cursor.uncommitted || start > commit) return false;
  // No limit deletes records that a reader in good health had not reached one poll ago.
  if (previous) return !previous.troubled && isRecent(previous.at, poll) && start > previous.commit;
  // A log that has expired whole also starts at the commit.
  return start === commit && start > 0n && (!view.isEmpty || view.timeLimitMs === Infinity);
}

/** A habit is thin evidence: one trim by hand looks the same. So it excuses little in a reader that was in trouble. */
export function mayBeItsOwnPurge(
  { previous, commit }: Cursor,
  view: PartitionView,
  held: Cursor['alarm']['held'],
  poll: Poll,
): boolean {
  if (!previous || held === 'critical' || (held !== null && !isRecent(previous.at, poll))) return false;
  const wasReading = held === null && !isStandingStill(previous.activity);
  return wasReading || view.topic.endsWith(PURGED_SUFFIX) || view.snapshot.start === commit;
}

/** A purge can trail the commit by about as much as the reader gets through between two polls. */
export function mayHavePurged(cursor: Cursor | null | undefined, start: bigint): boolean {
  if (!cursor || cursor.uncommitted || start > cursor.commit) return false;
  const before = cursor.previous?.commit ?? cursor.commit;
  return start >= before - (cursor.commit - before);
}
