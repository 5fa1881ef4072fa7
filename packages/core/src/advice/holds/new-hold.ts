import type { SubscriptionInContext } from '../../model/advice';
import type { ClusterSummary, TopicAssessment } from '../../model/assessment';
import type { Hold } from '../../model/raise';
import { matchesPattern } from '../../text/pattern';
import { settingsOf } from '../../topic/limit-settings';
import { ConflictError } from '../../user-error';

/** Why Tideline may not hold a topic; null where it may. */
export function whyNoHold(
  { cluster, tooling }: ClusterSummary,
  { topic, config }: TopicAssessment,
): string | null {
  if (tooling.managedBy === 'strimzi')
    return 'Strimzi would revert a hold. Run the remedy, which changes the KafkaTopic.';
  if (tooling.holdTopics.length === 0)
    return `The agent's config has no holds for cluster ${cluster}, so Tideline only reads it.`;
  if (!tooling.holdTopics.some((pattern) => matchesPattern(pattern, topic)))
    return `${topic} is not among the topics of holds in the agent's config.`;
  return config?.source === 'config'
    ? `The broker withholds the settings of ${topic}, so a hold could not be undone.`
    : null;
}

/** Throws a `ConflictError` where there can be none. */
export function newHold(
  { cluster, topic, subscription }: SubscriptionInContext,
  asked: Hold['asked'],
  id: string,
  now: number,
): Hold {
  const refusal = whyNoHold(cluster, topic);
  if (refusal !== null) throw new ConflictError(refusal);
  if (!topic.config || subscription.headroomMs === null)
    throw new ConflictError(
      `${subscription.group} has no deadline on ${topic.topic} that a hold could move.`,
    );
  return {
    id,
    cluster: cluster.cluster,
    topic: topic.topic,
    topicId: topic.topicId,
    group: subscription.group,
    asked,
    state: 'requested',
    summary: 'The agent applies it at its next poll.',
    openedAt: now,
    endedAt: null,
    base: settingsOf(topic.config),
    applied: settingsOf(topic.config),
    intents: [],
    sendFailure: null,
    obstacle: null,
    unseenSends: 0,
    heldFor: [],
    boughtUntil: asked && now + asked.buysMs,
    waitsFor: null,
    lastsUntil: null,
    releaseAskedBy: null,
  };
}
