import type { ApiRetentionAnswer, ApiTopic } from '@tideline/api';
import type { PlannedTopic } from '@tideline/config';
import type { RetentionProposal, RetentionVerdict, Unlimited } from '@tideline/core';
import {
  describeChange,
  LIMIT_NAMES,
  notCheckedClause,
  RETENTION_VERDICTS,
  raisedLimits,
  settingsOf,
  shortList,
  withSetting,
  worstVerdict,
} from '@tideline/core';
import type { Asker } from './askers';

export interface TopicVerdict {
  topic: string;
  source: string;
  verdict: RetentionVerdict;
  summary: string;
  groups: ApiRetentionAnswer['groups'];
}

export interface PlanAnswer {
  verdict: RetentionVerdict;
  summary: string;
  /** Those whose retention changes, or that are deleted; worst first. */
  topics: TopicVerdict[];
  /** The topics that Tideline does not have: they are new, or not watched. */
  notChecked: string[];
}

const DELETION: RetentionProposal = { retentionMs: 0, retentionBytes: null, deletes: true };

export async function judgePlan(planned: readonly PlannedTopic[], asker: Asker): Promise<PlanAnswer> {
  const topics: TopicVerdict[] = [];
  const notChecked: string[] = [];
  for (const plan of planned) {
    const known = await asker.topic(plan.name);
    const outcome = known ? await judgeTopic(plan, known.config, asker) : judgeUnwatched(plan);
    if (outcome) topics.push({ topic: plan.name, source: plan.source, ...outcome });
    else if (!known) notChecked.push(plan.name);
  }
  topics.sort((a, b) => RETENTION_VERDICTS.indexOf(a.verdict) - RETENTION_VERDICTS.indexOf(b.verdict));
  const verdict = worstVerdict(topics.map((topic) => topic.verdict));
  const unwatched = notChecked.length > 0 ? [`${shortList(notChecked, 'topic')} (new, or not watched)`] : [];
  return {
    verdict,
    summary: `${summarize(verdict, topics)}${notCheckedClause(unwatched)}.`,
    topics,
    notChecked,
  };
}

type Outcome = Pick<TopicVerdict, 'verdict' | 'summary' | 'groups'>;

function cannotTell(summary: string): Outcome {
  return { verdict: 'unknown', summary, groups: [] };
}

function judgeUnwatched({ action }: PlannedTopic): Outcome | null {
  return action === 'create' || action === 'declare'
    ? null
    : cannotTell('The topic exists, but Tideline does not watch it on this cluster.');
}

/** Null where the plan leaves the topic's retention as it is. */
async function judgeTopic(
  plan: PlannedTopic,
  config: ApiTopic['config'],
  asker: Asker,
): Promise<Outcome | null> {
  const { name, action, settings } = plan;
  const ask = async (what: string, proposal: RetentionProposal): Promise<Outcome> => {
    const { verdict, summary, groups } = await asker.retention(name, proposal);
    return { verdict, summary: `${what}. ${summary}`, groups };
  };
  if (action === 'delete') return ask('The topic would be deleted, with its records', DELETION);
  if (!config) return cannotTell('Its present settings are not known.');

  // A manifest without a policy takes the broker's, which all but always deletes.
  const policy = settings['cleanup.policy'] === null ? 'delete' : settings['cleanup.policy'];
  const deletes = policy?.includes('delete') ?? config.deletes;
  const next = LIMIT_NAMES.reduce((limits, limit) => {
    const text = settings[limit];
    return typeof text === 'string' ? withSetting(limits, limit, limitFrom(text)) : limits;
  }, settingsOf(config));
  const changes = [
    describeChange(config, next),
    deletes !== config.deletes && `cleanup.policy to ${policy}`,
  ].filter(Boolean);
  const what = `It would change ${changes.join(' and ')}`;
  const lowers = deletes && (!config.deletes || raisedLimits(next, { ...config, inherited: [] }).length > 0);
  const outcome = lowers
    ? await ask(what, { retentionMs: next.retentionMs, retentionBytes: next.retentionBytes, deletes })
    : null;
  if (outcome && outcome.verdict !== 'safe') return outcome;

  const removed = LIMIT_NAMES.filter(
    (limit) => settings[limit] === null && !config.inherited.includes(limit),
  );
  if (deletes && removed.length > 0)
    return cannotTell(
      `It would take away the topic's own ${removed.join(' and ')}, and the broker's default is not known. Set the value that it should have.`,
    );
  if (policy?.includes('compact') && !config.compacts)
    return cannotTell('It would turn compaction on, which Tideline cannot judge.');
  return (
    outcome ??
    (changes.length > 0
      ? { verdict: 'safe', summary: `${what}, which deletes nothing sooner.`, groups: [] }
      : null)
  );
}

/** People write the largest 64-bit number to mean for ever. */
function limitFrom(text: string): number | Unlimited {
  const value = Number(text);
  return value >= 0 && Number.isSafeInteger(value) ? value : 'unlimited';
}

function summarize(verdict: RetentionVerdict, topics: readonly TopicVerdict[]): string {
  if (topics.length === 0) return "The plan changes no watched topic's retention";
  const worst = topics.filter((topic) => topic.verdict === verdict);
  const names = shortList(
    worst.map(({ topic }) => topic),
    'topic',
  );
  const hurt = worst.flatMap(({ topic, groups }) =>
    groups.filter((one) => one.verdict === verdict).map(({ group }) => `${group} on ${topic}`),
  );
  return {
    'loses-data': `${shortList(hurt, 'reader')} would lose data`,
    'at-risk': `${shortList(hurt, 'reader')} would be at risk`,
    unknown: `Tideline cannot tell what the plan does to the readers of ${names}`,
    safe: `The plan hurts no known reader of ${names}`,
  }[verdict];
}
