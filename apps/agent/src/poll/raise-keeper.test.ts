import { DAY, HOUR, MINUTE } from '@tideline/core';
import { during, type SimulatedGroup, type SimulatedTopic } from '@tideline/lab/simulated';
import { DatabaseError, LeaseLostError } from '@tideline/store';
import { expect, test, vi } from 'vitest';
import { NOW, watched } from '../advice/testing/watched';

const HOLDS = {
  commandConfig: null,
  properties: {},
  topics: ['orders'],
  automatic: false,
  maxRetentionMs: 14 * DAY,
  maxDiskUsed: 0.8,
};

/** A reader with ten minutes left of an hour, for which someone has asked for a hold. */
async function requested() {
  let orders!: SimulatedTopic;
  let billing!: SimulatedGroup;
  const watch = await watched(
    HOUR,
    (cluster) => {
      orders = cluster.addTopic({ name: 'orders', writeRate: 10, retentionMs: HOUR, segmentMs: 10 * MINUTE });
      billing = cluster.addGroup({
        id: 'billing',
        topics: ['orders'],
        readRate: during(NOW - 50 * MINUTE, Infinity, 0, 1e4),
      });
    },
    { holds: HOLDS, intervalMs: 5 * MINUTE },
  );
  const { store } = watch;
  const detail = await store.current.subscription({ cluster: 'default', group: 'billing', topic: 'orders' });
  const { id } = await store.raises.requestHold(detail!, { author: 'Ana', buysMs: DAY }, NOW);
  const raises = async () => (await store.raises.list({ limit: 10 }, Date.now())).items;
  return { ...watch, orders, billing, id, raises, hold: () => store.raises.hold(id) };
}

test('nothing is sent unless the intent was saved', async () => {
  const { store, orders, poll } = await requested();
  vi.spyOn(store, 'savePoll').mockRejectedValueOnce(new DatabaseError('down'));
  await poll();
  expect(orders.config.retentionMs).toBe(HOUR);
  await poll();
  expect(orders.config.retentionMs).toBe(25 * HOUR);
});

test('nothing is sent by an agent that has lost its lease since the save', async () => {
  const { store, cluster, orders, poll } = await requested();
  const changeLimits = cluster.changeLimits.bind(cluster);
  cluster.changeLimits = async (request) => {
    await store.db.execute(`UPDATE "Cluster" SET "leaseEpoch" = "leaseEpoch" + 1, "leaseHolder" = 'another'`);
    return changeLimits(request);
  };
  await expect(poll()).rejects.toThrow(LeaseLostError);
  expect(orders.config.retentionMs).toBe(HOUR);
});

test("a change that was sent just before a kill is the next agent's own, and is logged once", async () => {
  const { store, poll, restart, hold, raises } = await requested();
  await poll();
  await restart();
  await poll();
  await poll();
  expect(await hold()).toMatchObject({ state: 'active', base: { retentionMs: HOUR } });
  expect(await raises()).toMatchObject([{ state: 'needed', original: { retentionMs: HOUR } }]);
  expect((await store.access.changes({ limit: 10 })).items).toMatchObject([
    { author: 'Tideline', operation: 'holdApplied' },
  ]);
});

test('a database that has lost the rows gets them again', async () => {
  const { store, poll, hold, raises } = await requested();
  await poll();
  await poll();
  for (const table of ['Raise', 'Hold']) await store.db.execute(`DELETE FROM "${table}"`);
  await poll();
  expect([(await hold())?.state, (await raises()).length]).toEqual(['active', 1]);
});

test('the commands list the raise, refuse an early release, and call nothing safe once polls have stopped', async () => {
  const { cluster, billing, poll, ask, id, raises } = await requested();
  await poll();
  await poll();
  expect((await ask('raises')).text).toMatch(
    /needed .* billing +retention.ms from 1h to 1d 1h.*Do not undo it yet.*retention.ms=3600000\n$/s,
  );
  expect((await ask('hold', 'list')).text).toMatch(/active +Ana/);
  await expect(ask('hold', 'release', id)).rejects.toThrow('billing would be at risk');

  billing.seek('latest');
  await poll();
  expect(await raises()).toMatchObject([{ state: 'safe-to-undo' }]);
  cluster.advanceTo(NOW + HOUR);
  const [raise] = JSON.parse((await ask('raises', '--json')).text).raises;
  expect(raise).toMatchObject({ state: 'needed', summary: expect.stringContaining('No agent has polled') });
  await ask('raises', 'keep', raise.id, '--author', 'Ana');
  expect((await ask('raises')).text).toBe('No raises.\n');
});
