import type { PartitionView } from '../forecast/partition-view';
import type { Cursor } from '../subscription/cursor';
import { isRecent, type Poll } from '../tracker/poll';

/** Kafka Streams names the topics so that it purges. */
const PURGED_SUFFIX = '-repartition';

/** Learns that a reader deletes what it has read. Says whether this poll showed it. */
export function followPurges(cursor: Cursor, view: PartitionView, start: bigint, poll: Poll): boolean {
  const { previous, commit } = cursor;
  if (cursor.purges || cursor.uncommitted || start > commit) return false;
  // No limit deletes records that a reader in good health had not reached one poll ago.
  cursor.purges = previous
    ? !previous.troubled && isRecent(previous.at, poll) && start > previous.commit
    : view.topic.endsWith(PURGED_SUFFIX) || (start === commit && start > 0n && !view.isEmpty);
  return cursor.purges;
}
