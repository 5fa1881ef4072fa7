import { limitValue, msToWrite } from '../log/limits';
import { leastKnown, sumIfAllKnown } from '../math/aggregate';
import { wholeOrNull } from '../math/numbers';
import type { RetentionAnswer, RetentionQuestion } from '../model/advice';
import type { TopicAssessment, TopicPartitionAssessment } from '../model/assessment';
import type { Rule } from '../model/settings';
import type { SubscriptionAssessment, SubscriptionPartitionAssessment } from '../model/subscription';
import { linesFor, ruleFor } from '../reader/lines';
import { formatBytes } from '../text/bytes';
import { formatCount } from '../text/count';
import { alterCommand, type NewValue } from './commands';
import { type Limits, limitsOf } from './disk-cost';
import { notCheckedClause, readersNotChecked, sizeLimitsNotChecked } from './not-checked';

type GroupAnswer = RetentionAnswer['groups'][number];

const WORST_FIRST: readonly GroupAnswer['verdict'][] = ['loses-data', 'at-risk', 'unknown', 'safe'];

/** Who loses data, and how many bytes are saved, if a topic's retention changes. Segments are left out of it. */
export function whatIfRetention(question: RetentionQuestion): RetentionAnswer {
  const { cluster, topic, retentionMs, retentionBytes } = question;
  const present = limitsOf(topic);
  const applies = topic.config?.deletes !== false;
  const proposed: Limits = {
    timeMs: applies && retentionMs !== null ? limitValue(retentionMs) : present.timeMs,
    sizeBytes: applies && retentionBytes !== null ? limitValue(retentionBytes) : present.sizeBytes,
  };
  const values: NewValue[] = [];
  if (retentionMs !== null && proposed.timeMs !== present.timeMs)
    values.push({ setting: 'retention.ms', value: retentionMs });
  if (retentionBytes !== null && proposed.sizeBytes !== present.sizeBytes) {
    values.push({ setting: 'retention.bytes', value: retentionBytes });
  }

  const groups = question.subscriptions
    .map((subscription) => {
      const subject = { cluster: cluster.cluster, topic: topic.topic, group: subscription.group };
      return answerFor(subscription, topic, proposed, ruleFor(question.rules, subject));
    })
    .sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
  const bytesSaved = topic.config?.tiered
    ? null
    : wholeOrNull(
        sumIfAllKnown(topic.partitions, (partition) =>
          savedIn(partition, present, proposed, cluster.sampledAt),
        ),
      );
  const notChecked = [
    ...readersNotChecked(cluster, topic.topic),
    ...(proposed.sizeBytes < Infinity ? sizeLimitsNotChecked(question.subscriptions) : []),
  ];
  return {
    summary: applies
      ? summarize(groups, bytesSaved, notChecked)
      : `The cleanup.policy of ${topic.topic} has no delete, so retention has no effect.`,
    bytesSaved,
    groups,
    command: values.length > 0 ? alterCommand(cluster.tooling, topic.topic, values) : null,
  };
}

function savedIn(
  partition: TopicPartitionAssessment,
  present: Limits,
  proposed: Limits,
  now: number,
): number | null {
  const { sizeBytes, oldestRecordAt, replicas } = partition;
  if (sizeBytes === 0) return 0;
  if (sizeBytes === null || oldestRecordAt === null) return null;
  const ageMs = Math.max(now - oldestRecordAt, 1);
  const kept = (limits: Limits): number =>
    Math.min(sizeBytes * Math.min(1, limits.timeMs / ageMs), limits.sizeBytes);
  return Math.max(0, kept(present) - kept(proposed)) * replicas.length;
}

interface PartitionAnswer {
  headroomMs: number;
  atRisk: boolean;
  recordsLost: number;
}

function partitionAnswer(
  { lag, lagAgeMs, unreadBytes }: SubscriptionPartitionAssessment,
  peakBytesPerSecond: number | null,
  { timeMs, sizeBytes }: Limits,
  rule: Rule,
): PartitionAnswer | null {
  if (
    lag === null ||
    (lagAgeMs === null && timeMs < Infinity) ||
    (unreadBytes === null && sizeBytes < Infinity)
  )
    return null;
  const windowMs = Math.min(timeMs, msToWrite(sizeBytes, peakBytesPerSecond));
  const headroomMs = Math.min(
    timeMs - (lagAgeMs ?? 0),
    msToWrite(sizeBytes - (unreadBytes ?? 0), peakBytesPerSecond),
  );
  const keptShare = Math.min(1, lagAgeMs ? timeMs / lagAgeMs : 1, unreadBytes ? sizeBytes / unreadBytes : 1);
  return {
    headroomMs: Math.max(0, headroomMs),
    atRisk: headroomMs <= linesFor(rule, windowMs).warningMs,
    recordsLost: Math.ceil(Number(lag) * (1 - keptShare)),
  };
}

function answerFor(
  subscription: SubscriptionAssessment,
  topic: TopicAssessment,
  proposed: Limits,
  rule: Rule,
): GroupAnswer {
  const answers = subscription.partitions.map((part) =>
    partitionAnswer(part, topic.partitions[part.partition]?.peakBytesPerSecond ?? null, proposed, rule),
  );
  const known = answers.filter((answer) => answer !== null);
  const recordsLost = known.reduce((sum, answer) => sum + answer.recordsLost, 0);
  // A batch job has no lag just after its run, so its worst recent lag counts too.
  const { timeMs } = proposed;
  const wasAtRisk = timeMs - (subscription.worstLagAgeMs ?? 0) < linesFor(rule, timeMs).warningMs;
  let verdict: GroupAnswer['verdict'] = 'safe';
  if (recordsLost > 0) verdict = 'loses-data';
  else if (known.length === 0 || known.length < answers.length || !topic.config) verdict = 'unknown';
  else if (known.some((answer) => answer.atRisk) || wasAtRisk) verdict = 'at-risk';
  return {
    group: subscription.group,
    verdict,
    headroomMs: verdict === 'unknown' ? null : wholeOrNull(leastKnown(known, (answer) => answer.headroomMs)),
    recordsLost: verdict === 'unknown' ? null : BigInt(recordsLost),
  };
}

function summarize(
  groups: readonly GroupAnswer[],
  bytesSaved: number | null,
  notChecked: readonly string[],
): string {
  const count = (verdict: GroupAnswer['verdict']): number =>
    groups.filter((group) => group.verdict === verdict).length;
  const effects = [
    count('loses-data') > 0 && `${formatCount(count('loses-data'), 'group')} would lose unread records`,
    count('at-risk') > 0 && `${formatCount(count('at-risk'), 'group')} would be at risk`,
    count('unknown') > 0 && `${formatCount(count('unknown'), 'group')} could not be checked`,
  ].filter(Boolean);
  const nobody =
    groups.length > 0
      ? `No ${notChecked.length > 0 ? 'checked ' : ''}group would lose data, at its present or its worst recent lag`
      : 'No group commits here, so its readers could not be checked';
  let saving = 'The saving is not known.';
  if (bytesSaved !== null)
    saving = bytesSaved > 0 ? `It would save about ${formatBytes(bytesSaved)}.` : 'It would save no disk.';
  return `${effects.length > 0 ? effects.join(', and ') : nobody}${notCheckedClause(notChecked)}. ${saving}`;
}
