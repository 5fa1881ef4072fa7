import { messageOf, type Notification, type PagerDutyChannel } from '@tideline/core';
import type { Attempt } from '../attempt';
import { layOut, toPlainText } from '../layout';
import type { Outcome } from '../outcome';
import { clip } from '../text';

const LONGEST_SUMMARY = 1024;
const LONGEST_FIELD = 255;

export async function sendPagerDuty(
  channel: PagerDutyChannel,
  notification: Notification,
  attempt: Attempt,
): Promise<Outcome> {
  const { url, proxy, routingKey } = channel;
  const send = (action: string, fields: object = {}): Promise<Outcome> => {
    const event = {
      routing_key: routingKey,
      dedup_key: `tideline-${notification.incidentKey}`,
      event_action: action,
    };
    return attempt.http(
      { url, proxy, body: JSON.stringify({ ...event, ...fields }), secrets: [routingKey] },
      attempt,
    );
  };
  if (notification.reason === 'resolved') return send('resolve');
  if (notification.reason === 'acknowledged') return send('acknowledge');
  const outcome = await send('trigger', triggerFields(notification));
  // A test must not leave an incident that escalates through the night.
  return notification.reason === 'test' && outcome.delivered ? send('resolve') : outcome;
}

function triggerFields(notification: Notification): object {
  const message = messageOf(notification);
  const paragraphs = layOut(message);
  const [worst] = notification.alerts;
  const isOneGroup = notification.alerts.every(({ group }) => group === worst?.group);
  return {
    client: 'Tideline',
    links: paragraphs.flatMap((link) => (link.style === 'link' ? { href: link.url, text: link.text } : [])),
    payload: {
      summary: clip(message.title, LONGEST_SUMMARY),
      source: clip(notification.cluster ?? 'tideline', LONGEST_FIELD),
      severity: severityOf(notification),
      timestamp: new Date(notification.createdAt).toISOString(),
      class: worst?.kind,
      component: isOneGroup && worst?.group ? clip(worst.group, LONGEST_FIELD) : undefined,
      custom_details: { details: toPlainText(paragraphs), labels: worst?.labels },
    },
  };
}

/** PagerDuty may give a warning low urgency, but one that broke a silence must wake someone. */
function severityOf({ alerts }: Notification): string {
  if (alerts.length === 0) return 'info';
  return alerts.some(({ severity, pages }) => pages || severity !== 'warning') ? 'critical' : 'warning';
}
