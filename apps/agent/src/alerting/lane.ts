import { type Channel, MINUTE, type Notification, SECOND } from '@tideline/core';
import { deliver, type Outcome, RESTATE_EVERY_MS, type SendHttp, spacingMs } from '@tideline/notify';
import type { Logger } from '../log';
import { LastingFault } from '../poll/lasting-fault';
import type { AttemptResult, Outbox, Queued } from './outbox';
import { isPage } from './send-order';

const LONGEST_BACKOFF_MS = MINUTE;
/** So that a long queue does not hammer a service that is failing. */
const PAUSE_AFTER_FAILURE_MS = 250;
/** How long an attempt keeps others waiting. With the time-out, these bound how many can be open at once. */
const PAGE_WAITS_MS = 250;
const OTHERS_WAIT_MS = SECOND;

/** Doubles from a second. The jitter keeps many messages from coming back together. */
function backoffMs(attempts: number): number {
  return Math.min(SECOND * 2 ** (attempts - 1), LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
}

/** `startedAt` is by `performance.now()`, and infinite until the request goes out. */
interface Turn {
  startedAt: number;
}

/** One channel's sending: one message at a time while the service is quick, and side by side when it is slow. */
export class Lane {
  /** The latest attempt, while it lasts. */
  private turn: Turn | null = null;
  private pausedUntil = 0;
  private restateAt = 0;
  private restating = false;
  private readonly fault: LastingFault;

  constructor(
    private readonly outbox: Outbox,
    private readonly log: Logger,
    private readonly stop: AbortSignal,
    private readonly http: SendHttp | undefined,
  ) {
    this.fault = new LastingFault(log, 'the channel works again');
  }

  /** How long until this may go, at most: the end of an attempt can make it sooner. */
  waitMs(notification: Notification | null): number {
    const now = performance.now();
    const pages = notification !== null && isPage(notification);
    // A restatement that lands after a resolve would fire the alert again.
    if (this.restating && !pages) return OTHERS_WAIT_MS;
    const heldForMs = this.turn ? Math.max(0, now - this.turn.startedAt) : Infinity;
    return Math.max(0, this.pausedUntil - now, (pages ? PAGE_WAITS_MS : OTHERS_WAIT_MS) - heldForMs);
  }

  isDueToRestate(): boolean {
    return performance.now() >= this.restateAt && this.waitMs(null) === 0;
  }

  send(channel: Channel, entry: Queued): Promise<void> {
    return this.inTurn(async (turn) => {
      if (!(await this.outbox.claim(entry))) return;
      const { id, reason, title } = entry.notification;
      const outcome = await this.attempt(channel, entry.notification, turn);
      if (outcome.delivered) this.log.info({ id, reason }, `sent: ${title}`);
      await this.outbox.settle(entry, this.resultOf(outcome, entry));
    });
  }

  /** These bypass the outbox: the next restatement replaces one that failed. */
  async restate(channel: Channel, notifications: readonly Notification[]): Promise<void> {
    let waitMs = RESTATE_EVERY_MS;
    this.restating = true;
    for (const notification of notifications) {
      if ((await this.inTurn((turn) => this.attempt(channel, notification, turn))).delivered) continue;
      waitMs /= 4;
      break;
    }
    this.restating = false;
    this.restateAt = performance.now() + waitMs;
  }

  private async inTurn<T>(work: (turn: Turn) => Promise<T>): Promise<T> {
    const turn = { startedAt: Infinity };
    this.turn = turn;
    try {
      return await work(turn);
    } finally {
      if (this.turn === turn) this.turn = null;
    }
  }

  private async attempt(channel: Channel, notification: Notification, turn: Turn): Promise<Outcome> {
    turn.startedAt = performance.now();
    this.pause(spacingMs(channel));
    const outcome = await deliver(channel, notification, this.stop, this.http);
    if (!outcome.delivered) this.pause(outcome.retryAfterMs ?? 0);
    // A row of time-outs that each began a pause would keep the channel shut.
    if (this.turn === turn)
      this.pause(Math.max(spacingMs(channel), outcome.delivered ? 0 : PAUSE_AFTER_FAILURE_MS));
    if (!this.stop.aborted)
      this.fault.report(outcome.delivered ? null : `a message was not delivered: ${outcome.error}`);
    return outcome;
  }

  private pause(ms: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + ms);
  }

  private resultOf(outcome: Outcome, entry: Queued): AttemptResult {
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
