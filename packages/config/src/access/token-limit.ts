import { formatDuration, MINUTE, SECOND } from '@tideline/core';
import { LRUCache } from 'lru-cache';
import { hashToken, RANDOM_TOKEN } from './credentials';

/** For wrong passwords and wrong tokens alike. */
export const FAILURE_WINDOW_MS = 10 * MINUTE;
export const FAILURES_PER_ADDRESS = 20;

const MOST_ADDRESSES = 10_000;

export interface RateLimited {
  code: 'rate-limited';
  message: string;
  headers: { 'retry-after': string };
}

export function rateLimited(what: string, waitMs: number): RateLimited {
  const seconds = Math.ceil(waitMs / SECOND);
  const message = `too many ${what}; try again in ${formatDuration(seconds * SECOND)}`;
  return { code: 'rate-limited', message, headers: { 'retry-after': String(seconds) } };
}

/** In memory, so that a stranger causes no writes, and a lone agent's metrics need no database. */
export class TokenLimit {
  private readonly failures = new LRUCache<string, { count: number; windowEndsAt: number }>({
    max: MOST_ADDRESSES,
  });
  /** Each address with the hash of a token that has worked from it. */
  private readonly regulars = new LRUCache<string, true>({ max: MOST_ADDRESSES });

  /**
   * Past the limit a right guess is refused as a wrong one is, or guessing would go on. But a stranger may share an
   * address with Prometheus or a job, so a token still passes if it cannot be guessed, or has worked from there.
   */
  refuse(attempt: { token: string; isRight: boolean; address: string }, now: number): RateLimited | null {
    const { token, isRight, address } = attempt;
    const regular = `${address} ${hashToken(token)}`;
    if (isRight && (RANDOM_TOKEN.test(token) || this.regulars.get(regular))) return null;
    const known = this.failures.get(address);
    const { count, windowEndsAt } =
      known && known.windowEndsAt > now ? known : { count: 0, windowEndsAt: now + FAILURE_WINDOW_MS };
    if (count >= FAILURES_PER_ADDRESS)
      return rateLimited('wrong tokens from this address', windowEndsAt - now);
    if (isRight) this.regulars.set(regular, true);
    else this.failures.set(address, { count: count + 1, windowEndsAt });
    return null;
  }
}

// Next may load this module once for each route, and all routes share one limit.
const shared = globalThis as { tidelineTokenLimit?: TokenLimit };

export function sharedTokenLimit(): TokenLimit {
  shared.tidelineTokenLimit ??= new TokenLimit();
  return shared.tidelineTokenLimit;
}
