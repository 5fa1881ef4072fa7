import { LIMITS, presentRetentionAnswer, presentStopAnswer } from '@tideline/api';
import * as core from '@tideline/core';
import { ApiError } from '../http/errors';
import { findGroup, findTopic } from '../reads/lookup';
import { checkedRange } from '../reads/range';
import type { Answer, CallOf } from './handler';

export async function whatIfStopped({ store, query }: CallOf<'whatIfStopped'>): Answer<'whatIfStopped'> {
  // A start of `now` was read a moment after the call began.
  const now = Date.now();
  const stop = checkedRange(query, LIMITS.planMs);
  if (stop.to <= now) throw new ApiError('bad-request', 'to: the stop must end in the future');
  const group = await findGroup(store, query);
  const question = await store.history.stopQuestion(group, {
    ...stop,
    now,
    readSpeed: query.readSpeed ?? null,
  });
  return presentStopAnswer(query, core.whatIfStopped(question));
}

export async function whatIfRetention({
  config,
  store,
  query,
  now,
}: CallOf<'whatIfRetention'>): Answer<'whatIfRetention'> {
  const { retentionMs = null, retentionBytes = null, deletes = null } = query;
  const proposal = { rules: config.rules, teams: config.teams, retentionMs, retentionBytes, deletes };
  const question = await store.history.retentionQuestion(await findTopic(store, query), proposal, now);
  return presentRetentionAnswer(question, core.whatIfRetention(question));
}
