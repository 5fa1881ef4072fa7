import { SECOND } from '@tideline/core';
import type { HttpRequest } from './http';
import type { Outcome } from './outcome';

/** undici heeds a signal only once it is connected. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export interface Attempt {
  /** Ends the attempt, at its time-out or when the agent stops. */
  signal: AbortSignal;
  now: number;
  http: SendHttp;
}

export type SendHttp = (request: HttpRequest, attempt: Omit<Attempt, 'http'>) => Promise<Outcome>;

export const ATTEMPT_TIMEOUT_MS = 15 * SECOND;

/** `AbortSignal.any` would do, but on Node 20 it lets a time-out signal be collected before it fires. */
export async function attemptInTime(
  stop: AbortSignal | undefined,
  http: SendHttp,
  send: (attempt: Attempt) => Promise<Outcome>,
): Promise<Outcome> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, ATTEMPT_TIMEOUT_MS);
  stop?.addEventListener('abort', abort);
  try {
    return await send({ signal: controller.signal, now: Date.now(), http });
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener('abort', abort);
  }
}
