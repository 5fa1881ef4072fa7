import { type Alert, type Delivery, QUIET_REASONS } from '@tideline/core';
import type { ApiTold } from '../shapes/alert';
import { toInstant } from './units';

type Message = ApiTold['messages'][number];
type Sent = Delivery & { page: boolean | null };

function outcomeOf({ state, error }: Delivery): Message['outcome'] {
  if (state === 'pending') return error === null ? 'waiting' : 'retrying';
  return state === 'failed' ? 'refused' : state;
}

function presentMessage(sent: Sent): Message {
  return {
    deliveryId: sent.id,
    channel: sent.channel,
    reason: sent.reason,
    page: sent.page,
    outcome: outcomeOf(sent),
    at: toInstant(sent.lastAttemptAt ?? sent.createdAt),
    attempts: sent.attempts,
    error: sent.state === 'delivered' ? null : sent.error,
  };
}

function channelsOf(messages: readonly Sent[]): string {
  return [...new Set(messages.map(({ channel }) => channel))].join(', ');
}

function whyNobody({ state, quietReason }: Alert): string {
  if (state === 'pending') return 'Nobody has been told yet: the alert is pending, and is sent if it lasts.';
  if (quietReason !== null) return `Nobody was told. ${QUIET_REASONS[quietReason]}`;
  return 'No message about this alert is on record.';
}

/** A delivered warning must not hide a page that never arrived, nor an old page a newer one. */
function judge(alert: Alert, messages: readonly Sent[]): Pick<ApiTold, 'verdict' | 'summary'> {
  const raised = messages.filter(({ reason }) => reason === 'firing' || reason === 'reminder');
  if (raised.length === 0) return { verdict: 'nobody', summary: whyNobody(alert) };
  const pages = raised.filter(({ page }) => page);
  const calls = pages.length > 0 ? pages : raised;
  const latestNewsAt = calls.findLast(({ reason }) => reason === 'firing')?.createdAt ?? 0;
  const latest = calls.filter(({ createdAt }) => createdAt >= latestNewsAt);
  const delivered = latest.filter(({ state }) => state === 'delivered');
  const missed = latest.filter(({ channel }) => !delivered.some((one) => one.channel === channel));
  const noun = pages.length > 0 ? 'page' : 'message';

  if (delivered.length === 0) {
    const subject = `The ${calls.length > latest.length ? 'latest ' : ''}${noun}`;
    const waiting = missed.filter(({ state }) => state === 'pending');
    return waiting.length > 0
      ? {
          verdict: 'trying',
          summary: `${subject} has not arrived yet. Tideline is still trying ${channelsOf(waiting)}.`,
        }
      : {
          verdict: 'undelivered',
          summary: `${subject} reached nobody: it was not delivered to ${channelsOf(missed)}.`,
        };
  }
  const but = missed.length > 0 ? `, but not to ${channelsOf(missed)}` : '';
  const went = `was delivered to ${channelsOf(delivered)}${but}.`;
  if (pages.length > 0) return { verdict: 'paged', summary: `A page ${went}` };
  const isSure = raised.every(({ page }) => page === false);
  return { verdict: 'told', summary: `${isSure ? 'Nobody was paged. ' : ''}A message ${went}` };
}

/** `messages` come oldest first. */
export function presentTold(
  alert: Alert,
  messages: readonly Sent[],
  causes: Pick<ApiTold, 'decision' | 'namedInAlertId'>,
): ApiTold {
  return { ...judge(alert, messages), messages: messages.map(presentMessage), ...causes };
}
