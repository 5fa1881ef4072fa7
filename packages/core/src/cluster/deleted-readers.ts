import type { ReaderNotice } from '../model/assessment';
import { eventAt, type News, type Poll } from '../model/poll';
import { markerToleranceOf } from '../reader/assess-partition';
import { lossBeforeLeaving } from '../reader/losses/detect';
import { fileLosses } from '../reader/losses/incident';
import { isUsualGap } from '../reader/markers';
import { isRetired, knownCommits, lastAliveAt, type SubscriptionMemory } from '../reader/subscription-memory';
import { formatCount } from '../text/count';
import { HOUR } from '../text/duration';
import type { TopicView } from '../topic/topic-view';
import { endSubscription } from './follow-topics';

/** Where the commits' retention is withheld, it may be far shorter than Kafka's default. */
const SURELY_UNEXPIRED_MS = HOUR;

/** For a subscription whose coordinator has answered without offsets: they were too young to expire. */
export function wasDeletedOnPurpose(memory: SubscriptionMemory, poll: Poll): boolean {
  const aliveAt = lastAliveAt(memory) ?? -Infinity;
  const { ms, assumed } = poll.commitRetention;
  return poll.now - aliveAt < (assumed ? SURELY_UNEXPIRED_MS : ms / 2);
}

export function endDeleted(memory: SubscriptionMemory, topic: TopicView, poll: Poll): News[] {
  const { group } = memory;
  const losses = topic.views.flatMap((view) => {
    const cursor = memory.cursors[view.snapshot.partition];
    return cursor ? lossBeforeLeaving(view, cursor) : [];
  });
  fileLosses(memory, losses, { cluster: poll.policy.cluster.name, now: poll.now });
  const news = [
    ...endSubscription(memory, poll),
    eventAt(poll.now, 'commits-gone', memory, 'The commits were deleted, so the subscription has ended.'),
  ];

  const unread = unreadAtLastLook(memory, markerToleranceOf(poll));
  if (unread === 0n || isRetired(memory, poll.policy)) return news;
  const notice: ReaderNotice = {
    kind: 'reader-gone',
    topic: memory.topic,
    group,
    message: `The commits of group ${group} on topic ${memory.topic} were deleted while it had ${formatCount(unread, 'unread record')}. Tideline no longer guards it.`,
    commits: knownCommits(memory, 'now'),
  };
  return [...news, { notice }];
}

function unreadAtLastLook({ cursors }: SubscriptionMemory, markerTolerance: number): bigint {
  let unread = 0n;
  for (const cursor of cursors) {
    if (!cursor?.previous || cursor.uncommitted?.counts === false) continue;
    const { commit, start, end } = cursor.previous;
    const from = commit > start ? commit : start;
    if (from < end && !isUsualGap(cursor, from, end, markerTolerance)) unread += end - from;
  }
  return unread;
}
