import { type Channel, type Heartbeat, type Notification, SECOND } from '@tideline/core';
import { attemptInTime, type SendHttp } from './attempt';
import { sendAlertmanager } from './channels/alertmanager';
import { sendEmail } from './channels/email';
import { sendPagerDuty } from './channels/pagerduty';
import { sendSlack } from './channels/slack';
import { sendTeams } from './channels/teams';
import { sendTelegram } from './channels/telegram';
import { sendWebhook } from './channels/webhook';
import { sendHttp } from './http';
import type { Outcome } from './outcome';

/** One attempt. A failure of the network or the service is an outcome, and retrying is the caller's job. */
export function deliver(
  channel: Channel,
  notification: Notification,
  stop?: AbortSignal,
  http: SendHttp = sendHttp,
): Promise<Outcome> {
  return attemptInTime(stop, http, (attempt) => {
    switch (channel.type) {
      case 'webhook':
        return sendWebhook(channel, notification, attempt);
      case 'slack':
        return sendSlack(channel, notification, attempt);
      case 'teams':
        return sendTeams(channel, notification, attempt);
      case 'telegram':
        return sendTelegram(channel, notification, attempt);
      case 'pagerduty':
        return sendPagerDuty(channel, notification, attempt);
      case 'alertmanager':
        return sendAlertmanager(channel, notification, attempt);
      case 'email':
        return sendEmail(channel, notification);
    }
  });
}

export function sendHeartbeat({ url, proxy }: Heartbeat, stop?: AbortSignal): Promise<Outcome> {
  return attemptInTime(stop, sendHttp, (attempt) => sendHttp({ url, proxy }, attempt));
}

/** The least time between two messages that keeps within the service's rate limit. */
export function spacingMs(channel: Channel): number {
  switch (channel.type) {
    case 'slack':
    case 'teams':
      return SECOND;
    case 'telegram':
      // Groups, whose ids are negative, and public channels take 20 messages a minute.
      return /^[-@]/.test(channel.chatId) ? 3 * SECOND : SECOND;
    case 'pagerduty':
      return SECOND / 2;
    case 'email':
      return 2 * SECOND;
    case 'webhook':
    case 'alertmanager':
      return 0;
  }
}
