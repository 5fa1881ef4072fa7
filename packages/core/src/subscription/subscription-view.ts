import type { Rule } from '../model/settings';
import type { Commit, GroupSnapshot } from '../model/snapshot';
import type { TopicView } from '../topic/topic-view';
import { type Poll, reportEvent } from '../tracker/poll';
import { WARNING_RELEASE } from './alarm';
import { readPosition } from './assess-cursor';
import { isWaitingForCommit, newCursor } from './cursor';
import { linesFor, ruleFor } from './lines';
import type { Membership } from './membership';
import type { SubscriptionMemory } from './subscription-memory';
import { followUncommitted } from './uncommitted';

/** A subscription during one poll. */
export interface SubscriptionView {
  memory: SubscriptionMemory;
  topic: TopicView;
  /** Undefined when the broker no longer lists the group. */
  group: GroupSnapshot | undefined;
  membership: Membership | null;
  /** Why its commits could not be read. */
  error: string | null;
  rule: Rule;
  /** The commits were gone at the poll before, so these began from `auto.offset.reset`. */
  commitsAreNew: boolean;
}

/** Takes this poll's commits and members into the subscription's memory, and asks for the probes that it needs. */
export function observeSubscription(
  seen: Omit<SubscriptionView, 'rule' | 'commitsAreNew'>,
  commits: readonly Commit[],
  poll: Poll,
): SubscriptionView {
  const { memory } = seen;
  const rule = ruleFor(poll.policy.rules, {
    cluster: poll.policy.cluster.name,
    topic: memory.topic,
    group: memory.group,
  });
  const { topic, group, membership, error } = seen;
  const commitsAreNew = memory.commitsGoneAt !== null && commits.length > 0;
  const view = { memory, topic, group, membership, error, rule, commitsAreNew };
  if (view.error) return view;
  followMembers(view, poll);
  followCommits(view, commits, poll);
  followUncommitted(view, poll);
  requestProbes(view, poll);
  return view;
}

function followMembers({ memory, group, membership }: SubscriptionView, poll: Poll): void {
  if (group?.members?.length) memory.lastGroupMemberAt = poll.now;
  if (!membership?.count) return;
  if (memory.lastMemberAt === null) poll.markUrgent(memory);
  memory.lastMemberAt = poll.now;
}

function followCommits(
  { memory, topic, group, membership }: SubscriptionView,
  commits: readonly Commit[],
  poll: Poll,
): void {
  const { now } = poll;
  const gone = commits.length === 0;
  if (gone !== (memory.commitsGoneAt !== null)) {
    memory.commitsGoneAt = gone ? now : null;
    poll.markUrgent(memory);
    if (gone)
      reportEvent(
        poll,
        'commits-gone',
        memory,
        'The commits expired or were deleted. The last known ones are kept.',
      );
  }

  let rewoundBy = 0n;
  for (const { partition, offset } of commits) {
    if (partition >= topic.partitions.length) continue;
    while (memory.cursors.length <= partition) memory.cursors.push(null);
    const known = memory.cursors[partition];
    const cursor = known && !isWaitingForCommit(known) ? known : newCursor(offset, now);
    if (known?.uncommitted) {
      memory.lastProgressAt = now;
      cursor.movedAt = now;
      cursor.uncommitted = null;
      poll.markUrgent(memory);
    }
    memory.cursors[partition] = cursor;
    if (membership?.owners.has(partition)) cursor.ownedAt = now;
    if (offset === cursor.commit) continue;
    if (offset < cursor.commit) rewoundBy += cursor.commit - offset;
    // The broker moves a share group up to the log start by itself, which is no sign of life.
    const pushedUp =
      group?.type === 'share' && offset > cursor.commit && offset === topic.partitions[partition]?.start;
    cursor.commit = offset;
    cursor.markersEnd = null;
    cursor.overtakenAt = null;
    if (pushedUp) continue;
    if (memory.lastProgressAt === null) poll.markUrgent(memory);
    cursor.movedAt = now;
    memory.lastProgressAt = now;
  }
  if (rewoundBy > 0n) {
    reportEvent(
      poll,
      'commit-rewound',
      memory,
      `The commits moved back by ${rewoundBy.toLocaleString('en-US')} offsets.`,
    );
    poll.markUrgent(memory);
  }
}

function requestProbes({ memory, topic, rule }: SubscriptionView, poll: Poll): void {
  memory.cursors.forEach((cursor, partition) => {
    const probes = topic.probes[partition];
    if (!cursor || !probes) return;
    const position = readPosition(probes.view, cursor);
    if (position >= probes.view.log.end) return;
    probes.addTarget({
      position,
      bracket: cursor.bracket,
      fresh: poll.cold || !cursor.previous || cursor.commit < cursor.previous.commit,
      alarmingHeadroomMs: WARNING_RELEASE * linesFor(rule, probes.view.windowMs).warningMs,
    });
  });
}
