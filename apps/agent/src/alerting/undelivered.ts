import type { DeliveryState, Notification, TrackedAlert, UndeliveredPage } from '@tideline/core';
import type { LatestMessage } from '@tideline/store';
import { isTrigger } from './send-order';

/** How the latest message about each of a cluster's open alerts has fared on each channel. */
export class Undelivered {
  private readonly latest = new Map<string, LatestMessage>();

  constructor(stored: readonly LatestMessage[]) {
    for (const message of stored) this.note(message);
  }

  /** A failure on that channel stands until the new message's own outcome is known. */
  onQueued(notification: Notification): void {
    if (!isTrigger(notification)) return;
    const { channel, createdAt, alertIds } = notification;
    for (const alertId of alertIds) {
      const known = this.latest.get(`${channel} ${alertId}`);
      // A reading of the outbox may have come upon the message, and sent it, before its poll reports it.
      if (known?.createdAt !== createdAt)
        this.note({ channel, alertId, createdAt, undelivered: known?.undelivered ?? 'waiting' });
    }
  }

  /** `pending` says that the attempt failed, and will be made again. */
  onAttempt(notification: Notification, state: DeliveryState): void {
    if (!isTrigger(notification)) return;
    const { channel, createdAt, alertIds } = notification;
    const undelivered = state === 'delivered' ? null : state === 'failed' ? 'refused' : 'retried';
    for (const alertId of alertIds) this.note({ channel, alertId, createdAt, undelivered });
  }

  /** Forgets the alerts that have ended and the channels that have gone, which bounds the memory. */
  list(open: readonly TrackedAlert[], channels: readonly { name: string }[], now: number): UndeliveredPage[] {
    if (this.latest.size === 0) return [];
    const openIds = new Set(open.map(({ id }) => id));
    const pages: UndeliveredPage[] = [];
    for (const [key, message] of this.latest) {
      const { channel, alertId, undelivered } = message;
      // After the clock is set back, the next message must still count as the later one.
      message.createdAt = Math.min(message.createdAt, now);
      if (!openIds.has(alertId) || !channels.some(({ name }) => name === channel)) this.latest.delete(key);
      else if (undelivered) pages.push({ channel, alertId, state: undelivered });
    }
    return pages;
  }

  private note(message: LatestMessage): void {
    const key = `${message.channel} ${message.alertId}`;
    const known = this.latest.get(key);
    if (!known || known.createdAt <= message.createdAt) this.latest.set(key, message);
  }
}
