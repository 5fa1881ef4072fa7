import { groupBy } from '../math/group-by';
import type { ClusterAssessment } from '../model/assessment';
import type { Cause } from '../model/cause';
import type { ClusterEvent } from '../model/event';
import type { Retirement } from '../model/settings';
import { NO_TEAMS, ownedLabels } from '../model/team';
import type { IdleReader, TimelineEntry, TrackedAlert } from './alert';
import { applyAcknowledgement, applySilences, withRetirement } from './decisions';
import { isNotice, KINDS } from './kinds';
import {
  advance,
  closeAcknowledgedLoss,
  isSettled,
  type Note,
  newAlert,
  noteCause,
  resolve,
} from './life-cycle';
import type { AlertBatch, UndeliveredPage } from './notification';
import { type Observation, readerKey } from './observation';
import { observeCluster } from './observe';
import { quietByDecision, quietReasonOf } from './paging';
import { planNotifications } from './plan/plan';
import { Router } from './plan/routing';
import { callRoll, coverNamed, namedReaders, type RollEntry, rollOf } from './roll-call';
import type { AlertPolicy } from './settings';
import type { AlertDecisions } from './silence';
import { joinThreads } from './threads';

export interface EvaluationInput {
  /** The cluster's pending and firing alerts. They are not changed. */
  open: readonly TrackedAlert[];
  decisions: AlertDecisions;
  /** Those under which the poll was assessed. */
  retirements?: readonly Retirement[];
  policy: AlertPolicy;
  /** Pages that have not got through, so that another way can be tried. */
  undelivered?: readonly UndeliveredPage[];
  /** A new id that is safe in a URL and holds no dot. */
  newId(): string;
}

export interface Evaluation {
  open: TrackedAlert[];
  batch: AlertBatch;
  /** For `noteNamedReaders`. */
  named: IdleReader[];
}

/** One poll's step for one cluster: observe, advance, silence, then decide what to send. */
export function evaluateAlerts(assessment: ClusterAssessment, input: EvaluationInput): Evaluation {
  const observations = coverNamed(observeCluster(assessment, input.open, input.policy), input.open);
  const causes = new Map(
    assessment.subscriptions.flatMap((each) => (each.cause ? [[readerKey(each), each.cause]] : [])),
  );
  return evaluateObservations({ ...assessment, observations, causes, roll: () => rollOf(assessment) }, input);
}

export interface ObservedPoll {
  cluster: string;
  sampledAt: number;
  observations: readonly Observation[];
  events: readonly ClusterEvent[];
  /** By `readerKey`. */
  causes?: ReadonlyMap<string, Cause>;
  /** The idle readers that no page has named yet. */
  roll?(): RollEntry[];
}

export function evaluateObservations(poll: ObservedPoll, input: EvaluationInput): Evaluation {
  const { cluster, sampledAt: now } = poll;
  const { decisions, policy, newId } = input;
  const joined = joinThreads(poll.observations, input.open, now, policy);
  const observations = new Map(joined.map((observation) => [observation.key, observation]));
  const nextKeys = new Map(
    joined.flatMap((each) => (each.state === 'active' && each.continues ? [[each.continues, each.key]] : [])),
  );
  const continued = input.open.map((alert) => ({ ...alert, key: nextKeys.get(alert.key) ?? alert.key }));
  const acknowledgements = groupBy(decisions.acknowledgements, ({ alertId }) => alertId);
  const events = groupBy(poll.events, ({ topic }) => topic);
  const known = new Set(continued.map(({ key }) => key));
  const opened = joined.flatMap((observation) =>
    observation.state === 'active' && !known.has(observation.key) ? newAlert(newId(), observation, now) : [],
  );
  const alerts = [...continued, ...opened];
  const timeline: TimelineEntry[] = [];

  const noteOn = (alert: TrackedAlert): Note => {
    const commits = observations.get(alert.key)?.commits ?? null;
    return (type, message) =>
      timeline.push({
        id: newId(),
        alertId: alert.id,
        at: now,
        type,
        severity: alert.severity,
        message,
        commits,
      });
  };

  for (const alert of alerts) {
    const observation = observations.get(alert.key);
    const note = noteOn(alert);
    for (const { group, message } of events.get(alert.topic ?? '') ?? []) {
      if (group === null || group === alert.group) note('cluster-event', message);
    }
    applyAcknowledgement(alert, acknowledgements.get(alert.id) ?? [], note);
    if (observation) advance(alert, withRetirement(observation, alert, input.retirements ?? []), now, note);
    // Also for those that no poll describes any more, such as a past loss or a reader that is gone.
    alert.labels = ownedLabels(policy.teams ?? NO_TEAMS, alert);
    const cause = KINDS[alert.kind].about === 'subscription' && poll.causes?.get(readerKey(alert));
    if (cause && !isSettled(alert)) noteCause(alert, cause, now, note);
    closeAcknowledgedLoss(alert, now, note);
    if (alert.state === 'pending' && !known.has(alert.key)) note('pending', alert.summary);
    if (alert.state === 'firing') applySilences(alert, decisions.silences, now, policy.pollIntervalMs, note);
  }

  const dropped = new Set(alerts.filter(clearedWhilePending).map(({ id }) => id));
  const kept = alerts.filter(({ id }) => !dropped.has(id));
  const router = new Router(policy, input.undelivered ?? []);
  if (poll.roll) callRoll(kept, poll.roll, router);
  for (const alert of kept) {
    if (alert.state !== 'resolved')
      alert.quietReason = quietReasonOf(alert, router.channelsFor(alert).length > 0);
  }
  const notices = kept.filter(isNotice);
  const delivered = new Set(notices.filter((alert) => router.reachedSomeone(alert)));
  const notifications = planNotifications(kept, router, { cluster, now, policy, newId });
  for (const alert of notices) {
    const isOver = delivered.has(alert) || alert.notices.length === 0 || quietByDecision(alert) !== null;
    if (isOver) resolve(alert, 'ended', now, noteOn(alert));
  }
  const before = new Map(input.open.map((alert) => [alert.id, alert]));
  return {
    open: kept.filter(({ state }) => state !== 'resolved'),
    named: namedReaders(input.open, router),
    batch: {
      alerts: kept.filter((alert) => hasChanged(alert, before.get(alert.id))),
      droppedAlertIds: [...dropped],
      timeline: timeline.filter(({ alertId }) => !dropped.has(alertId)),
      outbox: notifications.map((notification) => ({ notification, attempts: 0, nextAttemptAt: now })),
    },
  };
}

function clearedWhilePending({ state, firedAt }: TrackedAlert): boolean {
  return state === 'resolved' && firedAt === null;
}

/** Fields are replaced, never changed in place, so comparing them one deep is enough. */
function hasChanged(alert: TrackedAlert, before: TrackedAlert | undefined): boolean {
  return !before || (Object.keys(alert) as (keyof TrackedAlert)[]).some((key) => alert[key] !== before[key]);
}
