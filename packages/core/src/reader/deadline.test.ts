import { during } from '@tideline/lab/simulated';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, summarizeSubscription } from '../index';
import { START, stageDefaults } from '../testing/simulated-watch';

const GIB = 1024 ** 3;

describe.each(['withheld', 'disk'] as const)('with segments %s', (segments) => {
  test('when traffic rises tenfold under a size limit, the deadline is ten times nearer in five minutes', async () => {
    const { watch, orders, billing, now } = stageDefaults(
      { retentionBytes: 100 * GIB, retentionMs: 'unlimited' },
      {},
      { segments },
    );
    await watch.run(2 * HOUR);
    billing.set({ readRate: 0 });
    await watch.run(MINUTE);
    const before = now().headroomMs!;
    orders.set({ writeRate: 1000 });
    await watch.run(5 * MINUTE);
    expect(before / now().headroomMs!).toBeCloseTo(10, 0);
    expect(now().limit).toBe('retention.bytes');
  });

  test.each([5, 0.2])('unread bytes stay right when records become %s times the size', async (factor) => {
    const { watch, orders, billing, now } = stageDefaults(
      { retentionBytes: 4 * GIB, segmentBytes: GIB / 8 },
      {},
      { segments },
    );
    await watch.run(14 * HOUR);
    billing.set({ readRate: 0 });
    await watch.run(HOUR);
    orders.set({ recordBytes: 1000 * factor });
    await watch.run(HOUR);
    expect(now().unreadBytes! / (100 * 3600 * 1000 * (1 + factor))).toBeCloseTo(1, 1);
    const { earliestLossAt, expectedLossAt } = now();
    const leadMs = expectedLossAt! - watch.cluster.now;
    watch.skip(4 * DAY);
    const lostAt = watch.cluster.losses[0]!.at;
    expect(lostAt).toBeGreaterThanOrEqual(earliestLossAt!);
    expect(Math.abs(lostAt - expectedLossAt!)).toBeLessThan(5 * MINUTE + 0.02 * leadMs);
  });

  test('the expected time is the check at which the broker deletes', async () => {
    const { watch, billing, now } = stageDefaults(
      { retentionMs: DAY, segmentMs: 5 * HOUR },
      {},
      { segments },
    );
    watch.skip(2 * DAY);
    await watch.run(6 * HOUR);
    billing.set({ readRate: 0 });
    await watch.run(6 * HOUR);
    const { earliestLossAt, expectedLossAt } = now();
    watch.skip(2 * DAY);
    const lostAt = watch.cluster.losses[0]!.at;
    expect(lostAt).toBeGreaterThanOrEqual(earliestLossAt!);
    expect(Math.abs(lostAt - expectedLossAt!)).toBeLessThan(MINUTE);
  });
});

test('after an idle hour, the lag age is that of the new record', async () => {
  const { watch, orders, billing, now } = stageDefaults({ writeRate: during(START, START + HOUR, 100, 0) });
  await watch.run(2 * HOUR);
  expect(now()).toMatchObject({ lagAgeMs: 0, activity: 'caught-up', headroomMs: 7 * DAY });
  billing.set({ readRate: 0, members: 1 });
  orders.write(1);
  await watch.run(MINUTE);
  expect(now().lagAgeMs).toBe(MINUTE);
  expect(now().activity).not.toBe('stalled');
});

test('a trickle far under a size limit has no deadline, rather than one that cannot be written', async () => {
  const { watch, orders, now } = stageDefaults(
    { writeRate: 0, retentionMs: 'unlimited', retentionBytes: 1e15 },
    { readRate: 0 },
  );
  orders.write(20);
  await watch.run(2 * HOUR);
  expect(now()).toMatchObject({ status: 'ok', headroomMs: null, earliestLossAt: null });
  expect(summarizeSubscription(watch.context('billing'))).toContain('no retention limit threatens');
});
