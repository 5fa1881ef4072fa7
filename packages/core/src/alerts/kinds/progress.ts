import type { ProgressRule, Rule } from '../../model/settings';
import type { SubscriptionAssessment } from '../../model/subscription';
import type { AlertDetails, TrackedAlert } from '../alert';
import {
  type Active,
  commitsOf,
  NO_DETAILS,
  type Observation,
  subscriptionDetails,
  subscriptionKey,
  subscriptionSubject,
} from '../observation';
import { progressPaging } from '../paging';
import type { AlertPoll } from './kind';

/** What `reader-stalled` and `lag-age` go by, from a poll or from stored history. */
export type ProgressFacts = Pick<
  SubscriptionAssessment,
  | 'group'
  | 'topic'
  | 'status'
  | 'activity'
  | 'lag'
  | 'lagAgeMs'
  | 'debt'
  | 'standing'
  | 'dormant'
  | 'labels'
  | 'lastProgressAt'
> & { rule: ProgressRule & Pick<Rule, 'name' | 'runbookUrl' | 'pageDormant'> };

export interface ProgressReading {
  cluster: string;
  now: number;
  facts: ProgressFacts;
  commits(): Observation['commits'];
}

export type ProgressObserver = (
  reading: ProgressReading,
  open: TrackedAlert | undefined,
) => Observation | null;

/** `mayHold` spares the work for nearly every subscription in nearly every poll. */
export function observeEach(
  { subscriptions, open }: AlertPoll,
  concern: string,
  mayHold: (subscription: SubscriptionAssessment) => boolean,
  observe: ProgressObserver,
): (Observation | null)[] {
  const observations: (Observation | null)[] = [];
  for (const { cluster, subscription } of subscriptions.values()) {
    const alert = open.size > 0 ? open.get(subscriptionKey(concern, subscription)) : undefined;
    if (subscription.retired || !(alert || mayHold(subscription))) continue;
    const commits = (): Observation['commits'] => commitsOf(subscription);
    observations.push(
      observe({ cluster: cluster.cluster, now: cluster.sampledAt, facts: subscription, commits }, alert),
    );
  }
  return observations;
}

/** It has already waited for as long as its rule says, so it fires at once. */
export function progressAlert(
  { cluster, facts, commits }: ProgressReading,
  { key, kind, pages, summary }: { key: string; kind: TrackedAlert['kind']; pages: boolean; summary: string },
): Active {
  const { activity, lag, lagAgeMs } = facts;
  const details: AlertDetails = {
    ...NO_DETAILS,
    ...subscriptionDetails(facts),
    summary,
    activity,
    lag: lag?.toString() ?? null,
    lagAgeMs,
  };
  return {
    key,
    commits: commits(),
    state: 'active',
    subject: subscriptionSubject(cluster, facts),
    paging: progressPaging(kind, facts, pages),
    severity: 'warning',
    mayFire: () => true,
    details,
  };
}
