import { SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { HttpRequest } from './http';
import { NO_ANSWER, type Outcome } from './outcome';

export interface Attempt {
  /** Aborted once the attempt is over, as at its time-out or when the agent stops. */
  signal: AbortSignal;
  now: number;
  http: SendHttp;
}

export type SendHttp = (request: HttpRequest, attempt: Omit<Attempt, 'http'>) => Promise<Outcome>;

export const ATTEMPT_TIMEOUT_MS = 15 * SECOND;

export async function attemptInTime(
  stop: AbortSignal | undefined,
  http: SendHttp,
  send: (attempt: Attempt) => Promise<Outcome>,
): Promise<Outcome> {
  const over = new AbortController();
  const sending = send({ signal: over.signal, now: Date.now(), http });
  const outcome = await waitAtMost(ATTEMPT_TIMEOUT_MS, sending, stop).finally(() => over.abort());
  return outcome ?? NO_ANSWER;
}
