import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../index';
import { gists, PagedWatch } from '../../testing/paged-watch';
import { SimulatedWatch, stageDefaults } from '../../testing/simulated-watch';

test.each([
  [0, 'certain'],
  [HOUR, 'possible'],
])(
  'a topic that is deleted under a stalled reader after %i ms unwatched is a %s loss',
  async (downMs, certainty) => {
    const watch = new PagedWatch();
    watch.cluster.addTopic({ name: 'orders', writeRate: 10 });
    const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'], readRate: 0, members: 1 });
    await watch.run(10 * MINUTE);
    billing.set({ readRate: 1e6 });
    watch.skip(downMs);
    watch.cluster.deleteTopic('orders');
    watch.restart();
    await watch.run(MINUTE);
    expect(watch.lossesOf('billing')).toMatchObject([
      { certainty, ranges: [{ from: 0n, to: 6000n, cause: 'topic-deleted' }] },
    ]);
    expect(gists(watch.messages)).toEqual(['billing lost']);
    expect(watch.pages).toHaveLength(certainty === 'certain' ? 1 : 0);
  },
);

test('deleting a topic pages for a reader that has been idle on it since the first poll', async () => {
  const { watch } = stageDefaults({}, { readRate: 0 });
  await watch.run(10 * MINUTE);
  watch.cluster.deleteTopic('orders');
  await watch.run(MINUTE);
  expect(watch.openAlerts).toMatchObject([{ kind: 'data-lost', pages: true }]);
});

test.each([false, true])('deleting an abandoned topic wakes nobody (retired: %s)', async (retired) => {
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

test('the loss of a deleted topic spans the times of all its unread records', async () => {
  const { watch } = stageDefaults({}, { readRate: 0 });
  await watch.run(3 * HOUR);
  watch.cluster.deleteTopic('orders');
  await watch.run(MINUTE);
  const { recordsFrom, recordsTo } = watch.lossesOf('billing')[0]!.ranges[0]!;
  expect((recordsTo! - recordsFrom!) / HOUR).toBeCloseTo(3, 1);
});
