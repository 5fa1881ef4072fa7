import { leastKnown } from '../math/aggregate';
import type { RetentionAnswer, RetentionQuestion, RetentionVerdict } from '../model/advice';
import { RETENTION_VERDICTS } from '../model/advice';
import { formatBytes } from '../text/bytes';
import { shortList } from '../text/count';
import { formatDuration } from '../text/duration';
import { LIMIT_NAMES, settingOf } from '../topic/limit-settings';
import { alterCommand } from './commands';
import { bytesSavedByTime, bytesSavedUnder, limitsIn, limitsOf } from './disk-cost';
import { notCheckedClause, readersNotChecked, sizeLimitsNotChecked } from './not-checked';
import { answerForReader } from './retention-on-reader';
import { loweredOf } from './under-limits';

type GroupAnswer = RetentionAnswer['groups'][number];

export function worstVerdict(verdicts: readonly RetentionVerdict[]): RetentionVerdict {
  return RETENTION_VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? 'safe';
}

/** Who loses data, now or as they have lagged before, and how many bytes are saved, if a topic's retention changes. */
export function whatIfRetention(question: RetentionQuestion): RetentionAnswer {
  const { cluster, topic } = question;
  const deletes = question.deletes ?? topic.config?.deletes ?? true;
  const settings = {
    retentionMs: question.retentionMs ?? topic.config?.retentionMs ?? 'unlimited',
    retentionBytes: question.retentionBytes ?? topic.config?.retentionBytes ?? 'unlimited',
    inherited: [],
  };
  const proposed = deletes ? limitsIn(settings) : { timeMs: Infinity, sizeBytes: Infinity };
  const lowered = loweredOf(proposed, limitsOf(topic));
  const lowers = lowered.timeMs < Infinity || lowered.sizeBytes < Infinity;
  const values = LIMIT_NAMES.map((setting) => ({ setting, value: settingOf(settings, setting) })).filter(
    ({ setting, value }) =>
      deletes && value !== (topic.config ? settingOf(topic.config, setting) : 'unlimited'),
  );

  const readers = question.readers.filter(({ subscription }) => !subscription.retired);
  const groups = readers
    .map((reader) => answerForReader(question, reader, { proposed, lowered }))
    .sort((a, b) => RETENTION_VERDICTS.indexOf(a.verdict) - RETENTION_VERDICTS.indexOf(b.verdict));
  const notChecked = [
    ...readersNotChecked(cluster, topic.topic),
    ...(proposed.sizeBytes < Infinity
      ? sizeLimitsNotChecked(readers.map(({ subscription }) => subscription))
      : []),
  ];
  const mayHurtOthers = lowers && (groups.length === 0 || readersNotChecked(cluster, topic.topic).length > 0);
  const bytesSaved =
    proposed.sizeBytes === limitsOf(topic).sizeBytes
      ? bytesSavedByTime(topic, proposed.timeMs)
      : bytesSavedUnder(topic, proposed, cluster.sampledAt);
  const sentences = [
    `${effectsOn(groups, notChecked)}${notCheckedClause(notChecked)}.`,
    ...coverage(groups, question),
    describeSaving(bytesSaved),
  ];
  return {
    verdict: worstVerdict([...groups.map(({ verdict }) => verdict), mayHurtOthers ? 'unknown' : 'safe']),
    summary: deletes
      ? sentences.join(' ')
      : `The cleanup.policy of ${topic.topic} has no delete, so retention has no effect.`,
    bytesSaved,
    groups,
    command: values.length > 0 ? alterCommand(cluster.tooling, topic.topic, values) : null,
  };
}

function effectsOn(groups: readonly GroupAnswer[], notChecked: readonly string[]): string {
  if (groups.length === 0) return 'No group commits here, so its readers could not be checked';
  const effects = {
    'loses-data': 'would lose data',
    'at-risk': 'would be at risk',
    unknown: 'could not be checked',
  };
  const found = Object.entries(effects).flatMap(([verdict, effect]) => {
    const names = groups.filter((one) => one.verdict === verdict).map(({ group }) => group);
    return names.length > 0 ? `${shortList(names, 'group')} ${effect}` : [];
  });
  return found.join('; ') || `No ${notChecked.length > 0 ? 'checked ' : ''}group would lose data`;
}

function coverage(groups: readonly GroupAnswer[], { cluster, readers }: RetentionQuestion): string[] {
  const since = leastKnown(groups, ({ lookedBackTo }) => lookedBackTo);
  const retired = readers.flatMap(({ subscription }) => (subscription.retired ? subscription.group : []));
  const names = shortList(
    groups.map(({ group }) => group),
    'group',
  );
  return [
    ...(since === null
      ? []
      : [`This covers ${names}, looking back ${formatDuration(cluster.sampledAt - since)}.`]),
    ...(retired.length > 0 ? [`Left out as retired: ${shortList(retired, 'group')}.`] : []),
  ];
}

function describeSaving(bytesSaved: number | null): string {
  if (bytesSaved === null) return 'The saving is not known.';
  return bytesSaved > 0
    ? `It would save about ${formatBytes(bytesSaved)} across all replicas.`
    : 'It would save no disk.';
}
