import { type ClusterAssessment, DAY, HOUR, MINUTE } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { trackOf } from '../codec/frame';
import { decodeFrame } from '../codec/frame-codec';
import { aPartition, aSubscription, aTopic } from '../testing/assessments';
import { BILLING, collect, Harness, type NewDatabase, pollsBetween, T0 } from '../testing/harness';

function lagging(lag: number): Partial<ClusterAssessment> {
  return { subscriptions: [aSubscription('billing', 'orders', { lag: BigInt(lag) })] };
}

/** Of the second partition, read from a chunk as the documented format says. */
async function storedCommits({ store }: Harness, hour: number): Promise<bigint[]> {
  const chunks = await store.db.query<{ data: Uint8Array }>(
    `SELECT "data" FROM "Chunk" JOIN "Series" ON "id" = "seriesId" WHERE "kind" = 'subscription' AND "block" = 0 AND "hour" = ?`,
    [hour],
  );
  return chunks.flatMap(({ data }) => {
    const frame = decodeFrame(data);
    const [low, high] = [trackOf(frame, 1, 'committed'), trackOf(frame, 1, 'committedHigh')];
    return frame.times.map((_, poll) => BigInt(low(poll)) + (BigInt(high(poll) || 0) << 52n));
  });
}

export function describeCharts(newDatabase: NewDatabase): void {
  describe('charts', () => {
    test('are the same before and after sealing, with offsets exact', async () => {
      const harness = await Harness.open(await newDatabase());
      const committed = (at: number): bigint => (at < T0 + 30 * MINUTE ? 0n : 2n ** 62n) + BigInt(at);
      const polls = pollsBetween(T0, T0 + 150 * MINUTE, 10 * MINUTE, (at) => ({
        subscriptions: [
          aSubscription('billing', 'orders', { lagAgeMs: at - T0, retentionUsed: 0.1234 }, committed(at)),
        ],
      }));
      await harness.saveAll(polls);
      const { charts, history } = harness.store;
      const range = { from: T0, to: T0 + 3 * HOUR };
      const read = (): Promise<unknown[]> =>
        Promise.all([
          charts.subscription(BILLING, range),
          charts.topic(BILLING, range),
          charts.partitions(BILLING, range),
          charts.cluster('main', range),
          charts.volume({ cluster: 'main', broker: 1, path: '/data' }, range),
          collect(history.subscriptionSamples(BILLING, range)),
        ]);
      const before = await read();
      await harness.maintain(T0 + 150 * MINUTE);
      expect([await harness.count('Head'), await harness.count('Chunk')]).toEqual([3 * 4, 2 * 6]);
      expect(await read()).toEqual(before);

      const samples = await collect(history.subscriptionSamples(BILLING, range));
      expect(await storedCommits(harness, T0)).toEqual(
        polls.slice(0, 6).map((p) => committed(p.assessment.sampledAt)),
      );
      expect(samples[2]).toMatchObject({
        lagAgeMs: 20 * MINUTE,
        retentionUsed: 0.1234,
        status: 'ok',
        activity: 'keeping-up',
      });
      expect(
        (await charts.volume({ cluster: 'main', broker: 1, path: '/data' }, range)).points[0]?.usedBytes,
      ).toBe(6e11);
    });

    test('keep a one-poll spike and the hour in progress at any zoom', async () => {
      const harness = await Harness.open(await newDatabase());
      const now = T0 + 3 * HOUR + 10 * MINUTE;
      await harness.import(
        pollsBetween(T0, now, MINUTE, (at) => lagging(at === T0 + 77 * MINUTE ? 5000 : 1)),
      );
      await harness.save(now, {
        subscriptions: [aSubscription('billing', 'orders', { headroomMs: 7, status: 'critical' })],
      });
      for (const [spanMs, resolution] of [
        [4 * HOUR, 'poll'],
        [30 * DAY, 'hour'],
        [365 * DAY, 'day'],
      ] as const) {
        const chart = await harness.store.charts.subscription(BILLING, {
          from: now - spanMs,
          to: now,
          maxPoints: 20,
        });
        expect(chart.resolution).toBe(resolution);
        expect(chart.points.length).toBeLessThanOrEqual(21);
        expect(Math.max(...chart.points.map(({ lag }) => lag ?? 0))).toBe(5000);
        expect(chart.points.at(-1)).toMatchObject({ at: now, headroomMs: 7, status: 'critical' });
      }
    });

    test('draw a stopped agent and a failed poll as gaps, but not coarse steps', async () => {
      const harness = await Harness.open(await newDatabase());
      const fine = T0 + 6 * HOUR;
      await harness.import([
        ...pollsBetween(T0, fine, HOUR),
        ...pollsBetween(fine, fine + 20 * MINUTE, 10 * MINUTE),
      ]);
      await harness.save(fine + 2 * HOUR);
      const unknown = aSubscription('billing', 'orders', { status: 'unknown', lag: null });
      await harness.save(fine + 130 * MINUTE, { error: 'No broker answered.', subscriptions: [unknown] });
      const range = { from: T0, to: T0 + 9 * HOUR };
      const { points } = await harness.store.charts.subscription(BILLING, range);
      expect(points.map(({ lag }) => lag)).toEqual([...Array(8).fill(10), null, 10, null]);
      expect((await harness.store.charts.cluster('main', range)).points.at(-1)).toMatchObject({
        failed: 1,
        sizeBytes: null,
      });
      expect((await harness.store.current.clusters())[0]?.lastSuccessAt).toBe(fine + 2 * HOUR);
      const inGap = await harness.store.charts.subscription(BILLING, {
        from: fine + HOUR,
        to: fine + 70 * MINUTE,
      });
      expect(inGap.points).toEqual([]);
    });

    test('span a re-created topic, and outlive it', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.save(T0, { topics: [aTopic('orders', { sizeBytes: 900 })] });
      await harness.save(T0 + 10 * MINUTE, {
        topics: [aTopic('orders', { topicId: 'second', sizeBytes: 5 })],
      });
      await harness.save(T0 + 20 * MINUTE, { subscriptions: [] });
      expect(await harness.store.current.topic(BILLING)).toBeNull();
      expect(await harness.count('Series', `"kind" = 'topic'`)).toBe(2);
      for (const now of [T0, T0 + HOUR]) {
        await harness.maintain(now);
        const range = { from: T0, to: T0 + HOUR };
        expect((await harness.store.charts.topic(BILLING, range)).points.map((p) => p.sizeBytes)).toEqual([
          900, 5,
        ]);
        expect((await harness.store.charts.partitions(BILLING, range)).partitions).toHaveLength(2);
      }
    });

    test('show the largest or chosen of 1,000 partitions, those added later too, over any range', async () => {
      const harness = await Harness.open(await newDatabase());
      const now = T0 + 2 * HOUR;
      const polls = pollsBetween(T0, now + 1, 20 * MINUTE, (at) => {
        const partitions = Array.from({ length: at === T0 ? 500 : 1000 }, (_, partition) =>
          aPartition(partition, {
            sizeBytes: partition + (at === T0 + 20 * MINUTE ? 5000 : 0),
            bytesWritten: (at - T0) * 2,
          }),
        );
        return { topics: [aTopic('orders', { partitions })] };
      });
      await harness.saveAll(polls);
      await harness.maintain(now);
      const { charts } = harness.store;
      const largest = await charts.partitions(BILLING, { from: T0, to: now });
      expect(largest.partitions.map(({ partition }) => partition)).toEqual(
        Array.from({ length: 10 }, (_, n) => 990 + n),
      );
      expect(largest.partitions[0]?.points.map((p) => p.sizeBytes)).toEqual([
        null,
        5990,
        990,
        990,
        990,
        990,
        990,
      ]);
      for (const spanMs of [3 * HOUR, 7 * DAY, 365 * DAY]) {
        const { partitions } = await charts.partitions(BILLING, { from: now - spanMs, to: now }, [17, 4000]);
        expect(partitions.map(({ partition }) => partition)).toEqual([17]);
        expect(partitions[0]?.points.some(({ sizeBytes }) => sizeBytes === 5017)).toBe(true);
        expect(partitions[0]?.points.at(-1)).toMatchObject({
          at: now,
          segments: 3,
          writeBytesPerSecond: 2000,
        });
      }
      await expect(charts.partitions(BILLING, { from: T0, to: now }, [...Array(33).keys()])).rejects.toThrow(
        'at most 32',
      );
    });

    test('report a damaged chunk or head as a gap, and read the rest', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.import(pollsBetween(T0, T0 + 190 * MINUTE, 10 * MINUTE));
      const { db, charts } = harness.store;
      await db.execute('UPDATE "Chunk" SET "data" = ? WHERE "hour" = ?', [
        Buffer.from('not a chunk'),
        T0 + HOUR,
      ]);
      await db.execute('UPDATE "Head" SET "totals" = ?', [Buffer.from([1])]);
      const chart = await charts.subscription(BILLING, { from: T0, to: T0 + 4 * HOUR });
      expect(chart.damaged).toEqual([
        { from: T0 + HOUR, to: T0 + 2 * HOUR - 1 },
        { from: T0 + 3 * HOUR, to: T0 + 3 * HOUR },
      ]);
      expect(chart.points.map(({ lag }) => lag)).toEqual([...Array(6).fill(10), null, ...Array(6).fill(10)]);
      expect(await harness.maintain(T0 + 4 * HOUR)).toEqual([expect.stringContaining('4 damaged')]);
      expect(await harness.count('Head')).toBe(0);
    });

    test('keep every poll when the clock steps back into a sealed hour', async () => {
      const harness = await Harness.open(await newDatabase());
      for (const minute of [0, 20, 40, 60, 10, 30, 70, 130]) {
        await harness.save(T0 + minute * MINUTE, lagging(minute));
        await harness.maintain(T0 + minute * MINUTE);
        expect((await harness.store.current.subscription(BILLING))?.subscription.lag).toBe(BigInt(minute));
      }
      const samples = await collect(
        harness.store.history.subscriptionSamples(BILLING, { from: T0, to: T0 + DAY }),
      );
      expect(samples.map(({ lag }) => lag)).toEqual([0, 10, 20, 30, 40, 60, 70, 130]);
      expect(
        await harness.store.db.query(
          'SELECT "polls", "lag" FROM "SubscriptionRollup" ORDER BY "period", "start"',
        ),
      ).toEqual([
        { polls: 7, lag: 70 },
        { polls: 5, lag: 40 },
        { polls: 2, lag: 70 },
      ]);
    });
  });
}
