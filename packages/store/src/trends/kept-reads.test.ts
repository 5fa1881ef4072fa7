import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '@tideline/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { KeptReads } from './kept-reads';

const MANY = 100_000;

test('a large reading is kept under its own key, unless it fails, however many came before', async () => {
  const reads = new KeptReads<object>();
  const read = (key: string, rows: number): Promise<object> => reads.read(key, rows, async () => ({}));
  for (let zoom = 0; zoom < 100; zoom++) await read(`zoom ${zoom}`, MANY);
  const first = await read('year', MANY);
  expect(await read('year', MANY)).toBe(first);
  expect(await read('month', MANY)).not.toBe(first);
  expect(await read('small', 1)).not.toBe(await read('small', 1));
  await expect(reads.read('failed', MANY, () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(await read('failed', MANY)).toEqual({});
});

test('a reading is kept for ten minutes, since pruning can change what it read', async () => {
  const reads = new KeptReads<object>();
  const clock = vi.spyOn(performance, 'now');
  onTestFinished(() => clock.mockRestore());
  const readAt = async (minute: number): Promise<object> => {
    // The cache holds on to the time for a millisecond.
    await sleep(5);
    clock.mockReturnValue(minute * MINUTE);
    return reads.read('year', MANY, async () => ({}));
  };
  const first = await readAt(1);
  expect(await readAt(10)).toBe(first);
  expect(await readAt(12)).not.toBe(first);
});
