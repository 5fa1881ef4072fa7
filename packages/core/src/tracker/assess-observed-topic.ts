import { lastStepMs } from '../log/trail';
import type { TopicAssessment } from '../model/assessment';
import type { SubscriptionAssessment } from '../model/subscription';
import { assessSubscription } from '../subscription/assess-subscription';
import { commitIntervalMs } from '../subscription/pace';
import type { SubscriptionView } from '../subscription/subscription-view';
import { DAY } from '../text/duration';
import { assessTopic } from '../topic/assess-topic';
import { reportReversal } from '../topic/config-changes';
import { type FindingInput, findingsOf } from '../topic/findings';
import type { TopicView } from '../topic/topic-view';
import type { AssessedTopic, ObservedCluster, ObservedTopic } from './observe-cluster';
import type { Poll } from './poll';

const REVERSAL_SHOWN_MS = DAY;

/** A topic and its readers, once its probes are answered. It moves their memory on, so the result is kept. */
export function assessTopicOnce(
  observed: ObservedTopic,
  { poll, volumes, allGroupsKnown }: ObservedCluster,
): AssessedTopic {
  if (observed.assessed) return observed.assessed;
  const { view, readers } = observed;
  const subscriptions: SubscriptionAssessment[] = [];
  for (const reader of readers) subscriptions.push(assessSubscription(reader, poll));
  const topic = assessTopic(view, readers.length, poll.now);
  if (topic.config) {
    const slowestCommitter = slowestCommitterOf(readers, view);
    topic.findings = findingsOf({
      topic,
      config: topic.config,
      views: view.views,
      slowestCommitter,
      allGroupsKnown,
    });
  }
  followReversals(view, topic, subscriptions, poll);
  volumes.add(view);
  view.releaseSchedules();
  observed.assessed = { topic, subscriptions };
  return observed.assessed;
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

function followReversals(
  { memory, configChanges }: TopicView,
  topic: TopicAssessment,
  readers: readonly SubscriptionAssessment[],
  poll: Poll,
): void {
  if (readers.some(isInTrouble)) {
    for (const reversal of configChanges.reversals) reportReversal(memory, reversal, poll);
  }
  if (memory.reverted && poll.now - memory.reverted.at < REVERSAL_SHOWN_MS) {
    topic.findings.unshift({ kind: 'raise-reverted', severity: 'warning', message: memory.reverted.message });
  }
}
