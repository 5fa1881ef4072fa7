import { describe, expect, test } from 'vitest';
import {
  adviseRetention,
  costPerMonth,
  DAY,
  HOUR,
  type LagEvidence,
  MINUTE,
  type RetentionInput,
  volumeTrend,
  WEEK,
} from '../../index';
import { stageStopped } from '../../testing/simulated-watch';

const GIB = 2 ** 30;
const KNOWN: LagEvidence = { worstLagAgeMs: 2 * HOUR, observedMs: WEEK, unknownReaders: 0 };

function inputOf(watch, changes: Partial<RetentionInput> = {}): RetentionInput {
  const { cluster, topic } = watch.context('billing');
  const totals = { ...topic, partitionCount: topic.partitions.length };
  return { cluster, topic: totals, isStale: false, evidence: KNOWN, outageMs: DAY, ...changes };
}

describe('the suggested retention', () => {
  test('is the worst lag age plus the outage, and a cut frees what it says', async () => {
    const { watch, orders } = await stageStopped({ replicas: 2 }, 0, { brokers: 2 });
    const advice = adviseRetention(inputOf(watch));
    expect(advice).toMatchObject({ change: 'cut', suggestion: { retentionMs: 26 * HOUR } });
    const before = watch.topic('orders').diskBytes!;
    orders.set({ retentionMs: 26 * HOUR });
    await watch.run(6 * MINUTE);
    expect(advice.diskChangeBytes! / (watch.topic('orders').diskBytes! - before)).toBeCloseTo(1, 1);
  });

  test('as a raise, adds the disk that it says', async () => {
    const { watch, orders } = await stageStopped({ replicas: 2 }, 0, { brokers: 2 });
    const advice = adviseRetention(inputOf(watch, { outageMs: 14 * DAY - 2 * HOUR }));
    expect(advice).toMatchObject({ change: 'raise', sizeLimitBinds: false });
    const before = watch.topic('orders').diskBytes!;
    orders.set({ retentionMs: advice.suggestion!.retentionMs });
    watch.skip(15 * DAY);
    await watch.run(MINUTE);
    expect(advice.diskChangeBytes! / (watch.topic('orders').diskBytes! - before)).toBeCloseTo(1, 1);
  });

  test('is no cut while anything is in doubt, and says why, though a raise is still suggested', async () => {
    const { watch } = await stageStopped({}, 0);
    const input = inputOf(watch);
    const readers = { topic: 'orders', groups: ['broadcast'] };
    const problems = [{ kind: 'unguarded', input: 'groups', message: '', readers } as const];
    const doubts: [Partial<RetentionInput>, string][] = [
      [{ evidence: { ...KNOWN, observedMs: WEEK - HOUR } }, 'too-new'],
      [{ evidence: { ...KNOWN, unknownReaders: 1 } }, 'readers-unknown'],
      [{ cluster: { ...input.cluster, problems } }, 'readers-unknown'],
    ];
    for (const [doubt, withheld] of doubts) {
      expect(adviseRetention({ ...input, ...doubt })).toMatchObject({ withheld, suggestion: null });
      expect(adviseRetention({ ...input, ...doubt, outageMs: 8 * DAY }).change).toBe('raise');
    }
  });

  test('is withheld for a topic that nobody is known to read, a table of keys, or an old poll', async () => {
    const { watch } = await stageStopped({}, 0);
    const { topic, ...input } = inputOf(watch);
    const withheld = (changes: object, isStale = false) =>
      adviseRetention({ ...input, isStale, topic: { ...topic, ...changes } }).withheld;
    expect(withheld({ readers: 0 })).toBe('no-readers');
    expect(withheld({ config: { ...topic.config, compacts: true } })).toBe('compacted');
    expect(withheld({ config: null })).toBe('settings-unknown');
    expect(withheld({}, true)).toBe('not-polled');
  });

  test('is a raise where the size limit deletes sooner than it would', async () => {
    const { watch } = await stageStopped({}, 0);
    const { topic, ...input } = inputOf(watch);
    const config = { ...topic.config!, retentionBytes: GIB };
    const bySize = {
      config,
      partitionCount: 1,
      sizeBytes: GIB,
      diskBytes: GIB,
      oldestRecordAgeMs: 13 * HOUR,
    };
    const advice = adviseRetention({ ...input, topic: { ...topic, ...bySize } });
    expect(advice).toMatchObject({ change: 'raise', sizeLimitBinds: true });
    expect(advice.diskChangeBytes! / GIB).toBeCloseTo(1);
  });

  test('gives no cost for a raise from records of the future, or from a few minutes of them', async () => {
    const { watch } = await stageStopped({}, 0);
    const { topic, ...input } = inputOf(watch, { outageMs: 8 * DAY });
    const findings = [{ kind: 'future-timestamps', severity: 'warning', message: '' } as const];
    for (const odd of [{ findings }, { oldestRecordAgeMs: MINUTE }]) {
      const advice = adviseRetention({ ...input, topic: { ...topic, ...odd } });
      expect(advice).toMatchObject({ change: 'raise', diskChangeBytes: null });
    }
  });

  test('leaves the change in disk unknown where sizes are', async () => {
    const { watch } = await stageStopped({}, 0);
    const { topic, ...input } = inputOf(watch);
    for (const outageMs of [DAY, 8 * DAY]) {
      const unsized = { ...topic, sizeBytes: null, diskBytes: null };
      expect(adviseRetention({ ...input, outageMs, topic: unsized }).diskChangeBytes).toBeNull();
    }
  });
});

test('a cost is null without a price or a size, and a saving is negative', () => {
  expect([costPerMonth(GIB, null), costPerMonth(null, 0.1)]).toEqual([null, null]);
  expect([costPerMonth(25 * GIB, 0.1), costPerMonth(-25 * GIB, 0.1), costPerMonth(-1, 0.1)]).toEqual([
    2.5, -2.5, 0,
  ]);
});

describe("a volume's long-term trend", () => {
  const now = 28 * DAY;
  const peaksOf = (usedOn: (day: number) => number, days = 28) =>
    Array.from({ length: days }, (_, back) => 27 - back).map((day) => ({
      day: day * DAY,
      usedBytes: usedOn(day) * GIB,
    }));
  const volume = { totalBytes: 1000 * GIB, freeBytes: 600 * GIB };

  test('gives the day on which its peaks reach the top, whatever a weekly sawtooth or one odd day does', () => {
    const peaks = peaksOf((day) => 316 + 2 * day + 20 * (day % 7) + (day === 3 ? 300 : 0));
    expect(volumeTrend(volume, peaks, now)).toEqual({
      outlook: 'filling',
      bytesPerDay: 2 * GIB,
      fullAt: now + 255 * DAY,
    });
  });

  test('is stable under a sawtooth alone', () => {
    const peaks = peaksOf((day) => 300 + 20 * (day % 7));
    expect(volumeTrend(volume, peaks, now)).toEqual({ outlook: 'stable', bytesPerDay: 0, fullAt: null });
  });

  test('is unknown with a week of history or less, or without the size of the disk', () => {
    expect(
      volumeTrend(
        volume,
        peaksOf((day) => day, 7),
        now,
      ).outlook,
    ).toBe('unknown');
    expect(
      volumeTrend(
        { totalBytes: null, freeBytes: null },
        peaksOf((day) => day),
        now,
      ).outlook,
    ).toBe('unknown');
  });
});
