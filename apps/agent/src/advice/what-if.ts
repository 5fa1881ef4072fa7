import type { ApiRetentionAnswer } from '@tideline/api';
import { presentRetentionAnswer, presentStopAnswer } from '@tideline/api';
import type { RetentionProposal, RetentionQuestion, RetentionVerdict } from '@tideline/core';
import { type Unlimited, UserError, whatIfRetention, whatIfStopped } from '@tideline/core';
import type { Store, TopicDetail } from '@tideline/store';
import { exitCodeOf } from '../check/verdict';
import { print, printJson } from '../cli/terminal';
import { formatRetentionAnswer, formatStopAnswer } from './format-advice';
import { parseMoment } from './moment';
import { type GroupOptions, storedCluster, storedGroup } from './stored';

export interface StopOptions extends GroupOptions {
  from: string;
  to?: string;
  for?: number;
  readSpeed?: number;
  json?: boolean;
}

export interface RetentionOptions {
  cluster?: string;
  topic: string;
  retentionMs?: number | Unlimited;
  retentionBytes?: number | Unlimited;
  json?: boolean;
}

/** What gives each reader its lines. */
export type Terms = Pick<RetentionQuestion, 'rules' | 'teams'>;

function stopSpan(options: StopOptions, now: number): { from: number; to: number } {
  const from = parseMoment('--from', options.from, now, now);
  if (options.for !== undefined) return { from, to: from + options.for };
  if (options.to === undefined) throw new UserError('say when the group returns, with --to or --for');
  const to = parseMoment('--to', options.to, now, from);
  if (to <= Math.max(from, now)) throw new UserError('--to must be in the future, and later than --from');
  return { from, to };
}

/** Returns the exit code, which follows `check`, so that a deployment script can ask first. */
export async function answerStop(store: Store, options: StopOptions): Promise<number> {
  const now = Date.now();
  const span = stopSpan(options, now);
  const group = await storedGroup(store, options);
  const { cluster } = group;
  const answer = whatIfStopped(
    await store.history.stopQuestion(group, { ...span, now, readSpeed: options.readSpeed ?? null }),
  );

  if (options.json)
    printJson(presentStopAnswer({ cluster: cluster.cluster, group: options.group, ...span }, answer));
  else print(formatStopAnswer(span.from, span.to, answer));
  return exitCodeOf(({ safe: 'ok', unsafe: 'critical', unknown: 'unknown' } as const)[answer.verdict]);
}

export async function answerRetention(
  store: Store,
  { rules, teams }: Terms,
  options: RetentionOptions,
): Promise<number> {
  const { topic, retentionMs = null, retentionBytes = null } = options;
  if (retentionMs === null && retentionBytes === null) {
    throw new UserError('give the new limit with --retention-ms, --retention-bytes or both');
  }
  const { cluster } = await storedCluster(store, options.cluster);
  const found = await store.current.topic({ cluster, topic });
  if (!found) throw new UserError(`there is no watched topic "${topic}" in cluster ${cluster}`);
  const answer = await askRetention(store, found, {
    rules,
    teams,
    retentionMs,
    retentionBytes,
    deletes: null,
  });
  if (options.json) printJson(answer);
  else print(formatRetentionAnswer(answer));
  return retentionExitCode(answer.verdict);
}

export async function askRetention(
  store: Store,
  topic: TopicDetail,
  proposal: RetentionProposal & Terms,
): Promise<ApiRetentionAnswer> {
  const question = await store.history.retentionQuestion(topic, proposal, Date.now());
  return presentRetentionAnswer(question, whatIfRetention(question));
}

export function retentionExitCode(verdict: RetentionVerdict): number {
  return exitCodeOf(
    ({ 'loses-data': 'critical', 'at-risk': 'warning', unknown: 'unknown', safe: 'ok' } as const)[verdict],
  );
}
