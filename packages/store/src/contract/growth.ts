import { type ClusterEvent, DAY, HOUR, MINUTE, type TopicAssessment, WEEK } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { aTopic } from '../testing/assessments';
import { Harness, type NewDatabase, pollsBetween, T0 } from '../testing/harness';
import type { TopicGrowth } from '../types/trends';

const BYTES_AN_HOUR = 1000;
const DAYS = 24;
const NOW = T0 + DAYS * DAY;

/** Steady writes under a time limit: a segment goes once its newest record has expired. */
function sawtooth(topic: string, at: number, segmentMs: number, retentionMs: number): TopicAssessment {
  const oldestRecordAgeMs = retentionMs + ((at - T0) % segmentMs);
  const segments = 2 * Math.ceil(oldestRecordAgeMs / segmentMs);
  return aTopic(topic, {
    sizeBytes: (oldestRecordAgeMs / HOUR) * BYTES_AN_HOUR,
    oldestRecordAgeMs,
    segments,
  });
}

function topicsAt(at: number): TopicAssessment[] {
  const day = (at - T0) / DAY;
  return [
    sawtooth('short-teeth', at, 20 * HOUR, DAY),
    sawtooth('long-teeth', at, WEEK, WEEK),
    aTopic('rising', { sizeBytes: day * 2400 }),
    aTopic('re-created', day < 20 ? { sizeBytes: 900 } : { topicId: 'second', sizeBytes: (day - 20) * 24 }),
    ...(day < 21 ? [aTopic('deleted', { sizeBytes: 700 })] : []),
    ...(day >= 23.5 ? [aTopic('new', { sizeBytes: (day - 23.5) * 1000 })] : []),
  ];
}

export function describeGrowth(newDatabase: NewDatabase): void {
  describe('growth', () => {
    test('is not swung by the sawtooth of segments, and counts topics that came and went', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.import(pollsBetween(T0, NOW, 4 * HOUR, (at) => ({ topics: topicsAt(at) })));
      await harness.save(NOW, { topics: topicsAt(NOW) });
      const between = async (from: number, to: number): Promise<Record<string, TopicGrowth>> =>
        Object.fromEntries((await harness.store.trends.growth({ from, to })).map((row) => [row.topic, row]));

      for (let to = NOW - WEEK; to <= NOW; to += 28 * HOUR) {
        const topics = await between(to - 3 * DAY, to);
        expect([topics['short-teeth']?.growth?.bytes, topics['long-teeth']?.growth?.bytes]).toEqual([0, 0]);
        expect(topics.rising?.growth?.bytesPerDay).toBe(2400);
      }
      expect(await between(NOW - WEEK + HOUR, NOW)).toMatchObject({
        rising: { sizeBytes: DAYS * 2400, growth: { from: NOW - WEEK, to: NOW, bytes: 7 * 2400 } },
        're-created': { deleted: false, sizeBytes: 96, growth: { bytes: 96 - 900 } },
        deleted: { deleted: true, sizeBytes: 0, growth: { bytes: -700 } },
        new: { growth: { bytes: 500, bytesPerDay: null } },
      });
      expect(await between(T0 - WEEK, T0 + 5 * DAY)).toMatchObject({
        rising: { growth: { from: T0 + DAY, bytesPerDay: 2400 } },
        'long-teeth': { growth: null },
      });
      expect((await between(NOW - 8 * HOUR, NOW)).rising?.growth).toBeNull();
    });

    test('shows a cut of retention at once, and only in the period that holds it', async () => {
      const harness = await Harness.open(await newDatabase());
      const cutAt = T0 + 16 * DAY;
      const changed = (topic: string, from: string, to: string): ClusterEvent => ({
        kind: 'config-changed',
        at: cutAt,
        topic,
        group: null,
        message: '',
        change: { setting: 'retention.ms', from, to },
      });
      const polls = pollsBetween(T0, cutAt + 3 * DAY + 1, 4 * HOUR, (at) => ({
        topics: [
          { ...sawtooth('cut', at, WEEK, WEEK), sizeBytes: at <= cutAt ? 9000 : 1000 },
          sawtooth('raised', at, WEEK, WEEK),
        ],
        events:
          at === cutAt ? [changed('cut', '-1', String(DAY)), changed('raised', String(WEEK), '-1')] : [],
      }));
      await harness.import(polls);
      const grown = async (from: number, to: number): Promise<unknown[]> =>
        (await harness.store.trends.growth({ from, to })).map(({ growth }) => growth?.bytes);
      expect(await grown(cutAt - DAY, cutAt + 8 * HOUR)).toEqual([-8000, 0]);
      expect(await grown(cutAt + DAY, cutAt + 3 * DAY)).toEqual([0, 0]);
    });

    test('is none after a raise that was undone, also at the quiet time of day', async () => {
      const harness = await Harness.open(await newDatabase());
      const [raisedAt, undoneAt] = [T0 + 8 * DAY + 16 * HOUR, T0 + 9 * DAY];
      const changed = (at: number, from: number, to: number): ClusterEvent => ({
        kind: 'config-changed',
        at,
        topic: 'held',
        group: null,
        message: '',
        change: { setting: 'retention.ms', from: String(from), to: String(to) },
      });
      const events = [changed(raisedAt, 8 * HOUR, DAY), changed(undoneAt, DAY, 8 * HOUR)];
      const usual = (at: number): number => ((at - T0) % DAY === 12 * HOUR ? 700 : 300);
      const polls = pollsBetween(T0, undoneAt + 2 * DAY + 1, 4 * HOUR, (at) => ({
        topics: [
          {
            ...sawtooth('held', at, DAY, DAY),
            sizeBytes: at > raisedAt && at <= undoneAt ? 2000 : usual(at),
          },
        ],
        events: events.filter((event) => event.at === at),
      }));
      await harness.import(polls);
      for (const to of [undoneAt + 9 * HOUR, undoneAt + 2 * DAY]) {
        const [held] = await harness.store.trends.growth({ from: to - 5 * DAY, to });
        expect(held?.growth?.bytes).toBe(0);
      }
    });

    test('is unknown after a few minutes of history', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.save(T0, { topics: [aTopic('orders', { sizeBytes: 9000 })] });
      await harness.save(T0 + 4 * MINUTE, { topics: [aTopic('orders', { sizeBytes: 100 })] });
      expect(await harness.store.trends.growth({ from: T0 - WEEK, to: T0 + HOUR, topic: 'orders' })).toEqual([
        { cluster: 'main', topic: 'orders', sizeBytes: 100, deleted: false, growth: null },
      ]);
    });
  });
}
