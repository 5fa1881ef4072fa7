import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../index';
import { gists, stage } from '../../testing/paged-watch';
import { stageDefaults } from '../../testing/simulated-watch';

describe('a reader that purges what it has read', () => {
  function purging() {
    const staged = stage({}, { purges: true, commitIntervalMs: 200 });
    staged.watch.cluster.betweenRequests = async () => staged.watch.skip(SECOND);
    return staged;
  }

  test('loses nothing, though its commit is behind the start whenever it is first read', async () => {
    const { watch, now } = purging();
    const { groups, topics } = await watch.cluster.read();
    expect(groups[0]!.commits![0]!.offset).toBeLessThan(topics[0]!.partitions[0]!.start!);
    await watch.run(HOUR, () => expect(now()).toMatchObject({ status: 'ok', lost: 0n }));
    expect(watch.sent).toEqual([]);
    expect([...watch.incidents.values()]).toEqual([]);
  });

  test('is unknown, not lost, when the second read of its commit fails', async () => {
    const { watch, now } = purging();
    await watch.run(5 * MINUTE);
    watch.cluster.betweenRequests = async () => {
      watch.skip(SECOND);
      watch.cluster.failingGroups.add('billing');
    };
    await watch.poll();
    expect(now().status).toBe('unknown');
    expect([...watch.incidents.values()]).toEqual([]);
  });

  test('loses nothing when a purge empties the log before its timestamps are searched', async () => {
    const { watch, orders, now } = stageDefaults({ retentionMs: HOUR }, { commitIntervalMs: 7 * SECOND });
    const { cluster } = watch;
    const trim = () => orders.deleteRecords(0, Number(now().partitions[0]!.committed));
    const purgeShortOfCommit = async () => {
      watch.skip(20 * SECOND);
      const { groups } = await cluster.read();
      orders.deleteRecords(0, Number(groups[0]!.commits![0]!.offset) - 1);
      await watch.poll();
    };
    await watch.run(5 * MINUTE, trim);
    await purgeShortOfCommit();
    const findOffsets = cluster.findOffsets;
    cluster.findOffsets = async (queries) => queries.map(() => ({ kind: 'none' }));
    await purgeShortOfCommit();
    expect(now().status).toBe('unknown');
    cluster.findOffsets = findOffsets;
    await purgeShortOfCommit();
    expect(watch.lossesOf('billing')).toEqual([]);
  });

  test('loses nothing by catching up after a stall', async () => {
    const { watch, billing } = purging();
    await watch.run(5 * MINUTE);
    billing.halt(1);
    await watch.run(40 * MINUTE);
    billing.set({ readRate: 100 });
    await watch.run(20 * MINUTE);
    expect(gists(watch.messages)).toEqual(['billing stalled', 'billing warning', 'billing recovered']);
    expect([...watch.incidents.values()]).toEqual([]);
  });

  test('still loses what retention deletes while it hangs', async () => {
    const { watch, billing } = purging();
    await watch.run(5 * MINUTE);
    billing.halt(1);
    await watch.run(80 * MINUTE);
    expect(gists(watch.pages)).toEqual(['billing critical', 'billing lost']);
  });
});

test('an application that purges what it has read is healthy', async () => {
  const { watch, orders, now } = stageDefaults({ retentionMs: 'unlimited' });
  await watch.run(HOUR, () => orders.deleteRecords(0, Number(now().partitions[0]!.committed)));
  expect(now()).toMatchObject({ status: 'ok', lost: 0n, headroomMs: null });
  expect(watch.lossesOf('billing')).toEqual([]);
  expect(watch.topic('orders').findings).toEqual([]);
});

test('one trim up to the commit does not excuse a later deletion under a critical reader', async () => {
  const { watch, billing, orders } = stage({}, { reset: 'latest' });
  const commit = () => billing.truthOn(orders)[0].commit;
  await watch.run(5 * MINUTE);
  watch.skip(20_000);
  orders.deleteRecords(0, commit());
  await watch.run(20 * MINUTE);
  billing.set({ readRate: 0, members: 1 });
  await watch.run(50 * MINUTE);
  orders.deleteRecords(0, commit() + 20_000);
  billing.set({ readRate: 1e6 });
  await watch.run(15 * MINUTE);
  expect(watch.lossesOf('billing')).toMatchObject([{ certainty: 'possible' }]);
  expect(gists(watch.messages)).not.toContain('billing recovered');
});
