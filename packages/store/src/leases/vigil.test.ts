import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Vigil } from './vigil';

const TTL_MS = 1000;
let vigil: Vigil;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  vigil = new Vigil();
});
afterEach(() => void vi.useRealTimers());

/** One try, and how long the lease has then gone unrenewed. */
function look(renewedAt: number, { afterMs = TTL_MS / 4, answerMs = 0 } = {}): number {
  vi.advanceTimersByTime(afterMs);
  const askedAt = performance.now();
  vi.advanceTimersByTime(answerMs);
  vigil.see(renewedAt, askedAt, TTL_MS);
  return vigil.unrenewedForMs();
}

test('the wait counts from the last change of the renewal, whichever way it went', () => {
  expect([5, 6, 6, 6, 2, 2].map((renewedAt) => look(renewedAt))).toEqual([Infinity, 0, 250, 500, 0, 250]);
});

test('the wait starts anew after a try that failed', () => {
  look(5);
  vigil.interrupt();
  expect([look(5), look(5)]).toEqual([0, 250]);
});

test.each([
  ['the database hung', { answerMs: 2000 }],
  ['the standby was frozen', { afterMs: 2000 }],
])('the wait starts anew after %s, but not at every late answer in a row', (_, delay) => {
  look(5);
  expect(look(5, delay)).toBe(0);
  expect(look(5, delay)).toBeGreaterThan(TTL_MS);
});
