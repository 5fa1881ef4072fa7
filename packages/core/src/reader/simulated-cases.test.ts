import { during } from '@tideline/lab/simulated';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, literalPattern, MINUTE, SECOND } from '../index';
import { SimulatedWatch, START } from '../testing/simulated-watch';

const GIB = 1024 ** 3;

function stage(topic = {}, group = {}, cluster = {}) {
  const watch = new SimulatedWatch(cluster);
  const orders = watch.cluster.addTopic({ name: 'orders', writeRate: 100, ...topic });
  const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'], ...group });
  return { watch, orders, billing, now: () => watch.subscription('billing') };
}

describe.each(['withheld', 'disk'] as const)('with segments %s', (segments) => {
  test('when traffic rises tenfold under a size limit, the deadline is ten times nearer in five minutes', async () => {
    const { watch, orders, billing, now } = stage(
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

  test('a replay that outruns deletion is recovering, and never alerts', async () => {
    const { watch, billing, now } = stage({}, { readRate: 5000 }, { segments });
    watch.skip(10 * DAY);
    await watch.run(10 * MINUTE);
    billing.seek('earliest');
    const statuses = new Set<string>();
    await watch.run(5 * HOUR, () => statuses.add(now().status));
    expect([...statuses]).toEqual(['unknown', 'recovering', 'ok']);
    expect(watch.firings).toEqual([]);
    expect(watch.events.map(({ kind }) => kind)).toEqual(['commit-rewound']);
  });

  test('shrinking lag is critical when the commit will not leave the oldest segment in time', async () => {
    const { watch, billing, now } = stage({}, { readRate: 0, members: 1 }, { segments });
    watch.skip(7 * DAY + 2 * HOUR);
    billing.set({ readRate: 120 });
    await watch.run(6 * MINUTE);
    expect(now()).toMatchObject({ status: 'critical', activity: 'keeping-up' });
    expect(now().neededRecordsPerSecond).toBeGreaterThan(300);
    await watch.run(2 * HOUR);
    expect(watch.cluster.losses).not.toEqual([]);
  });

  test.each([5, 0.2])('unread bytes stay right when records become %s times the size', async (factor) => {
    const { watch, orders, billing, now } = stage(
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
    const { watch, billing, now } = stage({ retentionMs: DAY, segmentMs: 5 * HOUR }, {}, { segments });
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
  const { watch, orders, billing, now } = stage({ writeRate: during(START, START + HOUR, 100, 0) });
  await watch.run(2 * HOUR);
  expect(now()).toMatchObject({ lagAgeMs: 0, activity: 'caught-up', headroomMs: 7 * DAY });
  billing.set({ readRate: 0, members: 1 });
  orders.write(1);
  await watch.run(MINUTE);
  expect(now().lagAgeMs).toBe(MINUTE);
  expect(now().activity).not.toBe('stalled');
});

test('commits count down to their expiry, and the subscription outlives them', async () => {
  const { watch, billing, now } = stage({ retentionMs: 3 * DAY }, {}, { commitRetentionMs: 2 * DAY });
  await watch.run(HOUR);
  expect(now().commitExpiry).toBeNull();
  billing.set({ readRate: 0 });
  await watch.run(DAY + HOUR);
  const { commitExpiry, partitions } = now();
  expect(commitExpiry).toEqual({ at: START + HOUR + 2 * DAY, exact: true, retentionMs: 2 * DAY });
  expect(watch.firings.map(({ kind }) => kind)).toContain('commits-expiring');

  await watch.run(DAY);
  watch.restart();
  await watch.run(MINUTE);
  expect(now()).toMatchObject({ status: 'warning', activity: 'stopped', commitExpiry: null });
  expect(now().commitsGoneAt! - commitExpiry!.at).toBeLessThanOrEqual(11 * MINUTE);
  expect(now().partitions[0]!.committed).toBe(partitions[0]!.committed);
  expect(watch.openAlerts.map(({ kind }) => kind)).toContain('retention-risk');
});

test('a retired subscription raises no alert, and returns when its commit moves', async () => {
  const { watch, billing, now } = stage({ retentionMs: 4 * HOUR });
  await watch.run(10 * MINUTE);
  billing.set({ readRate: 0 });
  await watch.run(10 * MINUTE);
  const match = { group: literalPattern('billing') };
  watch.policy.retirements = [
    { id: '1', match, author: 'ops', reason: 'moved', createdAt: watch.cluster.now },
  ];
  await watch.run(3 * HOUR);
  expect(now()).toMatchObject({ retired: true, status: 'warning' });
  expect(watch.firings).toEqual([]);
  billing.set({ readRate: 50 });
  await watch.run(MINUTE);
  expect(now().retired).toBe(false);
});

test('subscriptions whose commits expired age out, and are capped until then', async () => {
  const watch = new SimulatedWatch({ commitRetentionMs: 90 * MINUTE }, { intervalMs: HOUR });
  watch.policy.cluster.maxGroups = 20;
  watch.cluster.addTopic({ name: 'orders' });
  for (let index = 0; index < 50; index++) {
    watch.cluster.addGroup({ id: `job-${index}`, topics: ['orders'], readRate: 0 });
    await watch.run(HOUR);
  }
  await watch.run(2 * HOUR);
  expect(watch.assessment.subscriptions).toHaveLength(20);
  await watch.run(30 * DAY);
  expect(watch.assessment.subscriptions).toEqual([]);
});

describe('status', () => {
  test('a stopped group goes from ok to warning, critical and lost, at the default lines', async () => {
    const { watch, billing, now } = stage({}, {}, { commitRetentionMs: 30 * DAY });
    watch.options.intervalMs = 4 * MINUTE;
    await watch.run(HOUR);
    billing.set({ readRate: 0 });
    const firstAt = new Map<string, number>();
    await watch.run(8 * DAY, ({ sampledAt }) => {
      if (!firstAt.has(now().status))
        firstAt.set(now().status, Math.round((sampledAt - START - HOUR) / HOUR));
    });
    expect([...firstAt]).toEqual([
      ['ok', 0],
      ['warning', 96],
      ['critical', 162],
      ['lost', 170],
    ]);
  });

  test('critical holds until 1.5 times its line, and warning until 1.2 times its own', async () => {
    const { watch, billing, now } = stage({ retentionMs: 10 * HOUR });
    await watch.run(HOUR);
    billing.set({ readRate: 0 });
    await watch.run(9 * HOUR);
    billing.set({ readRate: 200 });
    const releasedAt = new Map<string, number>();
    await watch.run(7 * HOUR, () => {
      if (!releasedAt.has(now().status))
        releasedAt.set(now().status, Math.round(now().bareHeadroomMs! / HOUR));
    });
    expect([...releasedAt]).toEqual([
      ['critical', 1],
      ['warning', 3],
      ['ok', 6],
    ]);
  });

  test('the first matching rule sets the lines', async () => {
    const { watch, now } = stage({}, { readRate: 0 });
    const rule = { labels: { team: 'payments' }, runbookUrl: null, pageDormant: false };
    const warning = { durationMs: null, share: 0.95 };
    const critical = { durationMs: 6 * DAY, share: null };
    watch.policy.rules = [
      { ...rule, name: 'other', match: { topic: 'logs-*' }, warning, critical: warning },
      { ...rule, name: 'strict', match: { group: 'bill*' }, warning, critical },
    ];
    watch.skip(12 * HOUR);
    await watch.poll();
    expect(now().status).toBe('warning');
    expect(now().rule).toMatchObject({ name: 'strict', warningMs: 0.95 * 7 * DAY, criticalMs: 6 * DAY });
  });

  test('an outage is unknown, keeps the alert open, and leaves no trace in the figures', async () => {
    const { watch, now } = stage({ retentionMs: 10 * HOUR }, { readRate: 0 });
    await watch.run(9 * HOUR);
    watch.cluster.unreachable = true;
    await watch.run(10 * MINUTE);
    expect(now()).toMatchObject({ status: 'unknown', risk: 'unknown', lag: null, headroomMs: null });
    expect(watch.topic('orders').sizeBytes).toBeNull();
    expect(watch.assessment.volumes).toMatchObject([{ outlook: 'unknown', freeBytes: null }]);
    watch.cluster.unreachable = false;
    await watch.run(MINUTE);
    expect(now()).toMatchObject({ status: 'critical', commitsGoneAt: null, writeRecordsPerSecond: 100 });
    expect(new Set(watch.firingsOf('billing').map(({ alertId }) => alertId)).size).toBe(1);
  });
});

describe('pace', () => {
  test('a slow reader gets the time at which it will really lose data', async () => {
    const { watch, now } = stage({ retentionMs: DAY, segmentMs: 10 * MINUTE }, { readRate: 50 });
    await watch.run(4 * HOUR);
    expect(now()).toMatchObject({ activity: 'falling-behind', timeToCatchUpMs: null });
    expect(now().readRecordsPerSecond).toBeCloseTo(50, 0);
    expect(now().timeToLossMs! / HOUR).toBeCloseTo(44, 0);
    watch.skip(3 * DAY);
    expect((watch.cluster.losses[0]!.at - START) / HOUR).toBeCloseTo(48, 0);
  });

  test('a reader that gains gets the time at which it will have caught up', async () => {
    const { watch, billing, now } = stage({}, { readRate: 0 });
    watch.skip(10 * HOUR);
    billing.set({ readRate: 300 });
    await watch.run(HOUR);
    expect(now()).toMatchObject({ activity: 'keeping-up', timeToLossMs: null });
    expect(now().timeToCatchUpMs! / HOUR).toBeCloseTo(4, 1);
  });

  test.each([
    { members: 1, activity: 'stalled', afterMs: 5 * MINUTE + 30 * SECOND },
    { members: 0, activity: 'stopped', afterMs: MINUTE },
  ])('with $members members and no progress a group is $activity', async ({ members, activity, afterMs }) => {
    const { watch, billing, now } = stage();
    await watch.run(HOUR);
    billing.set({ readRate: 0, members });
    await watch.run(afterMs + 30 * SECOND);
    expect(now()).toMatchObject({ activity, readRecordsPerSecond: 0, timeToLossMs: now().headroomMs });
  });
});

describe('losses', () => {
  test("a slow reader's repeated losses are one incident that covers what the cluster really deleted", async () => {
    const { watch, billing } = stage({ retentionMs: HOUR, segmentMs: 10 * MINUTE }, { readRate: 20 });
    await watch.run(4 * HOUR);
    billing.set({ readRate: 10_000 });
    await watch.run(HOUR);
    const [incident, ...others] = watch.lossesOf('billing');
    expect(others).toEqual([]);
    expect(incident).toMatchObject({
      atFirstSight: false,
      certainty: 'possible',
      closedAt: expect.any(Number),
    });
    for (const { from, to } of watch.cluster.losses) {
      expect(incident!.ranges.some((range) => range.from <= from && to <= range.to)).toBe(true);
    }
  });

  test('a loss keeps its id across a restart, and its range grows with each deletion', async () => {
    const { watch, now } = stage({ retentionMs: HOUR, segmentMs: 10 * MINUTE }, { readRate: 0 });
    await watch.run(90 * MINUTE);
    watch.restart();
    await watch.run(HOUR);
    expect(watch.lossesOf('billing')).toMatchObject([
      {
        certainty: 'certain',
        commitsBefore: [{ partition: 0, offset: 0n }],
        ranges: [{ from: 0n, to: now().lost, cause: 'retention.ms' }],
      },
    ]);
    const { recordsFrom, recordsTo } = watch.lossesOf('billing')[0]!.ranges[0]!;
    expect(recordsFrom! - START).toBeLessThan(SECOND);
    expect(recordsTo! - START).toBeCloseTo((Number(now().lost) / 100) * SECOND, -4);
  });

  test('a loss and its reset, both while Tideline was down, are recorded as possible', async () => {
    const { watch, billing } = stage(
      { retentionMs: HOUR, segmentMs: 10 * MINUTE },
      { readRate: 0, reset: 'latest' },
    );
    await watch.run(30 * MINUTE);
    watch.skip(2 * HOUR);
    billing.set({ readRate: 1000 });
    watch.skip(MINUTE);
    await watch.poll();
    expect(watch.lossesOf('billing')).toMatchObject([
      { certainty: 'possible', ranges: [{ from: 0n, cause: 'retention.ms' }, { cause: 'skipped-by-reset' }] },
    ]);
  });

  test('a healthy group loses nothing when Tideline is down for longer than the window', async () => {
    const { watch } = stage({ retentionMs: HOUR, segmentMs: 10 * MINUTE });
    await watch.run(30 * MINUTE);
    watch.skip(5 * HOUR);
    await watch.run(MINUTE);
    expect(watch.lossesOf('billing')).toEqual([]);
  });

  test('an application that purges what it has read is healthy', async () => {
    const { watch, orders, now } = stage({ retentionMs: 'unlimited' });
    await watch.run(HOUR, () => orders.deleteRecords(0, Number(now().partitions[0]!.committed)));
    expect(now()).toMatchObject({ status: 'ok', lost: 0n, headroomMs: null });
    expect(watch.lossesOf('billing')).toEqual([]);
    expect(watch.topic('orders').findings).toEqual([]);
  });
});
