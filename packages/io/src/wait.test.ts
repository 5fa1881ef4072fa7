import { getEventListeners } from 'node:events';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { waitAtMost } from './wait';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = new Promise<never>(() => {});

it('gives the result or the failure of work that ends in time, and leaves no timer or listener', async () => {
  const { signal } = new AbortController();
  expect(await waitAtMost(1000, Promise.resolve('done'), signal)).toBe('done');
  await expect(waitAtMost(1000, Promise.reject(new Error('failed')), signal)).rejects.toThrow('failed');
  expect(vi.getTimerCount()).toBe(0);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

it('gives null when the time runs out, and no sooner', async () => {
  const ended = vi.fn();
  void waitAtMost(1000, never).then(ended);
  await vi.advanceTimersByTimeAsync(999);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(ended).toHaveBeenCalledWith(null);
});

it('gives null when it is stopped, during the wait or before it', async () => {
  const stop = new AbortController();
  const waiting = waitAtMost(1000, never, stop.signal);
  stop.abort();
  expect(await waiting).toBeNull();
  expect(await waitAtMost(1000, never, stop.signal)).toBeNull();
});
