import { groupBy } from '../../math/group-by';
import { type PagerIncident, SEVERITIES, type Severity, type TrackedAlert } from '../alert';
import { hasWaited } from '../observation';
import type { ChannelPlan } from './channel-plan';

interface Holding {
  incident: PagerIncident;
  alert: TrackedAlert;
}

/**
 * For a pager that keeps incidents. Whatever is new or worse opens one under a new key, because an update
 * to an open incident wakes nobody. An incident ends with the last of its alerts.
 */
export function planIncidents(plan: ChannelPlan, alerts: readonly TrackedAlert[]): void {
  const news = alerts.filter((alert) => plan.wants(alert) && plan.isNews(alert));
  if (news.some((alert) => plan.cannotWait(alert))) openIncidents(plan, news, alerts);

  for (const [key, holdings] of groupBy(holdingsOf(plan, alerts), ({ incident }) => incident.key)) {
    const members = holdings.map(({ alert }) => alert);
    const open = members.filter(({ state }) => state !== 'resolved');
    const current = open.filter((alert) => plan.noticeOf(alert)?.incidents.at(-1)?.key === key);
    if (open.length === 0) {
      plan.send('resolved', members, key);
    } else if (current.every(({ acknowledgement }) => acknowledgement !== null)) {
      if (current.some((alert) => !plan.noticeOf(alert)?.acknowledged))
        plan.send('acknowledged', current, key);
    } else {
      const loud = current.filter((alert) => plan.wants(alert) && !plan.isNews(alert));
      if (loud.some((alert) => plan.needsReminder(alert))) plan.send('reminder', loud, key);
    }
  }
}

function holdingsOf(plan: ChannelPlan, alerts: readonly TrackedAlert[]): Holding[] {
  return alerts.flatMap((alert) =>
    (plan.noticeOf(alert)?.incidents ?? []).map((incident) => ({ incident, alert })),
  );
}

function openIncidents(plan: ChannelPlan, news: TrackedAlert[], alerts: readonly TrackedAlert[]): void {
  const { now, policy, newId } = plan.context;
  const { stormGroups, stormWindowMs } = policy.settings;
  const open = (scope: PagerIncident['scope'], members: TrackedAlert[]): void => {
    const incident: PagerIncident = { key: newId(), scope, severity: worstSeverity(members), openedAt: now };
    plan.send('firing', members, incident.key);
    for (const alert of members) plan.record(alert, incident);
  };
  for (const alert of news) if (alert.group === null) open('group', [alert]);

  // Whoever has acknowledged a page has seen only what it held, so it holds back nothing.
  const lately = holdingsOf(plan, alerts).filter(
    ({ incident, alert }) =>
      alert.group !== null &&
      alert.state !== 'resolved' &&
      alert.acknowledgement === null &&
      !plan.noticeOf(alert)?.acknowledged &&
      Math.abs(now - incident.openedAt) < 2 * stormWindowMs,
  );
  const ringing = lately.filter(({ incident }) => now - incident.openedAt < stormWindowMs);
  const inStorm = ringing.some(({ incident }) => incident.scope === 'cluster');
  const ringingGroups = new Set(ringing.map(({ alert }) => alert.group));
  const due = [...groupBy(news, ({ group }) => group)].flatMap(([group, members]) => {
    const mayGather =
      (inStorm || ringingGroups.has(group)) && members.every((alert) => canGather(plan, alert));
    return group === null || mayGather ? [] : [members];
  });
  if (due.length === 0) return;

  const pagedLately = [...ringing, ...lately.filter(({ incident }) => incident.scope === 'cluster')];
  const together = new Set(
    [...due.flat(), ...pagedLately.map(({ alert }) => alert)].map(({ group }) => group),
  );
  if (together.size > stormGroups)
    open(
      'cluster',
      news.filter(({ group }) => group !== null),
    );
  else for (const members of due) open('group', members);
}

/** While a page is ringing, the next may wait for others to share it, within a tenth of the time that is left. */
function canGather(plan: ChannelPlan, alert: TrackedAlert): boolean {
  const { now, policy } = plan.context;
  const wasPaged = plan.noticeOf(alert)?.pages === true;
  if (alert.idleReaders.length > 0 && !wasPaged) return false;
  const isPast = alert.kind === 'data-lost' && (wasPaged || alert.deadlineAt === null);
  const timeLeftMs = isPast || alert.deadlineAt === null ? null : alert.deadlineAt - now;
  return !hasWaited(now - alert.worsenedAt, policy.settings.stormWindowMs, timeLeftMs, policy);
}

function worstSeverity(alerts: readonly TrackedAlert[]): Severity {
  return SEVERITIES.findLast((severity) => alerts.some((alert) => alert.severity === severity)) ?? 'warning';
}
