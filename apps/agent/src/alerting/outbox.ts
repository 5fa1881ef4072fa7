import {
  type DeliveryState,
  type DeliveryUpdate,
  HOUR,
  type Notification,
  type OutboxEntry,
  SECOND,
} from '@tideline/core';
import { ATTEMPT_TIMEOUT_MS } from '@tideline/notify';
import type { HeldState, OutboxStore } from '@tideline/store';
import { LRUCache } from 'lru-cache';
import { HangGuard } from '../poll/hang-guard';
import { inOrderOfSending, noteOvertaking } from './send-order';

export type AttemptResult = Pick<DeliveryUpdate, 'state' | 'error' | 'nextAttemptAt'>;

export interface Queued extends OutboxEntry {
  /** Whether its row was written. */
  saved: boolean;
  /** A test, a report, or the end of a forgotten cluster's alerts. */
  forAnyAgent: boolean;
  /** Its alerts that no later message has told of; null before any has overtaken it. */
  untold: string[] | null;
  /** `unplaced` until a reading of the database has shown which older messages go before it. */
  phase: 'unplaced' | 'waiting' | 'sending' | 'finished';
  /** How its last attempt ended, until the database knows. */
  unrecorded: DeliveryUpdate | null;
  /** The reading during which it last changed here. That reading may be older than the change. */
  changedIn: number;
  /** When the pause after its last attempt ends, by `performance.now()`, which a step of the clock does not move. */
  pauseEndsAt: number;
  /** Until when another agent may be sending it, by `performance.now()`. */
  elsewhereUntil: number;
}

/** Only a cluster's holder sends its messages, so a claim need only cover a handover, and a crash costs little. */
const HANDOVER_CLAIM_MS = 3 * SECOND;
const ANY_AGENT_CLAIM_MS = ATTEMPT_TIMEOUT_MS + HANDOVER_CLAIM_MS;
/** No wait is longer, so a time further ahead means that the clock was set back. */
const LONGEST_WAIT_MS = HOUR;
const ANSWER_WITHIN_MS = 2 * SECOND;
/** Messages that have left the outbox are remembered by the ids that they hold: 5,000 small ones, or fewer large. */
const FINISHED_IDS = 100_000;
const MESSAGE_AS_IDS = 19;

/** A repeat of an alert is better than silence. A report can wait until it is sure to be the only one. */
function goesOnlyOnce({ notification }: OutboxEntry): boolean {
  return notification.reason === 'report';
}

/** A claim ends by the clock of the agent that made it, which may differ from this one's, or step. */
function noteOthersAttempt(entry: Queued): void {
  if (goesOnlyOnce(entry)) entry.elsewhereUntil = performance.now() + ANY_AGENT_CLAIM_MS;
}

interface Finished {
  /** Without its alerts. */
  notification: Notification;
  outcome: DeliveryUpdate;
}

/**
 * The messages that wait to be sent, in order. It mirrors the database's outbox, so that sending goes on, and
 * keeps its order, while the database is down.
 */
export class Outbox {
  private entries = new Map<string, Queued>();
  /** Keeps a message from being sent again when its poll adds it late, or the database loses its outcome. */
  private readonly finished = new LRUCache<string, Finished>({
    maxSize: FINISHED_IDS,
    sizeCalculation: ({ notification }) => MESSAGE_AS_IDS + notification.alertIds.length,
  });
  private reading = 0;
  private readonly guard = new HangGuard(ANSWER_WITHIN_MS);

  constructor(
    private readonly store: OutboxStore,
    private readonly onAttempt: (notification: Notification, state: DeliveryState) => void = () => {},
  ) {}

  add(added: readonly OutboxEntry[], saved: boolean): void {
    for (const entry of added) {
      // A reading may have come upon the row already.
      const { id } = entry.notification;
      if (!this.entries.has(id) && !this.finished.peek(id)) this.entries.set(id, this.queue(entry, saved));
    }
  }

  markSaved(saved: readonly OutboxEntry[]): void {
    for (const { notification } of saved) {
      const entry = this.entries.get(notification.id);
      if (entry) Object.assign(entry, { saved: true, changedIn: this.reading });
    }
  }

  /** Leaves a cluster's messages to its next holder. */
  forget(cluster: string): void {
    for (const [id, entry] of this.entries) {
      const owesRecord = entry.phase === 'sending' || (entry.saved && entry.unrecorded !== null);
      if (entry.notification.cluster === cluster && !owesRecord) this.entries.delete(id);
    }
  }

  /** What is known here of a cluster's messages, for a database that has lost them. */
  heldOf(cluster: string): Pick<HeldState, 'outbox' | 'outcomes'> {
    const isOfCluster = ({ notification }: Pick<Queued, 'notification'>): boolean =>
      notification.cluster === cluster;
    const finished = [...this.finished.values()].reverse().filter(isOfCluster);
    const waiting = [...this.entries.values()].filter(
      (entry) => isOfCluster(entry) && entry.phase !== 'finished',
    );
    const outbox: OutboxEntry[] = [
      ...finished.map(({ notification, outcome }) => ({
        notification,
        attempts: outcome.attempts,
        nextAttemptAt: outcome.at,
      })),
      ...waiting.map(({ notification, attempts, nextAttemptAt }) => ({
        notification,
        attempts,
        nextAttemptAt,
      })),
    ];
    return { outbox, outcomes: finished.map(({ outcome }) => outcome) };
  }

  /** Writes what the database has missed, and reads what it has gained. Throws if it is down or hangs. */
  async sync(clusters: readonly string[]): Promise<void> {
    const reading = ++this.reading;
    try {
      await this.guard.run(() => this.flush().then(() => this.read(clusters, reading)));
    } finally {
      for (const entry of this.entries.values()) {
        if (entry.phase === 'unplaced' && entry.changedIn < reading) entry.phase = 'waiting';
      }
    }
  }

  async flush(): Promise<void> {
    for (const entry of [...this.entries.values()]) await this.record(entry);
  }

  /** Those that may be tried, the most urgent first, each with its wait. */
  heads(now: number): { entry: Queued; waitMs: number }[] {
    return inOrderOfSending([...this.entries.values()]).map((entry) => {
      const pauseMs = Math.min(entry.nextAttemptAt - now, entry.pauseEndsAt - performance.now());
      // Only the end of a forgotten cluster is ever put off before its first attempt.
      const mayBePutOff = entry.attempts > 0 || (entry.forAnyAgent && entry.notification.cluster !== null);
      const waitMs = mayBePutOff ? pauseMs : 0;
      const elsewhereMs = entry.elsewhereUntil - performance.now();
      return { entry, waitMs: Math.max(0, elsewhereMs, waitMs > LONGEST_WAIT_MS ? 0 : waitMs) };
    });
  }

  /** False if another agent has the message. With the database down, that is not known. */
  async claim(entry: Queued): Promise<boolean> {
    entry.phase = 'sending';
    const until = Date.now() + (entry.forAnyAgent ? ANY_AGENT_CLAIM_MS : HANDOVER_CLAIM_MS);
    const { notification, attempts } = entry;
    const ask = (): Promise<boolean> =>
      this.record(entry).then(() => this.store.claim(notification.id, attempts, until));
    const isOurs = !entry.saved || (await this.guard.run(ask).catch(() => !goesOnlyOnce(entry)));
    entry.attempts += 1;
    entry.nextAttemptAt = until;
    entry.pauseEndsAt = Infinity;
    if (!isOurs) {
      Object.assign(entry, { phase: 'waiting', changedIn: this.reading });
      noteOthersAttempt(entry);
    }
    return isOurs;
  }

  async settle(entry: Queued, result: AttemptResult): Promise<void> {
    if (result.state === 'delivered') noteOvertaking(this.entries.values(), entry);
    // An attempt that was cut short by a shutdown says nothing of the channel.
    if (result.state === 'delivered' || result.error !== null)
      this.onAttempt(entry.notification, result.state);
    this.note(entry, result);
    // The next sync tries again, and reports the fault.
    await this.guard.run(() => this.record(entry)).catch(() => {});
  }

  /** The next sync records it. */
  drop(entry: Queued, why: string): void {
    this.note(entry, { state: 'dropped', error: why, nextAttemptAt: null });
  }

  private note(entry: Queued, result: AttemptResult): void {
    const { notification, attempts } = entry;
    const error = result.error ?? entry.unrecorded?.error ?? null;
    const outcome = { ...result, error, id: notification.id, attempts, at: Date.now() };
    entry.unrecorded = outcome;
    entry.phase = result.state === 'pending' ? 'waiting' : 'finished';
    entry.nextAttemptAt = result.nextAttemptAt ?? entry.nextAttemptAt;
    entry.pauseEndsAt = performance.now() + entry.nextAttemptAt - Date.now();
    if (entry.phase === 'finished')
      this.finished.set(notification.id, { notification: { ...notification, alerts: [] }, outcome });
  }

  private queue(entry: OutboxEntry, saved: boolean): Queued {
    return {
      ...entry,
      saved,
      forAnyAgent: false,
      untold: null,
      phase: saved ? 'unplaced' : 'waiting',
      unrecorded: null,
      changedIn: this.reading,
      pauseEndsAt: Infinity,
      elsewhereUntil: 0,
    };
  }

  private async record(entry: Queued): Promise<void> {
    const update = entry.unrecorded;
    if (!update || !entry.saved) return;
    await this.store.record(update);
    if (entry.unrecorded === update) entry.unrecorded = null;
    entry.changedIn = this.reading;
  }

  private async read(clusters: readonly string[], reading: number): Promise<void> {
    const knowsBetter = (entry: Queued): boolean =>
      !entry.saved || entry.phase === 'sending' || entry.unrecorded !== null || entry.changedIn >= reading;
    const rows = new Map((await this.store.pending(clusters)).map((row) => [row.id, row]));
    for (const id of rows.keys()) {
      const known = this.entries.get(id);
      const finished = this.finished.peek(id);
      if (!finished || (known && knowsBetter(known))) continue;
      await this.store.record(finished.outcome);
      rows.delete(id);
    }
    const unknown = [...rows.keys()].filter((id) => !this.entries.has(id));
    const bodies = new Map((await this.store.notifications(unknown)).map((body) => [body.id, body]));
    const unlisted = [...this.entries].filter(
      ([id, entry]) =>
        !rows.has(id) && entry.phase !== 'finished' && !entry.forAnyAgent && !knowsBetter(entry),
    );
    const lost = new Set(await this.store.missing(unlisted.map(([id]) => id)));
    // A poll may have written a lost row again between the two questions.
    const relisted = unlisted.length > lost.size ? await this.store.pending(clusters) : [];
    for (const { id } of relisted) lost.add(id);

    const entries = new Map<string, Queued>();
    for (const { id, ...row } of rows.values()) {
      const known = this.entries.get(id);
      const notification = bodies.get(id);
      if (known) {
        if (row.attempts > known.attempts) noteOthersAttempt(known);
        entries.set(id, knowsBetter(known) ? known : Object.assign(known, row));
      } else if (notification) {
        const found: Queued = { ...this.queue({ notification, ...row }, true), ...row, phase: 'waiting' };
        if (row.attempts > 0) noteOthersAttempt(found);
        entries.set(id, found);
      }
    }
    for (const [id, entry] of this.entries) if (knowsBetter(entry) || lost.has(id)) entries.set(id, entry);
    this.entries = entries;
  }
}
