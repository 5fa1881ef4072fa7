import { mayStartHold } from '../../advice/holds/timing';
import { remedyFor } from '../../advice/remedy';
import { summarizeRemainder, summarizeSubscription } from '../../advice/summary';
import type { SubscriptionInContext } from '../../model/advice';
import type {
  AppliedRule,
  SubscriptionAssessment,
  SubscriptionPartitionAssessment,
} from '../../model/subscription';
import { isStandingStill } from '../../reader/cursor';
import type { AlertDetails, TrackedAlert } from '../alert';
import { readerOnTopic } from '../message/names';
import {
  type Cleared,
  cameMuchCloser,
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

export type RiskFacts = Pick<
  SubscriptionAssessment,
  | 'group'
  | 'topic'
  | 'status'
  | 'risk'
  | 'headroomMs'
  | 'retired'
  | 'standing'
  | 'doubt'
  | 'activity'
  | 'lastProgressAt'
> & { rule: Pick<AppliedRule, 'criticalMs' | 'pageDormant'> };

/** From a poll, or from stored history. The costly parts are asked for only when there is an alert. */
export interface RiskReading {
  cluster: string;
  now: number;
  facts: RiskFacts;
  commits(): Observation['commits'];
  details(): AlertDetails;
  /** History does not keep them. */
  partitions: readonly SubscriptionPartitionAssessment[];
}

export const retentionRisk: Kind = {
  label: 'Retention risk',
  about: 'subscription',
  observe: ({ subscriptions, losses, open, policy }) =>
    Array.from(subscriptions, ([key, context]) => {
      const alert = open.get(key);
      // A subscription has one alert for its data, which a loss takes over.
      const isTaken = losses.has(key) || alert?.kind === 'data-lost' || context.subscription.retired;
      return isTaken ? null : observeRisk(readRisk(context, policy), alert, policy);
    }),
  subject: readerOnTopic,
  outlook: (deadline) => deadline && `can lose data from ${deadline}`,
  recovery: 'The danger is over.',
};

export function readRisk(context: SubscriptionInContext, policy: AlertPolicy): RiskReading {
  const { subscription } = context;
  const { hold } = context.topic;
  return {
    cluster: context.cluster.cluster,
    now: context.cluster.sampledAt,
    // A hold that has reached its bound can buy no more time, which is urgent before the critical line.
    facts: hold?.pagesFor.includes(subscription.group) ? { ...subscription, risk: 'critical' } : subscription,
    commits: () => commitsOf(context.subscription),
    details: () => riskDetails(context, policy),
    partitions: context.subscription.partitions,
  };
}

/** Null when there is nothing to say, which is so for nearly every subscription in nearly every poll. */
export function observeRisk(
  reading: RiskReading,
  open: TrackedAlert | undefined,
  policy: AlertPolicy,
): Observation | null {
  const { cluster, now, facts } = reading;
  const { risk, status, retired, headroomMs, rule } = facts;
  const inDanger = !retired && (risk === 'critical' || risk === 'warning');
  if (!inDanger && !open) return null;

  const observed = { key: subscriptionKey('data', facts), commits: reading.commits() };
  // An unreadable partition keeps its risk but loses its figures; the last known deadline is the best there is.
  if (inDanger && !(open && status === 'unknown')) {
    const details = reading.details();
    const untilCriticalMs = headroomMs === null ? null : headroomMs - (rule.criticalMs ?? 0);
    return {
      ...observed,
      state: 'active',
      subject: subscriptionSubject(cluster, facts),
      paging: decidePaging({ kind: 'retention-risk', reader: facts, urgent: risk === 'critical' }),
      severity: risk,
      doubted:
        facts.doubt !== null || reading.partitions.some(({ committed, lag }) => committed === null && lag),
      troubledPartitions: troubledPartitionsOf(reading),
      worse:
        open && (cameMuchCloser(open, details.deadlineAt, now, policy) || hasNewTrouble(open, reading))
          ? 'page'
          : undefined,
      mayFire: (activeAt) =>
        risk === 'critical' || hasWaited(now - activeAt, policy.settings.pendingMs, untilCriticalMs, policy),
      details,
    };
  }
  if (retired) return { ...observed, state: 'cleared', resolution: 'retired' };
  const ending = open && status === 'ok' ? endingOf(reading, open) : null;
  if (ending) return { ...observed, state: 'cleared', ...ending };
  const recovering = status === 'recovering';
  return { ...observed, state: 'held', recovering, details: recovering ? reading.details() : {} };
}

export function troubledPartitionsOf({ partitions }: RiskReading): number[] {
  return partitions.filter(({ status }) => status !== 'ok').map(({ partition }) => partition);
}

/** What whoever acknowledged it did not see: a partition that was well is critical, or a reader that was reading has stopped. */
export function hasNewTrouble(open: TrackedAlert, { facts, partitions }: RiskReading): boolean {
  if (!open.acknowledgement || facts.risk !== 'critical') return false;
  const wasReading = open.activity === 'keeping-up' || open.activity === 'falling-behind';
  if (wasReading && isStandingStill(facts.activity)) return true;
  const seen = new Set(open.seenPartitions);
  return (
    seen.size > 0 && partitions.some(({ status, partition }) => status === 'critical' && !seen.has(partition))
  );
}

/** For a reader that is clear of its lines. Null until it shows whether it is reading. */
function endingOf(reading: RiskReading, open: TrackedAlert): Pick<Cleared, 'resolution' | 'ending'> | null {
  const { activity, lastProgressAt } = reading.facts;
  const { summary, lagAgeMs } = reading.details();
  // Just after a stall the pace still spans it, so a reader that is catching up fast seems to fall behind.
  const hasGained = (lagAgeMs ?? Infinity) < (open.lagAgeMs ?? 0);
  if (isStandingStill(activity) || (activity === 'falling-behind' && !hasGained)) {
    const ending = `The deadline has moved out, but the trouble has not ended: ${summary}`;
    return { resolution: 'mitigated', ending };
  }
  if (open.doubted) return { resolution: 'ended', ending: 'The offsets in doubt have been read or deleted.' };
  return activity === 'caught-up' || lastProgressAt === reading.now ? { resolution: 'recovered' } : null;
}

function riskDetails(context: SubscriptionInContext, policy: AlertPolicy): AlertDetails {
  const { subscription, topic } = context;
  const summary =
    subscription.status === 'lost' ? summarizeRemainder(context) : summarizeSubscription(context);
  return {
    ...NO_DETAILS,
    ...subscriptionDetails(subscription),
    summary: topic.hold && mayStartHold(subscription) ? `${summary} ${topic.hold.sentence}` : summary,
    deadlineAt: subscription.earliestLossAt,
    expectedAt: subscription.expectedLossAt,
    limit: subscription.limit,
    activity: subscription.activity,
    lag: subscription.lag?.toString() ?? null,
    lagAgeMs: subscription.lagAgeMs,
    remedy: remedyFor(context, policy.remedyBuysMs),
  };
}
