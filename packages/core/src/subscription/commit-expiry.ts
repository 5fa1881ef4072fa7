import type { GroupSnapshot } from '../model/snapshot';
import type { Activity, CommitExpiry } from '../model/subscription';
import type { Poll } from '../tracker/poll';
import { isStandingStill } from './cursor';
import type { SubscriptionMemory } from './subscription-memory';

export interface ExpiryInput {
  memory: SubscriptionMemory;
  group: GroupSnapshot;
  /** Members on this topic. */
  members: number | null;
  activity: Activity;
  retention: Poll['commitRetention'];
}

/** The broker tells neither when a group emptied nor when it last committed, so both come from the polls. */
export function commitExpiryOf({
  memory,
  group,
  members,
  activity,
  retention,
}: ExpiryInput): CommitExpiry | null {
  if (members !== 0 || group.type === 'share' || memory.commitsGoneAt !== null) return null;
  // A group that assigns its own partitions renews a commit by repeating it, which polls cannot see.
  const selfAssigned = group.type === 'classic' && group.protocolType === '';
  if (selfAssigned && !isStandingStill(activity)) return null;

  // An empty classic group's clock starts when it empties; every other clock at the last commit.
  const emptyClassic = group.type === 'classic' && !selfAssigned && group.members?.length === 0;
  const since = emptyClassic ? memory.lastGroupMemberAt : (memory.lastProgressAt ?? memory.lastMemberAt);
  const exact = !retention.assumed && since !== null && (emptyClassic || memory.lastProgressAt !== null);
  const retentionMs = retention.ms;
  return { at: (since ?? memory.lastProgressAt ?? memory.firstSeenAt) + retentionMs, exact, retentionMs };
}
