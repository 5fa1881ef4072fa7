import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Address, formatAddress, MINUTE } from '@tideline/core';
import { Failure } from './failure';
import type { TimeLimit } from './time-limit';

export const HELD_BACK = new Failure('throttled', "a request quota held Tideline's requests back");

export const QUOTA_PROBLEM =
  "A request quota makes the brokers hold Tideline's requests back, so polls are slower and may be cut short; " +
  'raise request_percentage for its user or client id, or poll less often';

/** One wild reply must not end the watch for good. */
const LONGEST_PAUSE_MS = 5 * MINUTE;
/** A broker that has had less time than this since a pause is not to blame for its silence. */
const FAIR_WAIT_MS = 1000;

/**
 * The pauses that brokers have asked for. A quota counts all of a client's connections to a broker together,
 * so every lane keeps them.
 */
export class Quota {
  /** On the monotonic clock. */
  lastThrottledAt = Number.NEGATIVE_INFINITY;
  private readonly pauseEnds = new Map<string, number>();
  private brokers: ReadonlySet<string> = new Set();
  private readonly closing = new AbortController();

  constructor() {
    setMaxListeners(0, this.closing.signal);
  }

  setBrokers(brokers: readonly Address[]): void {
    this.brokers = new Set(brokers.map(formatAddress));
  }

  pause(address: Address, ms: number): void {
    const key = formatAddress(address);
    this.lastThrottledAt = performance.now();
    const end = this.lastThrottledAt + Math.min(ms, LONGEST_PAUSE_MS);
    this.pauseEnds.set(key, Math.max(end, this.pauseEnds.get(key) ?? end));
  }

  isPaused(address: Address): boolean {
    return this.pauseLeftMs(address) > 0;
  }

  explainsSilence(address: Address): boolean {
    return this.pauseLeftMs(address) > -FAIR_WAIT_MS;
  }

  /** False, without waiting, if the pause outlasts the time limit. */
  async waitOut(address: Address, limit: TimeLimit): Promise<boolean> {
    const { signal } = this.closing;
    for (let ms = this.pauseLeftMs(address); ms > 0; ms = this.pauseLeftMs(address)) {
      if (ms >= limit.remainingMs || signal.aborted) return false;
      await sleep(Math.ceil(ms), null, { signal }).catch(() => null);
    }
    return true;
  }

  close(): void {
    this.closing.abort();
  }

  /** Negative once it is over. A bootstrap address may lead to any broker, so it shares every pause. */
  private pauseLeftMs(address: Address): number {
    const key = formatAddress(address);
    let latest = Number.NEGATIVE_INFINITY;
    for (const [other, end] of this.pauseEnds) {
      const mayBeSame = other === key || !this.brokers.has(other) || !this.brokers.has(key);
      if (mayBeSame && end > latest) latest = end;
    }
    return latest - performance.now();
  }
}
