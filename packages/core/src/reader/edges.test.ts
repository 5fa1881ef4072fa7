import { everyDay } from '@tideline/lab/simulated';
import { describe, expect, test } from 'vitest';
import {
  DAY,
  HOUR,
  MINUTE,
  remedyFor,
  SECOND,
  safeRetentionCut,
  summarizeSubscription,
  whatIfRetention,
} from '../index';
import { SimulatedWatch } from '../testing/simulated-watch';

const MB = 1e6;
const AN_HOUR = { retentionMs: HOUR, segmentMs: 10 * MINUTE };

function stage(topic = {}, group = {}, cluster = {}, intervalMs = 30 * SECOND) {
  const watch = new SimulatedWatch(cluster, { intervalMs });
  const orders = watch.cluster.addTopic({ name: 'orders', writeRate: 100, ...topic });
  const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'], ...group });
  return { watch, orders, billing, now: () => watch.subscription('billing') };
}

/** Changes each snapshot from now on. */
function tamper(watch: SimulatedWatch, change) {
  const read = watch.cluster.read.bind(watch.cluster);
  watch.cluster.read = async (request) => {
    const snapshot = await read(request);
    change(snapshot);
    return snapshot;
  };
}

const kindsOf = (alerts) => alerts.map(({ kind }) => kind);

describe('an alert comes before the loss', () => {
  test('when a consumer hangs just after a good run, on a one-minute window', async () => {
    const topic = { retentionMs: MINUTE, segmentMs: 5 * SECOND };
    const cluster = { retentionCheckIntervalMs: SECOND, resolutionMs: SECOND };
    const { watch, billing } = stage(
      topic,
      { readRate: 0, members: 1, commitIntervalMs: SECOND },
      cluster,
      SECOND,
    );
    watch.skip(10 * SECOND);
    billing.set({ readRate: 200 });
    await watch.run(20 * SECOND);
    billing.set({ readRate: 0 });
    await watch.run(80 * SECOND);
    // The loss is possible at first, and certain once the next commit has failed to come.
    expect(watch.firings.map(({ severity }) => severity)).toEqual(['warning', 'critical', 'lost', 'lost']);
    expect(watch.lossesOf('billing')).toMatchObject([{ certainty: 'certain' }]);
  });

  test.each([1, 2, 3, 4, 5, 6])(
    'when a stuck member is first seen with under three minutes left (seed %s)',
    async (seed) => {
      const { watch } = stage(
        { retentionMs: HOUR, segmentMs: 20 * SECOND },
        { readRate: 0, members: 1 },
        { seed },
      );
      watch.skip(HOUR - 160 * SECOND);
      await watch.run(10 * MINUTE);
      expect(watch.firings[0]).toMatchObject({ kind: 'retention-risk', severity: 'critical' });
      expect(watch.firings[0]!.at).toBeLessThan(watch.cluster.losses[0]!.at);
    },
  );

  test('or at least a warning that the group cannot be assessed', async () => {
    const { watch } = stage(AN_HOUR, { readRate: 0 });
    watch.cluster.findOffsets = async (queries) => queries.map(() => ({ kind: 'none' }));
    await watch.run(15 * MINUTE);
    expect(kindsOf(watch.firings)).toEqual(['blind']);
  });
});

describe('an alert does not resolve', () => {
  test('when a reader that is only just too slow is reset to the end', async () => {
    const { watch } = stage(AN_HOUR, { readRate: 98.5, reset: 'latest' });
    watch.skip(66 * HOUR);
    await watch.run(7 * HOUR);
    expect(watch.cluster.losses).not.toEqual([]);
    expect(watch.lossesOf('billing')[0]!.ranges.map(({ cause }) => cause)).toEqual([
      'retention.ms',
      'skipped-by-reset',
    ]);
    expect(kindsOf(watch.openAlerts)).toEqual(['data-lost']);
  });

  test('when the writers pause with the backlog at 97% of the size limit', async () => {
    const { watch, orders, now } = stage(
      { writeRate: 0, retentionMs: 'unlimited', retentionBytes: 100 * MB },
      { readRate: 0 },
    );
    orders.write(97_000);
    await watch.run(4 * HOUR);
    expect(now()).toMatchObject({ status: 'critical', limit: 'retention.bytes', estimated: true });
  });

  test('when the sizes that raised it are withheld', async () => {
    const { watch, now } = stage({ retentionBytes: 1000 * MB }, { readRate: 0 });
    await watch.run(150 * MINUTE);
    tamper(watch, (snapshot) => {
      snapshot.topics[0].partitions[0].replicas = [];
      snapshot.problems.push({ kind: 'coverage-gap', input: 'sizes', message: 'denied' });
    });
    await watch.run(5 * MINUTE);
    expect(now()).toMatchObject({ status: 'unknown', sizeLimitChecked: false });
    expect(watch.openAlerts).toContainEqual(
      expect.objectContaining({ kind: 'retention-risk', severity: 'critical' }),
    );
  });
});

describe('nobody is woken', () => {
  test.each([false, true])('by the deletion of an abandoned topic (retired: %s)', async (retired) => {
    const watch = new SimulatedWatch();
    watch.cluster.addTopic({ name: 'orders', writeRate: 100 });
    await watch.run(MINUTE);
    watch.cluster.addGroup({ id: 'billing', topics: ['orders'], readRate: 0 });
    if (retired)
      watch.policy.retirements = [{ id: '1', match: {}, author: 'ops', reason: 'old', createdAt: 0 }];
    await watch.run(10 * MINUTE);
    watch.cluster.deleteTopic('orders');
    await watch.run(MINUTE);
    expect(watch.lossesOf('billing')).toMatchObject([{ ranges: [{ cause: 'topic-deleted' }] }]);
    expect(watch.openAlerts).toMatchObject(
      retired ? [] : [{ kind: 'data-lost', pages: false, quietReason: 'dormant' }],
    );
  });

  test('by new records behind an old transaction marker', async () => {
    const { watch, orders, billing, now } = stage(
      { writeRate: 0, transactional: true, ...AN_HOUR },
      { readRate: 0, members: 1 },
    );
    orders.write(6);
    billing.seek(5);
    await watch.run(55 * MINUTE);
    orders.write(20);
    await watch.run(30 * SECOND);
    expect(now()).toMatchObject({ status: 'ok', lag: 21n, lagAgeMs: 30 * SECOND });
  });

  test('by a group without lag on a topic that keeps nothing', async () => {
    const { watch, now } = stage({ writeRate: 0, retentionMs: 0 });
    await watch.run(10 * MINUTE);
    expect(now().status).toBe('ok');
  });

  test('by withheld settings of a topic that nobody reads', async () => {
    const { watch } = stage();
    watch.cluster.addTopic({ name: 'secret' });
    tamper(watch, (snapshot) => {
      Object.assign(snapshot.topics[1], { config: null, configError: 'denied' });
      snapshot.problems.push({ kind: 'coverage-gap', input: 'topic-config', message: 'denied' });
    });
    await watch.run(15 * MINUTE);
    expect(watch.openAlerts).toEqual([]);
  });
});

test('deleting a topic pages for a reader that has been idle on it since the first poll', async () => {
  const { watch } = stage({}, { readRate: 0 });
  await watch.run(10 * MINUTE);
  watch.cluster.deleteTopic('orders');
  await watch.run(MINUTE);
  expect(watch.openAlerts).toMatchObject([{ kind: 'data-lost', pages: true }]);
});

test('a loss from before first sight does not hide the next one', async () => {
  const { watch, billing } = stage(AN_HOUR, { readRate: 0 });
  watch.skip(2 * HOUR);
  await watch.run(MINUTE);
  billing.set({ readRate: 20 });
  await watch.run(HOUR);
  expect(watch.lossesOf('billing').map(({ atFirstSight }) => atFirstSight)).toEqual([true, false]);
  expect(kindsOf(watch.openAlerts)).toEqual(['data-lost']);
});

test('a message keeps what is certainly lost apart from what may have been skipped', async () => {
  const { watch, billing, now } = stage(AN_HOUR);
  await watch.run(5 * MINUTE);
  billing.set({ readRate: 0 });
  await watch.run(80 * MINUTE);
  const lost = now().lost!.toLocaleString('en-US');
  billing.set({ readRate: 1e6 });
  await watch.run(30 * SECOND);
  expect(watch.openAlerts[0]!.summary).toMatch(
    new RegExp(`lost ${lost} unread .* may have lost [\\d,]+ more, if they were skipped`),
  );
});

test('a warning line near the whole window is released when the group catches up', async () => {
  const { watch, billing } = stage(AN_HOUR, { readRate: 0 });
  const lines = { warning: { durationMs: null, share: 0.9 }, critical: { durationMs: null, share: 0.2 } };
  watch.policy.rules = [
    { name: 'early', match: {}, ...lines, labels: {}, runbookUrl: null, pageDormant: false },
  ];
  await watch.run(15 * MINUTE);
  billing.set({ readRate: 1e6 });
  await watch.run(2 * MINUTE);
  expect([kindsOf(watch.firings), watch.openAlerts]).toEqual([['retention-risk'], []]);
});

test('advice on a shorter retention allows for a nightly batch that has just run', async () => {
  const { watch } = stage({ segmentMs: HOUR }, { readRate: everyDay(2, HOUR, 1e4, 0) }, {}, 10 * MINUTE);
  watch.skip(8 * DAY);
  await watch.run(DAY + 2.5 * HOUR);
  const context = { ...watch.context('billing'), subscriptions: watch.assessment.subscriptions };
  expect(context.subscription.lagAgeMs).toBeLessThan(MINUTE);
  expect(safeRetentionCut(context)!.retentionMs).toBeGreaterThan(2 * DAY);
  expect(
    whatIfRetention({ ...context, rules: [], retentionMs: 6 * HOUR, retentionBytes: null }).groups[0]!
      .verdict,
  ).toBe('at-risk');
});

test('a remedy that leaves a warning says how much would clear it', async () => {
  const { watch, orders, now } = stage({}, { readRate: 0 }, { commitRetentionMs: 30 * DAY });
  watch.skip(6.9 * DAY);
  await watch.run(MINUTE);
  expect(remedyFor(watch.context('billing'), DAY)!.notes).toEqual([
    expect.stringContaining('buy at least 3d 13h'),
  ]);
  orders.set({ retentionMs: remedyFor(watch.context('billing'), 3 * DAY + 13 * HOUR)!.changes[0]!.to });
  await watch.run(MINUTE);
  expect(now().status).toBe('ok');
});

test('a trickle far under a size limit has no deadline, rather than one that cannot be written', async () => {
  const { watch, orders, now } = stage(
    { writeRate: 0, retentionMs: 'unlimited', retentionBytes: 1e15 },
    { readRate: 0 },
  );
  orders.write(20);
  await watch.run(2 * HOUR);
  expect(now()).toMatchObject({ status: 'ok', headroomMs: null, earliestLossAt: null });
  expect(summarizeSubscription(watch.context('billing'))).toContain('no retention limit threatens');
});

test('the estimated segment count stays within one on a back-dated log whose reader keeps the probes busy', async () => {
  const topic = { backdateMs: HOUR, retentionMs: HOUR + 45 * SECOND, segmentMs: 6 * SECOND, writeRate: 4 };
  const [estimated, measured] = (['withheld', 'disk'] as const).map((segments) => {
    const cluster = { segments, retentionCheckIntervalMs: 3 * SECOND, resolutionMs: SECOND };
    return stage(topic, { commitIntervalMs: 700 }, cluster, SECOND).watch;
  });
  for (let poll = 0; poll < 150; poll++) {
    await Promise.all([estimated!.run(SECOND), measured!.run(SECOND)]);
    expect(
      Math.abs(estimated!.topic('orders').segments! - measured!.topic('orders').segments!),
    ).toBeLessThanOrEqual(1);
  }
});
