import { describe, expect, test } from 'vitest';
import {
  adviseRetention,
  costPerMonth,
  DAY,
  DEFAULT_OUTAGE,
  HOUR,
  type LagEvidence,
  MINUTE,
  type RetentionInput,
  readerOutages,
  storageTotals,
  volumeTrend,
  WEEK,
} from '../../index';
import { cutDoubtOf } from '../../reader/cut-doubt';
import { START, stageDefaults, stageStopped } from '../../testing/simulated-watch';

const GIB = 2 ** 30;
const KNOWN: LagEvidence = { worstLagAgeMs: 2 * HOUR, observedMs: WEEK };

function inputOf(watch, changes: Partial<RetentionInput> = {}): RetentionInput {
  const { cluster, topic } = watch.context('billing');
  return { cluster, topic, isStale: false, evidence: KNOWN, outageMs: DAY, ...changes };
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
    const readerHints = [{ readerType: 'mirror-maker' as const, topics: [], evidence: '' }];
    const doubts: [Partial<RetentionInput>, string][] = [
      [{ evidence: { ...KNOWN, observedMs: WEEK - HOUR } }, 'too-new'],
      [{ topic: { ...input.topic, cutDoubt: 'reader-behind' } }, 'reader-behind'],
      [{ cluster: { ...input.cluster, readerHints } }, 'readers-unknown'],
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

  test('is no cut before a monthly job has run, and covers its month afterwards', async () => {
    const readRate = (at: number): number => (at >= START + 12 * DAY && at < START + 12.5 * DAY ? 1e6 : 0);
    const cluster = { commitRetentionMs: 60 * DAY };
    const { watch, now } = stageDefaults({ retentionMs: 35 * DAY }, { readRate }, cluster, 3 * HOUR);
    const advice = () =>
      adviseRetention(inputOf(watch, { evidence: { ...KNOWN, worstLagAgeMs: now().worstLagAgeMs } }));
    await watch.run(9 * DAY);
    expect(advice().withheld).toBe('reader-behind');
    await watch.run(3.5 * DAY);
    expect(advice()).toMatchObject({ change: 'cut', suggestion: { retentionMs: 13 * DAY } });
  });

  test('is no cut while a reader that is far behind has not shown whether it reads', async () => {
    const { watch, now } = stageDefaults({ retentionMs: 14 * DAY }, {}, {}, HOUR);
    await watch.run(2 * HOUR);
    const doubt = (lagAgeMs: number) => cutDoubtOf([{ ...now(), activity: 'unknown', lagAgeMs }], true);
    expect([doubt(MINUTE), doubt(9 * DAY)]).toEqual([null, 'readers-unknown']);
  });

  test.each([{ groupListComplete: false }, { groupListRestricted: true }])(
    'is no cut with %o',
    async (list) => {
      const { watch } = await stageStopped({}, 0);
      watch.tamper((snapshot) => Object.assign(snapshot, list));
      await watch.run(MINUTE);
      expect(adviseRetention(inputOf(watch)).withheld).toBe('readers-unknown');
    },
  );

  test.each([DEFAULT_OUTAGE.ms, 62 * HOUR])('for an outage of %d ms leaves a weekend', async (outageMs) => {
    const { watch, orders, now } = stageDefaults({ retentionMs: 14 * DAY }, {}, {}, HOUR);
    await watch.run(2 * HOUR);
    const evidence = { ...KNOWN, worstLagAgeMs: now().worstLagAgeMs };
    const { suggestion } = adviseRetention(inputOf(watch, { evidence, outageMs }));
    orders.set({ retentionMs: suggestion!.retentionMs });
    await watch.run(HOUR);
    expect(readerOutages([{ ...now(), cluster: 'main', team: null }])[0]?.survivesWeekend).toBe('yes');
  });

  test.each([
    ['every reader known', KNOWN, ['retention.ms', 'retention.bytes'], 1.1],
    ['a cut in doubt', { ...KNOWN, observedMs: 0 }, ['retention.bytes'], 1.6],
  ])(
    'raises a size limit that is too low for one busy partition, with %s',
    async (_, evidence, keys, most) => {
      const limits = { retentionMs: 4 * DAY, retentionBytes: 8 * GIB, segmentMs: HOUR };
      const { watch, orders, now } = stageDefaults(
        { ...limits, partitions: 4, skew: [1, 0.05, 0.05, 0.05] },
        {},
        {},
        HOUR,
      );
      await watch.run(5 * DAY);
      const advice = adviseRetention(inputOf(watch, { evidence, outageMs: 2 * DAY }));
      expect(advice).toMatchObject({ change: 'raise', sizeLimitBinds: true });
      const set = Object.fromEntries(
        Array.from(advice.suggestion!.command.matchAll(/(retention\.\w+)=(\d+)/g), ([, key, to]) => [
          key,
          Number(to),
        ]),
      );
      expect(Object.keys(set)).toEqual(keys);
      const before = watch.topic('orders').diskBytes!;
      orders.set({
        retentionMs: set['retention.ms'] ?? limits.retentionMs,
        retentionBytes: set['retention.bytes']!,
      });
      await watch.run(5 * DAY);
      expect(now().headroomMs).toBeGreaterThan(2 * DAY);
      expect(adviseRetention(inputOf(watch, { outageMs: 2 * DAY })).sizeLimitBinds).toBe(false);
      const ratio = advice.diskChangeBytes! / (watch.topic('orders').diskBytes! - before);
      expect(ratio).toBeGreaterThan(0.9);
      expect(ratio).toBeLessThan(most);
    },
  );

  test('prices a topic by its busy partitions, though a quiet one has far older records', async () => {
    const topic = { retentionMs: 2 * DAY, segmentBytes: GIB / 4, partitions: 2, skew: [1, 0.001] };
    const { watch, orders } = stageDefaults(topic, {}, {}, 3 * HOUR);
    await watch.run(8 * DAY);
    const { diskBytes, oldestRecordAgeMs } = watch.topic('orders');
    expect(oldestRecordAgeMs).toBeGreaterThan(6 * DAY);
    const advice = adviseRetention(inputOf(watch));
    orders.set({ retentionMs: advice.suggestion!.retentionMs });
    await watch.run(3 * HOUR);
    expect(advice.diskChangeBytes! / (watch.topic('orders').diskBytes! - diskBytes!)).toBeCloseTo(1, 1);
  });

  test('gives no cost for a raise from records of the future, or from a few minutes of them', async () => {
    const { watch } = await stageStopped({}, 0);
    const { topic, ...input } = inputOf(watch, { outageMs: 8 * DAY });
    const findings = [{ kind: 'future-timestamps', severity: 'warning', message: '' } as const];
    for (const odd of [{ findings }, { heldMs: MINUTE }]) {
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

test('storage of which no topic was read is unknown, and not zero', () => {
  expect(storageTotals([], [])).toMatchObject({ sizeBytes: null, diskBytes: null, growthBytes: null });
});
