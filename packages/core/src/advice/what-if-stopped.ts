import { leastKnown, mostKnown, sumKnown } from '../math/aggregate';
import type { StopAnswer, StopQuestion, StopTopicAnswer } from '../model/advice';
import { shortList } from '../text/count';
import { formatDuration, formatInstant, WEEK } from '../text/duration';
import { limitsOf, volumeCosts } from './disk-cost';
import { notCheckedClause, sizeLimitsNotChecked, topicsNotChecked } from './not-checked';
import { limitsAfter } from './remedy';
import { answerForTopic } from './stop-on-topic';
import { stopStart } from './stop-start';

/** Kafka's default, for brokers that withhold their settings. */
const ASSUMED_COMMIT_RETENTION_MS = WEEK;

/** Can a group stop for a period? It allows for the catch-up afterwards, commit expiry and disk. */
export function whatIfStopped(question: StopQuestion): StopAnswer {
  const topics = question.subscriptions.map((entry) => answerForTopic(question, entry));
  const commitsExpireAt = commitsExpiry(question);
  const volumesAtRisk = volumesThatFill(question, topics);
  const firstLoss = topics
    .filter(({ lossAt }) => lossAt !== null)
    .sort((a, b) => (a.lossAt ?? 0) - (b.lossAt ?? 0))[0];
  const unsafe = firstLoss ?? topics.find(({ verdict }) => verdict === 'unsafe');
  const unknown = topics.find(({ verdict }) => verdict === 'unknown');

  const objections = [
    unsafe && `${unsafe.topic}: ${unsafe.reason}`,
    commitsExpireAt !== null &&
      `The group's commits would expire at ${formatInstant(commitsExpireAt)}; export them first.`,
    volumesAtRisk.length > 0 &&
      `The disk would fill on broker ${[...new Set(volumesAtRisk.map(({ broker }) => broker))].join(', ')}.`,
  ].filter(Boolean);
  const answer = { topics, commitsExpireAt, volumesAtRisk };
  if (objections.length > 0) return { ...answer, verdict: 'unsafe', summary: `No. ${objections.join(' ')}` };
  if (unknown || topics.length === 0) {
    const reason = unknown ? `${unknown.topic}: ${unknown.reason}` : 'The group has no commits.';
    return { ...answer, verdict: 'unknown', summary: `Tideline cannot tell. ${reason}` };
  }
  const marginMs = leastKnown(topics, (topic) => topic.marginMs);
  const spare = marginMs === null ? '' : `, with ${formatDuration(marginMs)} to spare`;
  return {
    ...answer,
    verdict: 'safe',
    summary: `Yes. The group can stop for ${formatDuration(question.to - question.from)} on ${shortList(
      topics.map(({ topic }) => topic),
      'topic',
    )}${spare}${notCheckedClause(notCheckedFor(question))}.`,
  };
}

function notCheckedFor(question: StopQuestion): string[] {
  const subscriptions = question.subscriptions.map(({ subscription }) => subscription);
  const group = subscriptions[0]?.group ?? '';
  return [...topicsNotChecked(question.cluster, group), ...sizeLimitsNotChecked(subscriptions)];
}

function commitsExpiry(question: StopQuestion): number | null {
  const retentionMs =
    leastKnown(question.cluster.brokers, (broker) => broker.commitRetentionMs) ?? ASSUMED_COMMIT_RETENTION_MS;
  const expiresAt = leastKnown(question.subscriptions, (entry) => {
    const { commitsGoneAt, commitExpiry } = entry.subscription;
    if (commitsGoneAt !== null) return null;
    const { at, lagAgeMs, isBatch } = stopStart(question, entry);
    return isBatch ? at - lagAgeMs + retentionMs : (commitExpiry?.at ?? at + retentionMs);
  });
  return expiresAt !== null && expiresAt <= question.to ? expiresAt : null;
}

/** A stop itself costs no disk, as Kafka keeps records whether or not they are read. Its remedies do. */
function volumesThatFill(
  question: StopQuestion,
  answers: readonly StopTopicAnswer[],
): StopAnswer['volumesAtRisk'] {
  const { cluster } = question;
  const horizonMs = (mostKnown(answers, ({ caughtUpAt }) => caughtUpAt) ?? question.to) - cluster.sampledAt;
  const costs = question.subscriptions.flatMap(({ topic }, index) => {
    const changes = answers[index]?.remedy?.changes;
    return (
      (changes && volumeCosts(topic, limitsAfter(limitsOf(topic), changes), horizonMs, cluster.sampledAt)) ??
      []
    );
  });
  const holdsTopic = (broker: number, path: string): boolean =>
    question.subscriptions.some(({ topic }) =>
      topic.partitions.some(({ replicas }) =>
        replicas.some((replica) => replica.broker === broker && replica.path === path),
      ),
    );
  return cluster.volumes
    .filter(({ broker, path, freeBytes, timeToFullMs }) => {
      if (freeBytes === null || !holdsTopic(broker, path)) return false;
      const extraBytes =
        sumKnown(costs, (cost) => (cost.broker === broker && cost.path === path ? cost.extraBytes : 0)) ?? 0;
      const usedAnyway =
        timeToFullMs === null ? 0 : freeBytes * Math.min(1, horizonMs / Math.max(timeToFullMs, 1));
      return extraBytes + usedAnyway >= freeBytes;
    })
    .map(({ broker, path }) => ({ broker, path }));
}
