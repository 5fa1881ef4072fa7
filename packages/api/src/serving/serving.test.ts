import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { inChunks } from './chunks';
import { PollCache } from './poll-cache';

describe('text in chunks', () => {
  it('arrives whole, in a few chunks, each made only when it is asked for', () => {
    const lines = Array.from({ length: 20_000 }, (_, index) => `🌊 line ${index}\n`);
    const chunks = [...inChunks(lines)];
    expect(Buffer.concat(chunks).toString()).toBe(lines.join(''));
    expect(chunks).toHaveLength(5);

    const unread = lines.values();
    inChunks(unread).next();
    expect([...unread].length).toBeGreaterThan(10_000);
  });
});

describe('a poll cache', () => {
  it('builds once for all who ask, and again for other inputs or another name', async () => {
    const cache = new PollCache<number>();
    let builds = 0;
    const get = (name: string, sampledAt: number) => cache.get(name, [sampledAt], async () => ++builds);
    expect(await Promise.all([get('a', 1), get('a', 1), get('b', 1), get('a', 1)])).toEqual([1, 1, 2, 1]);
    expect([await get('a', 2), await get('a', 2), await get('b', 1)]).toEqual([3, 3, 2]);
  });

  it('does not keep a failure', async () => {
    const cache = new PollCache<string>();
    await expect(cache.get('a', 1, () => Promise.reject(new Error('down')))).rejects.toThrow('down');
    expect(await cache.get('a', 1, async () => 'up')).toBe('up');
  });

  it('builds one value at a time', async () => {
    const cache = new PollCache<string>();
    let finish = (_: string) => {};
    const second = vi.fn(async () => 'second');
    const values = [
      cache.get(
        'a',
        1,
        () =>
          new Promise((resolve) => {
            finish = resolve;
          }),
      ),
      cache.get('b', 1, second),
    ];
    await nextTurn();
    expect(second).not.toHaveBeenCalled();
    finish('first');
    expect(await Promise.all(values)).toEqual(['first', 'second']);
  });
});
