import { expect, test } from 'vitest';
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
