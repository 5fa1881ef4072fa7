import { NO_TEAMS, ownerOf } from '../../model/team';
import { DAY, MINUTE } from '../../text/duration';
import type { Alert } from '../alert';
import { isNotice } from '../kinds';
import type { AlertPolicy } from '../settings';

function pageUrl(publicUrl: string, path: string, query: Record<string, string | number>): string {
  const parameters = Object.entries(query).map(([name, value]): [string, string] => [name, String(value)]);
  return `${publicUrl}${path}?${new URLSearchParams(parameters)}`;
}

/** From before the group fell behind until after the deadline. */
function rangeOf(alert: Alert, now: number): { from: number; to: number } {
  const lookBackMs = alert.volume ? DAY : (alert.lagAgeMs ?? 0);
  const from = Math.min(alert.activeAt, alert.updatedAt - lookBackMs);
  const to = alert.state === 'resolved' ? now : Math.max(now, alert.expectedAt ?? alert.deadlineAt ?? now);
  const marginMs = Math.max(5 * MINUTE, (to - from) / 5);
  return { from: Math.max(0, Math.round(from - marginMs)), to: Math.round(to + marginMs) };
}

export function alertLink(publicUrl: string | null, alert: Alert, now: number): string | null {
  if (publicUrl === null) return null;
  const { cluster, group, topic } = alert;
  const range = rangeOf(alert, now);
  // Its subscription has no page.
  if (isNotice(alert)) return pageUrl(publicUrl, '/alerts', { id: alert.id });
  if (group !== null && topic !== null) {
    return pageUrl(publicUrl, '/subscription', { cluster, group, topic, ...range });
  }
  return pageUrl(publicUrl, alert.volume ? '/storage' : '/status', { cluster, ...range });
}

/** The narrowest page that shows all of these alerts. */
export function notificationLink(
  { publicUrl, teams = NO_TEAMS }: Pick<AlertPolicy, 'publicUrl' | 'teams'>,
  alerts: readonly Alert[],
  now: number,
): string | null {
  const [worst] = alerts;
  if (publicUrl === null || !worst) return null;
  if (alerts.length === 1) return alertLink(publicUrl, worst, now);
  const { cluster, group } = worst;
  const team = ownerOf(teams, worst);
  const isOneTeam = team !== null && alerts.every((alert) => ownerOf(teams, alert) === team);
  return group !== null && alerts.every((alert) => alert.group === group)
    ? pageUrl(publicUrl, '/group', { cluster, group, ...rangeOf(worst, now) })
    : pageUrl(publicUrl, '/alerts', { cluster, ...(isOneTeam && { team }) });
}
