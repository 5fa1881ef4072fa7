import { lastStepMs } from '../log/counter-history';
import type { TopicAssessment } from '../model/assessment';
import type { News, Poll } from '../model/poll';
import type { SubscriptionAssessment } from '../model/subscription';
import { cutDoubtOf } from '../reader/cut-doubt';
import { commitIntervalMs } from '../reader/pace';
import type { SubscriptionView } from '../reader/subscription-view';
import { DAY } from '../text/duration';
import { assessTopic } from '../topic/assess-topic';
import { noteReversal } from '../topic/config-changes';
import { type FindingInput, findingsOf } from '../topic/findings';
import type { TopicView } from '../topic/topic-view';

const REVERSAL_SHOWN_MS = DAY;

export interface TopicReaders {
  views: readonly SubscriptionView[];
  assessed: readonly SubscriptionAssessment[];
  /** False when some could not be read or are filtered out. */
  allKnown: boolean;
}

/** A topic's figures, with the findings that follow from them and from its readers. It remembers a reverted raise. */
export function reviewTopic(
  view: TopicView,
  readers: TopicReaders,
  poll: Poll,
): { topic: TopicAssessment; news: News[] } {
  const { memory, configChanges, views } = view;
  const topic = assessTopic(view, readers.views.length, poll.now);
  const { config } = topic;
  topic.cutDoubt = cutDoubtOf(readers.assessed, readers.allKnown && !poll.snapshot.groupListRestricted);
  const slowestCommitter = slowestCommitterOf(readers.views, view);
  if (config)
    topic.findings = findingsOf({ topic, config, views, slowestCommitter, allGroupsKnown: readers.allKnown });

  const stillNeeded = readers.assessed.some(isInTrouble) ? configChanges.reversals : [];
  const news = stillNeeded.map((reversal) => noteReversal(memory, reversal, poll));
  if (memory.reverted && poll.now - memory.reverted.at < REVERSAL_SHOWN_MS)
    topic.findings.unshift({ kind: 'raise-reverted', severity: 'warning', message: memory.reverted.message });
  return { topic, news };
}

export function knowsAllReaders({ readers, policy, snapshot }: Poll): boolean {
  return (
    readers.complete &&
    !snapshot.problems.some(({ input }) => input === 'readers') &&
    policy.cluster.groups.include.length === 0 &&
    readers.readers.every(({ positions }) => positions)
  );
}

/** A wait no longer than about one poll says only that the group commits at least that often. */
function slowestCommitterOf(
  readers: readonly SubscriptionView[],
  topic: TopicView,
): FindingInput['slowestCommitter'] {
  let slowest: FindingInput['slowestCommitter'] = null;
  for (const { memory } of readers) {
    memory.cursors.forEach((cursor, partition) => {
      const intervalMs = (cursor && commitIntervalMs(cursor.progress)) ?? 0;
      const pollGapMs = lastStepMs(topic.memory.logs[partition]?.ends ?? []);
      if (intervalMs > Math.max(1.5 * pollGapMs, slowest?.intervalMs ?? 0))
        slowest = { group: memory.group, intervalMs };
    });
  }
  return slowest;
}

function isInTrouble({ status, retired }: SubscriptionAssessment): boolean {
  return !retired && status !== 'ok' && status !== 'unknown';
}
