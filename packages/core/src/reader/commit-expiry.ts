import type { Poll } from '../model/poll';
import type { Activity, CommitExpiry } from '../model/subscription';
import { isStandingStill } from './cursor';
import { hasNeverCommitted } from './subscription-memory';
import type { SubscriptionView } from './subscription-view';

/** The broker tells neither when a group emptied nor when it last committed, so both come from the polls. */
export function commitExpiryOf(
  { memory, reader, membership, error }: SubscriptionView,
  activity: Activity,
  { ms: retentionMs, assumed }: Poll['commitRetention'],
): CommitExpiry | null {
  if (
    !reader ||
    error ||
    membership?.count !== 0 ||
    memory.commitsGoneAt !== null ||
    hasNeverCommitted(memory)
  )
    return null;
  const { positionsExpire, hasMembers } = reader.traits;
  // A group that assigns its own partitions renews a commit by repeating it, which polls cannot see.
  if (positionsExpire === 'never' || (!hasMembers && !isStandingStill(activity))) return null;

  const sinceEmptied = positionsExpire === 'after-last-member' && reader.members?.length === 0;
  const since = sinceEmptied ? memory.lastGroupMemberAt : (memory.lastProgressAt ?? memory.lastMemberAt);
  const exact = !assumed && since !== null && (sinceEmptied || memory.lastProgressAt !== null);
  return { at: (since ?? memory.lastProgressAt ?? memory.firstSeenAt) + retentionMs, exact, retentionMs };
}
