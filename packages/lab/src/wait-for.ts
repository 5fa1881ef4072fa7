import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `check` gives a truthy value. A check that throws counts as "not yet". */
export async function waitFor<T>(
  what: string,
  check: () => T | Promise<T>,
  timeoutMs = 90_000,
): Promise<NonNullable<Exclude<T, false>>> {
  const giveUpAt = Date.now() + timeoutMs;
  for (let pauseMs = 25; ; pauseMs = Math.min(pauseMs * 1.5, 250)) {
    let failure: unknown;
    try {
      const value = await check();
      if (value) return value as NonNullable<Exclude<T, false>>;
    } catch (error) {
      failure = error;
    }
    if (Date.now() > giveUpAt) {
      const detail = failure instanceof Error ? `: ${failure.message}` : '';
      throw new Error(`Timed out waiting for ${what}${detail}`, { cause: failure });
    }
    await sleep(pauseMs);
  }
}
