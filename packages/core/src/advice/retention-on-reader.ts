import { leastKnown, mostKnown, sumKnown } from '../math/aggregate';
import { wholeOrNull } from '../math/numbers';
import type { RetentionAnswer, RetentionQuestion, RetentionVerdict } from '../model/advice';
import { termsFor } from '../reader/terms';
import { shortList } from '../text/count';
import { formatDuration, formatInstant } from '../text/duration';
import type { Limits } from './disk-cost';
import { isAtRisk, prospectOf, prospectsOf } from './under-limits';

type GroupAnswer = RetentionAnswer['groups'][number];

function dayOf(at: number): string {
  return formatInstant(at).slice(0, 10);
}

/** A reader is judged where it stands under the `proposed` limits, and where it has stood under the `lowered` ones. */
export function answerForReader(
  question: RetentionQuestion,
  { subscription, past }: RetentionQuestion['readers'][number],
  { proposed, lowered }: { proposed: Limits; lowered: Limits },
): GroupAnswer {
  const { group, sizeLimitChecked } = subscription;
  const { cluster, topic } = question;
  const { rule } = termsFor(question, { cluster: cluster.cluster, topic: topic.topic, group });
  const present = prospectsOf(
    { topic, subscription },
    { ...proposed, ...(!sizeLimitChecked && { sizeBytes: lowered.sizeBytes }) },
    rule,
  );
  const peakBytesPerSecond = mostKnown(topic.partitions, (partition) => partition.peakBytesPerSecond);
  const before = past.flatMap((span) => {
    const prospect = prospectOf({ ...span, peakBytesPerSecond }, lowered, rule);
    return prospect ? { ...span, prospect } : [];
  });

  const lostNow = sumKnown(present, (prospect) => prospect?.recordsLost ?? null) ?? 0;
  const losses = before.filter(({ prospect }) => prospect.recordsLost > 0);
  const lossDays = [...new Set(losses.map(({ to }) => dayOf(to)))];
  const lookedBackTo = before[0]?.from ?? cluster.sampledAt;
  const lookedBack = `in the ${formatDuration(cluster.sampledAt - lookedBackTo)} looked at`;
  const answer = (verdict: RetentionVerdict, reason: string): GroupAnswer => {
    const leftMs = leastKnown(present, (prospect) => prospect && Math.max(0, prospect.leftMs));
    const recordsLost = lostNow || (mostKnown(losses, ({ prospect }) => prospect.recordsLost) ?? 0);
    const isKnown = verdict !== 'unknown';
    return {
      group,
      verdict,
      reason,
      headroomMs: isKnown ? wholeOrNull(leftMs) : null,
      recordsLost: isKnown ? BigInt(recordsLost) : null,
      lookedBackTo,
      lossDays,
    };
  };

  if (lostNow > 0) return answer('loses-data', 'It has unread records past the new limit now.');
  if (losses.length > 0) {
    const worstMs = mostKnown(losses, ({ lagAgeMs }) => lagAgeMs);
    const behind = worstMs === null ? '' : `, when it was up to ${formatDuration(worstMs)} behind`;
    return answer(
      'loses-data',
      `It would have lost data on ${shortList(lossDays.toReversed(), 'day')} ${lookedBack}${behind}.`,
    );
  }
  const sizeIsUnseen = lowered.sizeBytes < Infinity && !sizeLimitChecked;
  if (!topic.config || present.length === 0 || present.includes(null) || sizeIsUnseen)
    return answer('unknown', subscription.reason ?? 'Its unread bytes are not known.');
  if (present.some((prospect) => isAtRisk(prospect)))
    return answer('at-risk', 'It would be under its warning line now.');
  const close = before.findLast(({ prospect }) => isAtRisk(prospect));
  return close
    ? answer('at-risk', `It would have been under its warning line, last on ${dayOf(close.to)}.`)
    : answer('safe', `It is clear of its warning line now, and was ${lookedBack}.`);
}
