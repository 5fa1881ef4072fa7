import { MINUTE } from '@tideline/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { KeptReads } from './kept-reads';

const MANY = 100_000;

test('a large reading is kept for ten minutes under its own key, unless it fails', async () => {
  const reads = new KeptReads<object>();
  const read = (key: string, rows: number): Promise<object> => reads.read(key, rows, async () => ({}));
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const first = await read('year', MANY);
  expect(await read('year', MANY)).toBe(first);
  expect(await read('month', MANY)).not.toBe(first);
  expect(await read('small', 1)).not.toBe(await read('small', 1));
  await expect(reads.read('failed', MANY, () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(await read('failed', MANY)).toEqual({});
  vi.advanceTimersByTime(10 * MINUTE + 1);
  expect(await read('year', MANY)).not.toBe(first);
});
