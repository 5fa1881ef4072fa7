import { type Channel, type DeliveryUpdate, MINUTE, type Notification, SECOND } from '@tideline/core';
import { deliver, type Outcome, RESTATE_EVERY_MS, type SendHttp, spacingMs } from '@tideline/notify';
import type { Logger } from '../log';
import { LastingFault } from '../poll/lasting-fault';
import type { Outbox, Queued } from './outbox';

const LONGEST_BACKOFF_MS = MINUTE;
/** So that a long queue does not hammer a service that is failing. */
const PAUSE_AFTER_FAILURE_MS = 250;

/** Doubles from a second. The jitter keeps many messages from coming back together. */
function backoffMs(attempts: number): number {
  return Math.min(SECOND * 2 ** (attempts - 1), LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
}

/** One channel's sending: one message at a time, so that a channel that hangs holds up only itself. */
export class Lane {
  /** The work in progress. */
  busy: Promise<void> | null = null;
  private pausedUntil = 0;
  private restateAt = 0;
  private readonly fault: LastingFault;

  constructor(
    private readonly outbox: Outbox,
    private readonly log: Logger,
    private readonly stop: AbortSignal,
    private readonly http: SendHttp | undefined,
  ) {
    this.fault = new LastingFault(log, 'the channel works again');
  }

  pauseLeftMs(): number {
    return Math.max(0, this.pausedUntil - performance.now());
  }

  isDueToRestate(): boolean {
    return performance.now() >= this.restateAt;
  }

  async send(channel: Channel, entry: Queued): Promise<void> {
    if (!(await this.outbox.claim(entry))) return;
    const { id, reason, title } = entry.notification;
    const outcome = await this.attempt(channel, entry.notification);
    if (outcome.delivered) this.log.info({ id, reason }, `sent: ${title}`);
    await this.outbox.settle(entry, this.resultOf(outcome, entry));
  }

  /** These bypass the outbox: the next restatement replaces one that failed. */
  async restate(channel: Channel, notifications: readonly Notification[]): Promise<void> {
    let waitMs = RESTATE_EVERY_MS;
    for (const notification of notifications) {
      if ((await this.attempt(channel, notification)).delivered) continue;
      waitMs /= 4;
      break;
    }
    this.restateAt = performance.now() + waitMs;
  }

  private async attempt(channel: Channel, notification: Notification): Promise<Outcome> {
    const outcome = await deliver(channel, notification, this.stop, this.http);
    const askedMs = outcome.delivered ? 0 : (outcome.retryAfterMs ?? PAUSE_AFTER_FAILURE_MS);
    this.pausedUntil = performance.now() + Math.max(spacingMs(channel), askedMs);
    if (!this.stop.aborted)
      this.fault.report(outcome.delivered ? null : `a message was not delivered: ${outcome.error}`);
    return outcome;
  }

  private resultOf(
    outcome: Outcome,
    entry: Queued,
  ): Pick<DeliveryUpdate, 'state' | 'error' | 'nextAttemptAt'> {
    if (outcome.delivered) return { state: 'delivered', error: null, nextAttemptAt: null };
    if (this.stop.aborted) return { state: 'pending', error: null, nextAttemptAt: Date.now() };
    const { error, retry, retryAfterMs = 0 } = outcome;
    // Whoever asked for a test is waiting for its result.
    if (!retry || entry.notification.reason === 'test')
      return { state: 'failed', error, nextAttemptAt: null };
    return {
      state: 'pending',
      error,
      nextAttemptAt: Date.now() + Math.max(retryAfterMs, backoffMs(entry.attempts)),
    };
  }
}
