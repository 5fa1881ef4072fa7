import {
  type AlertKind,
  type AlertmanagerChannel,
  itemOf,
  MINUTE,
  type Notification,
  type NotifiedAlert,
} from '@tideline/core';
import type { Attempt } from '../attempt';
import { joinUrl } from '../http';
import { layOut, toPlainText } from '../layout';
import type { Outcome } from '../outcome';

/** Alertmanager ends an alert that is not sent again, so three restatements in a row may fail. */
export const RESTATE_EVERY_MS = MINUTE;
const VALID_FOR_MS = 4 * RESTATE_EVERY_MS;

/** `data-lost` becomes `TidelineDataLost`. */
function alertNameOf(kind: AlertKind): string {
  return `Tideline${kind.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase())}`;
}

/** One replica is enough: a replica that missed a change hears it in the next restatement, or lets it expire. */
export async function sendAlertmanager(
  channel: AlertmanagerChannel,
  notification: Notification,
  attempt: Attempt,
): Promise<Outcome> {
  const { now } = attempt;
  const alerts =
    notification.reason === 'test'
      ? [testAlert(notification, now)]
      : notification.alerts.flatMap((alert) => toPosted(alert, now));
  const { proxy, headers } = channel;
  const request = { proxy, headers, body: JSON.stringify(alerts) };
  const outcomes = await Promise.all(
    channel.urls.map((url) => {
      const endpoint = joinUrl(url.replace(/\/api\/v2\/alerts\/?$/, ''), '/api/v2/alerts');
      return attempt.http({ ...request, url: endpoint }, attempt);
    }),
  );
  return outcomes.reduce((best, next) => (best.delivered || (!next.delivered && !next.retry) ? best : next));
}

/** The labels are the identity, so an alert whose labels change is ended under the old ones. */
function toPosted(alert: NotifiedAlert, now: number): object[] {
  const item = itemOf(alert);
  const description = toPlainText(layOut({ title: '', tone: 'calm', link: null, items: [item], total: 1 }));
  const posted = (labels: Record<string, string>, endsAt: number): object => ({
    labels,
    annotations: {
      summary: item.headline,
      description,
      ...(alert.runbookUrl && { runbook_url: alert.runbookUrl }),
    },
    startsAt: new Date(Math.min(alert.worsenedAt, now)).toISOString(),
    endsAt: new Date(endsAt).toISOString(),
    ...(alert.link && { generatorURL: alert.link }),
  });
  const labels = labelsOf(alert);
  const before = labelsOf({ ...alert, ...alert.previous });
  if (alert.state === 'resolved') return [posted(before, now)];
  const isRelabelled = JSON.stringify(before) !== JSON.stringify(labels);
  return [posted(labels, now + VALID_FOR_MS), ...(isRelabelled ? [posted(before, now)] : [])];
}

function labelsOf({
  id,
  kind,
  severity,
  pages,
  cluster,
  group,
  topic,
  volume,
  labels,
}: NotifiedAlert): Record<string, string> {
  return {
    ...labels,
    alertname: alertNameOf(kind),
    alert_id: id,
    // Existing routes know only these two.
    severity: severity === 'warning' ? 'warning' : 'critical',
    page: String(pages),
    cluster,
    ...(group !== null && { group }),
    ...(topic !== null && { topic }),
    ...(volume && { broker: String(volume.broker), path: volume.path }),
  };
}

function testAlert({ id, title }: Notification, now: number): object {
  return {
    labels: { alertname: 'TidelineTest', alert_id: id, severity: 'info', page: 'false' },
    annotations: { summary: title },
    startsAt: new Date(now).toISOString(),
    endsAt: new Date(now + VALID_FOR_MS).toISOString(),
  };
}
