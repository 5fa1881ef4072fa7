import { createHmac } from 'node:crypto';
import { itemOf, type Notification, type NotifiedAlert, SECOND, type WebhookChannel } from '@tideline/core';
import type { Attempt } from '../attempt';
import type { Outcome } from '../outcome';

/** The rest are only named, so that a message about hundreds of groups stays small. */
const ALERTS_IN_FULL = 10;

export function sendWebhook(
  channel: WebhookChannel,
  notification: Notification,
  attempt: Attempt,
): Promise<Outcome> {
  const body = JSON.stringify(webhookBody(notification));
  const timestamp = String(Math.floor(attempt.now / SECOND));
  const signatures = channel.secrets.map((secret) => sign(secret, `${notification.id}.${timestamp}.${body}`));
  const headers = {
    ...channel.headers,
    'webhook-id': notification.id,
    'webhook-timestamp': timestamp,
    ...(signatures.length > 0 && { 'webhook-signature': signatures.join(' ') }),
  };
  return attempt.http({ url: channel.url, proxy: channel.proxy, body, headers }, attempt);
}

function sign(secret: string, content: string): string {
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64');
  return `v1,${createHmac('sha256', key).update(content).digest('base64')}`;
}

function instant(at: number | null): string | null {
  return at === null ? null : new Date(at).toISOString();
}

function webhookBody({ reason, createdAt, cluster, title, link, alerts, report }: Notification): object {
  return {
    type: reason === 'test' || reason === 'report' ? reason : `alert.${reason}`,
    timestamp: instant(createdAt),
    data: {
      cluster,
      title,
      link,
      alerts: alerts.map((alert, index) =>
        present(alert, index < ALERTS_IN_FULL || alert.idleReaders.length > 0),
      ),
      report,
    },
  };
}

function present(alert: NotifiedAlert, inFull: boolean): object {
  const { id, cluster, group, topic, kind, severity, state, resolution, pages, quietReason } = alert;
  const brief = {
    id,
    cluster,
    group,
    topic,
    kind,
    severity,
    state,
    resolution,
    pages,
    quietReason,
    deadlineAt: instant(alert.deadlineAt),
    causeKind: alert.cause?.kind ?? null,
  };
  return { ...brief, details: inFull ? detailsOf(alert) : null };
}

function detailsOf(alert: NotifiedAlert): object {
  const { volume, limit, activity, lag, losses, pages, dormant, rule, labels, runbookUrl, link } = alert;
  const { summary, actions } = itemOf(alert);
  return {
    summary,
    cause: alert.cause,
    causeSeenAt: instant(alert.causeSeenAt),
    firedAt: instant(alert.firedAt),
    expectedAt: instant(alert.expectedAt),
    limit,
    activity,
    lag,
    losses,
    volume,
    actions,
    pages,
    dormant,
    idleReaders: alert.idleReaders.map((idle) => ({ ...idle, deadlineAt: instant(idle.deadlineAt) })),
    rule,
    labels,
    runbookUrl,
    link,
  };
}
