import { presentRetentionAnswer, presentStopAnswer } from '@tideline/api';
import {
  type RetentionAnswer,
  type Rule,
  type Unlimited,
  UserError,
  WEEK,
  whatIfRetention,
  whatIfStopped,
} from '@tideline/core';
import type { Store } from '@tideline/store';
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
  const { cluster, subscriptions } = await storedGroup(store, options);
  const past = { from: now - 2 * WEEK, to: now };
  const withTraffic = await Promise.all(
    subscriptions.map(async (one) => ({
      ...one,
      traffic: await store.history.traffic({ cluster: cluster.cluster, topic: one.topic.topic }, past),
    })),
  );
  const readSpeed = options.readSpeed ?? null;
  const answer = whatIfStopped({ cluster, subscriptions: withTraffic, ...span, readSpeed });
  if (options.json)
    printJson(presentStopAnswer({ cluster: cluster.cluster, group: options.group, ...span }, answer));
  else print(formatStopAnswer(span.from, span.to, answer));
  return exitCodeOf(({ safe: 'ok', unsafe: 'critical', unknown: 'unknown' } as const)[answer.verdict]);
}

export async function answerRetention(
  store: Store,
  rules: readonly Rule[],
  options: RetentionOptions,
): Promise<number> {
  const { topic, retentionMs = null, retentionBytes = null } = options;
  if (retentionMs === null && retentionBytes === null) {
    throw new UserError('give the new limit with --retention-ms, --retention-bytes or both');
  }
  const { cluster } = await storedCluster(store, options.cluster);
  const found = await store.current.topic({ cluster, topic });
  if (!found) throw new UserError(`there is no watched topic "${topic}" in cluster ${cluster}`);
  const question = { ...found, rules, retentionMs, retentionBytes };
  const answer = whatIfRetention(question);
  if (options.json) printJson(presentRetentionAnswer(question, answer));
  else print(formatRetentionAnswer(answer));
  return retentionExitCode(answer);
}

function retentionExitCode({ groups }: RetentionAnswer): number {
  const verdicts = new Set(groups.map(({ verdict }) => verdict));
  if (verdicts.has('loses-data')) return exitCodeOf('critical');
  if (verdicts.has('at-risk')) return exitCodeOf('warning');
  return exitCodeOf(verdicts.has('unknown') ? 'unknown' : 'ok');
}
