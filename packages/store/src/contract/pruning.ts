import { type ClusterEvent, DAY, DEFAULT_HISTORY_SETTINGS, HOUR, MINUTE } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { aLoss, aPartition, aSubscription, aTopic } from '../testing/assessments';
import { BILLING, Harness, type NewDatabase, pollsBetween, T0 } from '../testing/harness';

function anEvent(kind: ClusterEvent['kind'], group: string | null): ClusterEvent {
  return { kind, at: T0, topic: 'orders', group, message: `${kind} ${group}`, change: null };
}

export function describePruning(newDatabase: NewDatabase): void {
  describe('pruning', () => {
    test('ages out detail, roll-ups and dead series, and keeps losses with their events', async () => {
      const harness = await Harness.open(await newDatabase());
      const now = T0 + 6 * DAY;
      await harness.save(T0, {
        subscriptions: [aSubscription('billing', 'orders'), aSubscription('throw-away', 'orders')],
        losses: [aLoss('kept', T0)],
        events: [
          anEvent('config-changed', null),
          anEvent('group-stopped', 'billing'),
          anEvent('group-stopped', 'throw-away'),
        ],
      });
      await harness.import(pollsBetween(T0 + 30 * MINUTE, now + 1, 30 * MINUTE));
      await harness.maintain(now, { detailMs: DAY, hourlyMs: 2 * DAY, dailyMs: 4 * DAY });
      const { charts, history, losses } = harness.store;
      const pointsOn = async (day: number): Promise<number> =>
        (await charts.subscription(BILLING, { from: T0 + day * DAY, to: T0 + (day + 1) * DAY - 1 })).points
          .length;
      expect(await Promise.all([1, 2, 3, 4, 5].map(pointsOn))).toEqual([0, 1, 1, 24, 48]);
      expect(await harness.count('Series', `"kind" = 'subscription'`)).toBe(1);
      expect(await harness.count('Poll')).toBe(49);
      expect(await losses.incident('kept')).toEqual(aLoss('kept', T0));
      const events = await history.events({ limit: 10 });
      expect(events.items.map(({ message }) => message)).toEqual([
        'group-stopped billing',
        'config-changed null',
      ]);
    });

    test('deletes nothing for a clock that jumps years ahead and comes back', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.import(pollsBetween(T0, T0 + 2 * DAY, 30 * MINUTE));
      const range = { from: T0, to: T0 + 2 * DAY - 1 };
      const before = await harness.store.charts.subscription(BILLING, range);
      for (const at of [T0 + 3000 * DAY, T0 + 3000 * DAY + HOUR, T0 + 2 * DAY]) {
        await harness.save(at);
        await harness.maintain(at);
      }
      expect(await harness.store.charts.subscription(BILLING, range)).toEqual(before);
      expect((await harness.store.current.clusters())[0]?.sampledAt).toBe(T0 + 2 * DAY);
    });

    test('works in steps, within its budget', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.saveAll(pollsBetween(T0, T0 + 3 * HOUR, HOUR));
      const request = { now: T0 + 2 * HOUR, history: DEFAULT_HISTORY_SETTINGS, budgetMs: 0 };
      expect((await harness.store.maintain(harness.lease, request)).done).toBe(false);
      expect(await harness.count('Head')).toBe(8);
      while (!(await harness.store.maintain(harness.lease, request)).done);
      expect(await harness.count('Head')).toBe(4);
    });

    test('drops the oldest detail first to fit a size cap, and says when it cannot', async () => {
      const harness = await Harness.open(await newDatabase());
      const now = T0 + 4 * DAY;
      const polls = pollsBetween(T0, now, 20 * MINUTE, (at) => {
        const noise = (partition: number): bigint =>
          BigInt(Math.floor(Math.abs(Math.sin(at + partition)) * 1e12));
        const partitions = Array.from({ length: 100 }, (_, n) =>
          aPartition(n, { start: noise(n), end: noise(-n) }),
        );
        return { topics: [aTopic('orders', { partitions })], losses: at === T0 ? [aLoss('kept', T0)] : [] };
      });
      await harness.import(polls);
      await harness.maintain(now);
      const chunks = await harness.count('Chunk');
      let maxBytes = (await harness.store.size()).bytes;
      expect(await harness.maintain(now, { maxBytes })).toEqual([]);

      let warnings: string[] = [];
      for (; warnings.length === 0; maxBytes -= 50_000) warnings = await harness.maintain(now, { maxBytes });
      expect(warnings).toEqual([expect.stringMatching(/^Dropped detail before 2026-03-02/)]);
      expect(await harness.count('Chunk')).toBeGreaterThan(chunks * 0.75);
      expect(await harness.count('Chunk', `"hour" = ${T0}`)).toBe(0);

      expect((await harness.maintain(now, { maxBytes: 1000 })).at(-1)).toContain('no more history to drop');
      expect([await harness.count('Chunk'), await harness.count('Loss')]).toEqual([0, 1]);
      expect(
        (await harness.store.charts.topic(BILLING, { from: T0, to: now })).points.length,
      ).toBeGreaterThan(3);
    });
  });
}
