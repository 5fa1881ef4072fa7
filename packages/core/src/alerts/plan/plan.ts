import { mostKnown } from '../../math/aggregate';
import type { TrackedAlert } from '../alert';
import type { ChannelSummary } from '../channel';
import { isNotice } from '../kinds';
import type { Notification } from '../notification';
import { hasWaited } from '../observation';
import { ChannelPlan, isRecoveringRisk, type PlanContext } from './channel-plan';
import { planIncidents } from './incidents';
import { Router } from './routing';

/** Decides what each channel is told in this poll, and records that in the alerts' notices. */
export function planNotifications(
  alerts: readonly TrackedAlert[],
  router: Router,
  context: PlanContext,
): Notification[] {
  const routed = new Map(alerts.map((alert) => [alert, router.channelsFor(alert)]));
  return context.policy.channels.flatMap((channel) => {
    const isRouted = (alert: TrackedAlert): boolean => routed.get(alert)?.includes(channel) ?? false;
    const plan = new ChannelPlan(channel, router, context, isRouted);
    const own = alerts.filter((alert) => isRouted(alert) || plan.noticeOf(alert));
    if (plan.traits.takes === 'incidents') planIncidents(plan, own);
    else planMessages(plan, own);
    return plan.notifications;
  });
}

function planMessages(plan: ChannelPlan, alerts: readonly TrackedAlert[]): void {
  const wanted = alerts.filter((alert) => plan.wants(alert));
  if (plan.traits.takes === 'states') {
    const news = wanted.filter((alert) => plan.isNews(alert));
    // It must hear of every change to an alert's labels.
    plan.send('firing', [...new Set([...news, ...alerts.filter((alert) => isRelabelled(plan, alert))])]);
  } else {
    const followed = wanted.filter((alert) => !isDormant(alert) && !isNotice(alert));
    const news = followed.filter((alert) => plan.isNews(alert));
    const known = followed.filter((alert) => !plan.isNews(alert) && !isRecoveringRisk(alert));
    if (news.some((alert) => plan.cannotWait(alert))) plan.send('firing', news);
    plan.send(
      'firing',
      wanted.filter((alert) => isNotice(alert) && plan.isUntold(alert)),
    );
    planDormant(plan, wanted, alerts);
    // All go together, so that alerts that began at different times come to share one timer.
    if (known.some((alert) => plan.needsReminder(alert))) plan.send('reminder', known);
  }
  // A channel that heard of the start hears of the end, whatever has been silenced or rerouted since.
  plan.send(
    'resolved',
    alerts.filter((alert) => alert.state === 'resolved' && plan.noticeOf(alert)),
  );
}

function isDormant({ exemption }: TrackedAlert): boolean {
  return exemption === 'dormant';
}

/** Each is told of once, all together. Later ones gather for as long as a reminder would wait, if they have the time. */
function planDormant(
  plan: ChannelPlan,
  wanted: readonly TrackedAlert[],
  alerts: readonly TrackedAlert[],
): void {
  const { now, policy } = plan.context;
  const untold = wanted.filter((alert) => isDormant(alert) && plan.isUntold(alert));
  const toldAt = mostKnown(alerts.filter(isDormant), (alert) => plan.noticeOf(alert)?.at ?? null);
  const isDue = (alert: TrackedAlert): boolean => {
    if (alert.kind === 'data-lost' || plan.wasRefused(alert)) return true;
    if (toldAt === null) return plan.cannotWait(alert);
    const timeLeftMs = alert.deadlineAt === null ? null : alert.deadlineAt - now;
    return (
      now - toldAt >= policy.settings.repeatMs ||
      hasWaited(now - alert.activeAt, Infinity, timeLeftMs, policy)
    );
  };
  if (untold.some(isDue)) plan.send('firing', untold);
}

function isRelabelled(plan: ChannelPlan, alert: TrackedAlert): boolean {
  const notice = plan.noticeOf(alert);
  if (!notice || alert.state !== 'firing' || alert.silenceId !== null) return false;
  return notice.kind !== alert.kind || notice.severity !== alert.severity || notice.pages !== alert.pages;
}

/** For a channel that takes states: these restate all that it was told is firing. */
export function restateFiring(
  open: readonly TrackedAlert[],
  channel: ChannelSummary,
  context: PlanContext,
): Notification[] {
  const plan = new ChannelPlan(channel, new Router(context.policy, []), context, () => true);
  const asTold = open.flatMap((alert) => {
    const notice = plan.noticeOf(alert);
    return notice ? { ...alert, kind: notice.kind, severity: notice.severity, pages: notice.pages } : [];
  });
  plan.send('reminder', asTold);
  return plan.notifications;
}
