import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../index';
import { stage } from '../testing/paged-watch';

function acknowledge(watch) {
  watch.openAlerts = watch.openAlerts.map((alert) => ({
    ...alert,
    acknowledgement: {
      alertId: alert.id,
      revision: alert.revision,
      author: 'on-call',
      note: '',
      at: watch.cluster.now,
    },
  }));
  return watch.cluster.now;
}

const pagesAfter = (watch, at) =>
  watch.pages.filter(({ createdAt, reason }) => createdAt > at && reason === 'firing');

test('an acknowledged loss on one partition does not hide the crash of the whole consumer', async () => {
  const { watch, billing } = stage({ partitions: 3 });
  await watch.run(5 * MINUTE);
  billing.set({ stuckOn: [0], reset: 'none' });
  await watch.run(90 * MINUTE);
  const acknowledgedAt = acknowledge(watch);
  await watch.run(5 * MINUTE);
  expect(pagesAfter(watch, acknowledgedAt)).toEqual([]);
  billing.set({ readRate: 0, members: 0 });
  await watch.run(85 * MINUTE);
  const lostAt = watch.cluster.losses.find(({ partition }) => partition === 1).at;
  expect(lostAt - pagesAfter(watch, acknowledgedAt)[0].createdAt).toBeGreaterThan(10 * MINUTE);
});

test('an acknowledged reader that reads for a while and crashes again is paged for again', async () => {
  const { watch, billing } = stage();
  await watch.run(5 * MINUTE);
  billing.set({ readRate: 0, members: 1 });
  await watch.run(55 * MINUTE);
  const acknowledgedAt = acknowledge(watch);
  billing.set({ readRate: 20 });
  await watch.run(7 * MINUTE);
  expect(pagesAfter(watch, acknowledgedAt)).toEqual([]);
  billing.set({ readRate: 0, members: 0 });
  await watch.run(2 * MINUTE);
  expect(pagesAfter(watch, acknowledgedAt)).toHaveLength(1);
  expect(watch.cluster.losses).toEqual([]);
});

test('an acknowledged volume pages again when it fills much faster', async () => {
  const volumeBytes = 100 * 1000 * 3600 * 4;
  const { watch, orders } = stage({ retentionMs: 100 * HOUR, writeRate: 100 }, {}, { volumeBytes });
  await watch.run(40 * MINUTE);
  const acknowledgedAt = acknowledge(watch);
  orders.set({ writeRate: 600 });
  await watch.run(28 * MINUTE);
  expect(pagesAfter(watch, acknowledgedAt)[0].alerts).toMatchObject([{ kind: 'volume-filling' }]);
});
