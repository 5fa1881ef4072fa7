import type { Labels } from '../../model/labels';
import type { LossIncident } from '../../model/loss';
import type { Rule } from '../../model/settings';
import { isStalled } from '../../reader/debt';
import { type Alert, type TrackedAlert, withoutTracking } from '../alert';
import { evaluateObservations } from '../evaluate';
import { isNews, observeAftermath, observeLoss } from '../kinds/data-lost';
import { observeLagAge } from '../kinds/lag-age';
import type { ProgressReading } from '../kinds/progress';
import { observeStall } from '../kinds/reader-stalled';
import { observeRisk, type RiskFacts } from '../kinds/retention-risk';
import { isSettled } from '../life-cycle';
import type { Notification } from '../notification';
import {
  NO_DETAILS,
  type Observation,
  readerKey,
  subscriptionDetails,
  subscriptionKey,
} from '../observation';
import type { AlertPolicy } from '../settings';
import type { Silence } from '../silence';
import type { StatusChange } from './status-track';

export interface PastSubscription {
  group: string;
  topic: string;
  rule: Rule;
  labels: Labels;
  dormant: boolean;
  changes: readonly StatusChange[];
  losses: readonly LossIncident[];
  /** Its last sample, if it has since gone or been retired. */
  endedAt: number | null;
}

export interface ReplayRequest {
  cluster: string;
  subscriptions: readonly PastSubscription[];
  silences: readonly Silence[];
  policy: AlertPolicy;
  until: number;
}

export interface Replay {
  /** Those that fired, oldest first. */
  alerts: Alert[];
  /** Without reminders, which depend on how soon people would have acknowledged. */
  notifications: Notification[];
}

/** Runs past statuses through the same life cycle, routing and grouping as live polls. */
export function replayAlerts(request: ReplayRequest): Replay {
  const { cluster, silences, until } = request;
  const policy = { ...request.policy, settings: { ...request.policy.settings, repeatMs: Infinity } };
  const moments = momentsOf(request);
  const alerts = new Map<string, TrackedAlert>();
  const notifications: Notification[] = [];
  const inPlay = new Map<string, PastSubscription>();
  let open: TrackedAlert[] = [];
  let ids = 0;
  let next = 0;

  for (let now = moments[0]?.at ?? Infinity; now <= until; ) {
    for (; (moments[next]?.at ?? Infinity) <= now; next++) {
      const past = moments[next]?.past;
      if (past) inPlay.set(readerKey(past), past);
    }
    const byKey = new Map(open.map((alert) => [alert.key, alert]));
    const observations = [...inPlay.values()]
      .flatMap((past) => [
        observeData(cluster, past, now, byKey.get(subscriptionKey('data', past)), policy),
        ...observeProgress(cluster, past, now, byKey),
      ])
      .filter((observation) => observation !== null);
    // A loss is taken as acknowledged once its danger is over.
    const acknowledgements = open
      .filter(isSettled)
      .map(({ id, revision }) => ({ alertId: id, revision, author: 'replay', note: '', at: now }));
    const input = { open, decisions: { silences, acknowledgements }, policy, newId: () => String(++ids) };
    const evaluation = evaluateObservations({ cluster, sampledAt: now, observations, events: [] }, input);
    open = evaluation.open;
    for (const alert of evaluation.batch.alerts) if (alert.firedAt !== null) alerts.set(alert.id, alert);
    notifications.push(...evaluation.batch.outbox.map(({ notification }) => notification));

    const openKeys = new Set(open.map(readerKey));
    for (const key of inPlay.keys()) if (!openKeys.has(key)) inPlay.delete(key);
    const isWaiting = open.some((alert) => mayChangeByItself(alert, now, policy));
    now = Math.min(moments[next]?.at ?? Infinity, isWaiting ? now + policy.pollIntervalMs : Infinity);
  }
  return { alerts: [...alerts.values()].map(withoutTracking), notifications };
}

/** Between these nothing changes, so a month takes a few thousand steps rather than a step for each poll. */
function momentsOf({ subscriptions, silences }: ReplayRequest): { at: number; past?: PastSubscription }[] {
  const ofSubscriptions = subscriptions.flatMap((past) =>
    [
      ...past.changes.map(({ at }) => at),
      ...past.losses.map(({ openedAt }) => openedAt),
      past.endedAt ?? Infinity,
    ].map((at) => ({ at, past })),
  );
  const ofSilences = silences.flatMap(({ startsAt, endsAt }) => [{ at: startsAt }, { at: endsAt }]);
  return [...ofSubscriptions, ...ofSilences].filter(({ at }) => at < Infinity).sort((a, b) => a.at - b.at);
}

function mayChangeByItself(alert: TrackedAlert, now: number, { settings }: AlertPolicy): boolean {
  return isSettled(alert) || now - alert.worsenedAt <= Math.max(settings.pendingMs, settings.groupWaitMs);
}

function observeProgress(
  cluster: string,
  past: PastSubscription,
  now: number,
  open: ReadonlyMap<string, TrackedAlert>,
): (Observation | null)[] {
  const { group, topic, rule, dormant } = past;
  const { status = 'ok', debt = null, at = now } = past.changes.findLast((change) => change.at <= now) ?? {};
  const reading: ProgressReading = {
    cluster,
    now,
    commits: () => null,
    facts: {
      group,
      topic,
      rule,
      labels: past.labels,
      dormant,
      standing: dormant ? 'dormant' : 'alive',
      status,
      activity: 'unknown',
      lag: null,
      lagAgeMs: debt?.ageMs ?? 0,
      debt,
      lastProgressAt: at,
    },
  };
  return [
    { concern: 'stall', observe: observeStall },
    { concern: 'age', observe: observeLagAge },
  ].map(({ concern, observe }) => {
    const key = subscriptionKey(concern, past);
    if (now < (past.endedAt ?? Infinity)) return observe(reading, open.get(key));
    return { key, commits: null, state: 'cleared', resolution: 'retired' };
  });
}

function observeData(
  cluster: string,
  past: PastSubscription,
  now: number,
  open: TrackedAlert | undefined,
  policy: AlertPolicy,
): Observation | null {
  const { group, topic, rule, dormant } = past;
  const change = past.changes.findLast(({ at }) => at <= now);
  const { status = 'ok', headroomMs = null, criticalMs = null, debt = null, at = now } = change ?? {};
  const facts: RiskFacts = {
    group,
    topic,
    standing: dormant ? 'dormant' : 'alive',
    doubt: null,
    // A risk that ends under a stall was mitigated, not recovered from.
    activity: debt && isStalled(debt, rule) ? 'stalled' : 'caught-up',
    lastProgressAt: null,
    status,
    risk: status === 'lost' ? 'unknown' : status,
    headroomMs,
    retired: now >= (past.endedAt ?? Infinity),
    rule: { criticalMs, pageDormant: rule.pageDormant },
  };
  const details = { ...NO_DETAILS, ...subscriptionDetails({ rule, labels: past.labels, dormant }) };

  const loss = past.losses.find(
    (incident) => incident.openedAt === now && isNews({ ...incident, closedAt: null }),
  );
  const deadlineAt = headroomMs === null ? null : at + headroomMs;
  const reading = {
    cluster,
    now,
    facts,
    partitions: [],
    commits: () => null,
    details: () => ({ ...details, deadlineAt }),
  };
  if (loss) return observeLoss([loss], reading, open, policy);
  if (open?.kind === 'data-lost' && !facts.retired) return observeAftermath(reading, open, policy);
  return observeRisk(reading, open, policy);
}
