import type { SubscriptionInContext } from '../../model/advice';
import { DEFAULT_RULE } from '../../model/settings';
import type { SubscriptionAssessment } from '../../model/subscription';
import { linesFor } from '../../reader/lines';
import { formatDeadline } from '../../text/deadline';
import { formatInstant } from '../../text/duration';
import type { TrackedAlert } from '../alert';
import { readerOnTopic } from '../message/names';
import {
  commitsOf,
  hasWaited,
  NO_DETAILS,
  type Observation,
  subscriptionDetails,
  subscriptionKey,
  subscriptionSubject,
} from '../observation';
import { decidePaging } from '../paging';
import type { AlertPolicy } from '../settings';
import type { Kind } from './kind';

/** Keeps a short `offsets.retention.minutes` from warning of every idle group at once. */
const LARGEST_SHARE = 0.5;

export const commitsExpiring: Kind = {
  label: 'Commits expiring',
  about: 'subscription',
  observe: ({ subscriptions, open, policy }) =>
    Array.from(subscriptions.values(), (context) =>
      observeCommitExpiry(context, open.get(subscriptionKey('commits', context.subscription)), policy),
    ),
  subject: (alert) => `commits of ${readerOnTopic(alert)}`,
  outlook: (deadline) => (deadline ? `expire by ${deadline}` : 'are gone'),
  deadlineLabel: 'Commits expire',
  recovery: 'The commits are no longer about to expire.',
};

function observeCommitExpiry(
  { cluster, subscription }: SubscriptionInContext,
  open: TrackedAlert | undefined,
  policy: AlertPolicy,
): Observation | null {
  const { commitExpiry: expiry, commitsGoneAt, status, retired } = subscription;
  const now = cluster.sampledAt;
  const isNear =
    expiry !== null &&
    expiry.at - now < Math.min(policy.settings.commitExpiryWarningMs, expiry.retentionMs * LARGEST_SHARE);
  // A group that has lost data either has an alert for that, or was dead before Tideline first saw it.
  if (retired || (!open && (!isNear || status === 'lost' || commitsGoneAt !== null))) return null;

  const observed = { key: subscriptionKey('commits', subscription), commits: commitsOf(subscription) };
  if (commitsGoneAt === null && !isNear) {
    return status === 'unknown'
      ? { ...observed, state: 'held', recovering: false, details: {} }
      : { ...observed, state: 'cleared', resolution: 'recovered' };
  }
  const leftMs = (commitsGoneAt ?? expiry?.at ?? now) - now;
  // A reader that starts again without commits may skip whatever it had not read.
  const urgent =
    hasUnreadRecords(subscription) &&
    leftMs < linesFor(DEFAULT_RULE, expiry?.retentionMs ?? Infinity).criticalMs;
  return {
    ...observed,
    state: 'active',
    subject: subscriptionSubject(cluster.cluster, subscription),
    paging: decidePaging({ kind: 'commits-expiring', reader: subscription, urgent }),
    severity: urgent || commitsGoneAt !== null ? 'critical' : 'warning',
    worse: commitsGoneAt !== null && open?.deadlineAt !== null ? 'message' : undefined,
    mayFire: (activeAt) => urgent || hasWaited(now - activeAt, policy.settings.pendingMs, leftMs, policy),
    details: {
      ...NO_DETAILS,
      ...subscriptionDetails(subscription),
      summary: describe(subscription, leftMs, now),
      deadlineAt: commitsGoneAt === null ? now + leftMs : null,
      activity: subscription.activity,
      lag: subscription.lag?.toString() ?? null,
    },
  };
}

function hasUnreadRecords({ partitions }: SubscriptionAssessment): boolean {
  return partitions.some(
    ({ lag, committed, mayBeMarkers }) => Boolean(lag) && committed !== null && !mayBeMarkers,
  );
}

function describe(subscription: SubscriptionAssessment, leftMs: number, now: number): string {
  const { group, topic, commitsGoneAt, commitExpiry } = subscription;
  const commits = `The commits of group ${group} on topic ${topic}`;
  if (commitsGoneAt !== null) {
    return `${commits} were found gone at ${formatInstant(commitsGoneAt)}. Restore the last known ones from the dashboard before it starts again, or it will follow auto.offset.reset.`;
  }
  const when =
    leftMs <= 0
      ? 'at any moment'
      : formatDeadline(now + leftMs, leftMs, commitExpiry?.exact ? 'in' : 'within');
  return `${commits} expire ${when}, because the group is idle (offsets.retention.minutes). Start a member or commit again to keep its place, or retire the subscription.`;
}
