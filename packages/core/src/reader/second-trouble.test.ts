import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../index';
import { gists, stage } from '../testing/paged-watch';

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

test('commits that expire sooner than Kafka has it by default stay guarded where the setting is withheld', async () => {
  const topic = { retentionMs: 72 * HOUR, segmentMs: HOUR, writeRate: 1 };
  const { watch, billing } = stage(topic, {}, { showsBrokers: false, commitRetentionMs: 24 * HOUR });
  watch.options.intervalMs = 5 * MINUTE;
  watch.policy.intervalMs = 5 * MINUTE;
  await watch.run(30 * MINUTE);
  billing.set({ readRate: 0, members: 0 });
  await watch.run(76 * HOUR);
  expect(watch.pages[0].createdAt).toBeLessThan(watch.cluster.losses[0].at);
  expect(watch.lossesOf('billing')).toHaveLength(1);
});
