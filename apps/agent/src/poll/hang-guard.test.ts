import { MINUTE, SECOND } from '@tideline/core';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { HangGuard, OverdueError } from './hang-guard';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function after(ms: number): Promise<string> {
  return new Promise((resolve) => setTimeout(resolve, ms, 'done'));
}

async function outcomeAfter(ms: number, running: Promise<unknown>): Promise<unknown> {
  let outcome: unknown = 'waiting';
  void running.catch((error: unknown) => error).then((value) => (outcome = value));
  await vi.advanceTimersByTimeAsync(ms);
  return outcome;
}

it('stops waiting for silent work, starts no other until it ends, and says when it has', async () => {
  const guard = new HangGuard(SECOND);
  const ifLate = vi.fn();
  expect(
    await outcomeAfter(
      SECOND,
      guard.run(() => after(MINUTE), ifLate),
    ),
  ).toBeInstanceOf(OverdueError);
  const next = vi.fn(async () => 'next');
  await expect(guard.run(next)).rejects.toThrow(OverdueError);
  expect([next.mock.calls, ifLate.mock.calls]).toEqual([[], []]);
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(ifLate).toHaveBeenCalledOnce();
  expect(await guard.run(next)).toBe('next');
});

it('waits for as long as work makes progress', async () => {
  const guard = new HangGuard(SECOND, () => Math.floor(Date.now() / 800));
  expect(
    await outcomeAfter(
      MINUTE,
      guard.run(() => after(MINUTE)),
    ),
  ).toBe('done');
});

it('names the last late failure in place of the silence', async () => {
  const guard = new HangGuard(SECOND);
  const locked = new Error('locked');
  const fail = (): Promise<never> => after(5 * SECOND).then(() => Promise.reject(locked));
  expect(await outcomeAfter(5 * SECOND, guard.run(fail))).toBeInstanceOf(OverdueError);
  expect(await outcomeAfter(SECOND, guard.run(fail))).toBe(locked);
});

it('does not count time in which the process itself stood still', async () => {
  vi.useRealTimers();
  const answer = Promise.resolve().then(() => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1.2 * SECOND);
    return after(50);
  });
  expect(await new HangGuard(SECOND).run(() => answer)).toBe('done');
});
