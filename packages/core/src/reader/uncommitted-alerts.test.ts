import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../index';
import { gists, stage } from '../testing/paged-watch';

const STUCK_ON_1 = { commits: 'after-reading', stuckOn: [1] } as const;

describe('a partition without a commit', () => {
  test('that holds only old records is a warning that says so, and they go without a loss', async () => {
    const { watch, orders, now } = stage({ partitions: 2, writeRate: 0 }, STUCK_ON_1);
    orders.write(65, 50 * MINUTE);
    await watch.run(5 * MINUTE);
    expect(now()).toMatchObject({ status: 'warning', doubt: 'no-commit', lag: 65n });
    expect(watch.openAlerts).toMatchObject([
      { quietReason: 'no-commit', summary: expect.stringContaining('Partition 1 has no commit') },
    ]);
    await watch.run(HOUR);
    expect(watch.lossesOf('billing')).toEqual([]);
    expect(gists(watch.messages)).toEqual(['billing warning', 'billing ended']);
    expect(watch.pages).toEqual([]);
  });

  test('on which records arrive pages before they go, and names its owner', async () => {
    const { watch } = stage({ partitions: 2 }, STUCK_ON_1);
    await watch.run(90 * MINUTE);
    const [page] = watch.pages;
    expect(page!.createdAt).toBeLessThan(watch.cluster.losses[0]!.at - 10 * MINUTE);
    expect(page!.alerts[0]!.summary).toContain('Partition 1 has no commit, and its owner is billing-1 at');
    expect(watch.lossesOf('billing')).toMatchObject([{ certainty: 'certain' }]);
    expect(watch.lossesOf('billing')[0]!.ranges.at(-1)).toMatchObject({
      partition: 1,
      to: watch.cluster.losses.at(-1)!.to,
      certainty: 'certain',
    });
  });

  test('that was added and never taken pages, and loses records from its first', async () => {
    const { watch, orders } = stage({}, { takes: 1 });
    await watch.run(5 * MINUTE);
    orders.addPartitions(1);
    await watch.run(90 * MINUTE);
    const [page] = watch.pages;
    expect(page!.createdAt).toBeLessThan(watch.cluster.losses[0]!.at - 10 * MINUTE);
    expect(page!.alerts[0]!.summary).toContain('Partition 1 has no commit, and nobody owns it.');
    expect(watch.lossesOf('billing')).toMatchObject([
      { ranges: [{ partition: 1, from: 0n, to: watch.cluster.losses.at(-1)!.to, certainty: 'certain' }] },
    ]);
  });

  test('that was added while the agent was down counts from its first record too', async () => {
    const { watch, orders, now } = stage({}, { takes: 1 });
    await watch.run(5 * MINUTE);
    orders.addPartitions(1);
    watch.skip(50 * MINUTE);
    orders.set({ writeRate: 0 });
    watch.restart();
    await watch.run(MINUTE);
    expect(now()).toMatchObject({ status: 'critical', lag: 30_000n });
    expect(gists(watch.pages)).toEqual(['billing critical']);
  });

  test('that is added and taken at once raises nothing', async () => {
    const { watch, orders, now } = stage({}, { commits: 'after-reading', commitIntervalMs: 2 * MINUTE });
    await watch.run(10 * MINUTE);
    orders.addPartitions(1);
    await watch.run(90 * MINUTE);
    expect(now()).toMatchObject({ status: 'ok', partitionsCovered: 2 });
    expect(watch.sent).toEqual([]);
    expect(watch.lossesOf('billing')).toEqual([]);
  });

  test('ends its alert when its first commit arrives, which is no rewind', async () => {
    const { watch, billing, now } = stage({ partitions: 2 }, STUCK_ON_1);
    await watch.run(52 * MINUTE);
    billing.set({ stuckOn: [] });
    await watch.run(MINUTE);
    expect(now().partitions[1]).toMatchObject({ status: 'ok', committed: now().partitions[0]!.committed });
    expect(gists(watch.messages)).toEqual([
      'billing stalled',
      'billing warning',
      'billing critical',
      'billing ended',
    ]);
    expect(watch.events.map(({ kind }) => kind)).toEqual(['group-stopped', 'group-resumed']);
    expect(watch.lossesOf('billing')).toEqual([]);
  });

  test('of a share group counts, though it is the oldest', async () => {
    const { watch, now } = stage({ partitions: 2 }, { ...STUCK_ON_1, type: 'share' });
    await watch.run(50 * MINUTE);
    expect(now()).toMatchObject({ status: 'critical' });
    expect(now().headroomMs! / MINUTE).toBeCloseTo(10, 1);
  });
});

describe('members that never commit', () => {
  test('are listed as not guarded, with one notice for the topic, also across a restart', async () => {
    const { watch } = stage({}, { commits: 'never' });
    watch.cluster.addGroup({ id: 'cache', topics: ['orders'], commits: 'never', readRate: 0, members: 1 });
    await watch.run(10 * MINUTE);
    watch.restart();
    watch.cluster.addGroup({ id: 'late', topics: ['orders'], commits: 'never' });
    await watch.run(90 * MINUTE);
    expect(watch.assessment).toMatchObject({
      subscriptions: [],
      problems: [
        { kind: 'unguarded', message: expect.stringContaining('billing, cache, late have members') },
      ],
    });
    expect(watch.sent).toMatchObject([
      {
        channel: 'chat',
        title: '[default] Not guarded: readers of orders',
        alerts: [{ quietReason: 'unguarded' }],
      },
    ]);
    expect(watch.openAlerts).toEqual([]);
    expect([...watch.incidents.values()]).toEqual([]);
  });

  test('get no notice if their first commit comes within the stall wait', async () => {
    const { watch, now } = stage({}, { commits: 'after-reading', commitIntervalMs: 4 * MINUTE });
    await watch.run(20 * MINUTE);
    expect(now()).toMatchObject({ status: 'ok', standing: 'alive' });
    expect(watch.sent).toEqual([]);
    expect(watch.assessment.problems).toEqual([]);
  });
});
