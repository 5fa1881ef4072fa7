import { HOUR } from '@tideline/core';
import { openStore, type Store } from '@tideline/store';
import { type PostgresServer, startPostgres } from '@tideline/store/testing';
import { afterAll, beforeAll, expect, type TestContext, test } from 'vitest';
import { SimulatedWatch, type WatchingAgent } from '../testing/simulated-watch';
import { storedAlerts, waitForMorePolls, waitUntilSettled } from '../testing/stored-polls';

/** Leases of a second, so that a busy machine does not pass the cluster around. */
const INTERVAL_MS = 500;

let postgres: PostgresServer;

beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres.stop());

async function stage(context: TestContext): Promise<{ url: string; watch: SimulatedWatch; store: Store }> {
  const url = await postgres.createDatabase();
  const [watch, store] = await Promise.all([SimulatedWatch.start(context), openStore(url)]);
  context.onTestFinished(() => store.close());
  return { url, watch, store };
}

/** Leaves an open loss and an alert that has ended. */
async function loseAndRecover(watch: SimulatedWatch, store: Store): Promise<void> {
  const [lost, saved] = [watch.addBacklog('lost'), watch.addBacklog('saved')];
  const hasAlert = (text: string) => async () => (await storedAlerts(store)).includes(text);
  await watch.until('a risk', hasAlert('saved retention-risk firing'));
  lost.set({ retentionMs: HOUR });
  saved.set({ retentionMs: 100 * HOUR });
  await watch.until('a recovery', hasAlert('saved retention-risk resolved'));
  lost.deleteRecords(0, 50);
  await watch.until('a loss', hasAlert('lost data-lost firing'));
  await waitUntilSettled(store);
}

async function recordOf({ alerts, history, db, loadMemory }: Store): Promise<object> {
  const { items } = await alerts.list({ limit: 100 });
  const records = await Promise.all(items.map(({ id }) => alerts.get(id)));
  return {
    alerts: records.map((one) => [one?.alert.id, one?.alert.state, one?.timeline, one?.deliveries]),
    losses: await db.query('SELECT "id", "closedAt", "lostOffsets" FROM "Loss" ORDER BY "id"'),
    events: (await history.events({ limit: 100 })).items.map(({ at, message }) => `${at} ${message}`).sort(),
    memory: (await loadMemory('default')).map(({ key }) => key).sort(),
  };
}

function untilRewritten(watch: SimulatedWatch, { logged }: WatchingAgent): Promise<void> {
  return watch.until('the rewrite', () => logged.some((line) => line.includes('gone back in time')));
}

test.for(['the last polls', 'the takeover', 'the cluster'] as const)(
  'after a failover to a replica that lacks %s, the holder writes all again and repeats no message',
  async (lacking, context) => {
    const { url, watch, store } = await stage(context);
    let failOver = lacking === 'the cluster' ? await postgres.replicate() : null;
    let holder = await watch.startAgent(url, INTERVAL_MS);
    await waitUntilSettled(store);
    failOver ??= await postgres.replicate();
    if (lacking === 'the takeover') {
      await holder.stop();
      holder = await watch.startAgent(url, INTERVAL_MS);
      await waitUntilSettled(store);
    }
    const standby = lacking === 'the cluster' ? null : await watch.startAgent(url, INTERVAL_MS);
    await loseAndRecover(watch, store);
    const [record, messages] = [await recordOf(store), watch.messages()];
    expect(record).toMatchObject({
      losses: [{ closedAt: null }],
      events: [expect.anything(), expect.anything()],
    });

    await failOver();
    await untilRewritten(watch, holder);
    await waitUntilSettled(store);
    expect(await recordOf(store)).toEqual(record);
    expect(standby?.logged ?? []).not.toContain('taking over this cluster');

    await Promise.all([holder.stop(), standby?.stop()]);
    await watch.startAgent(url, INTERVAL_MS);
    await waitUntilSettled(store);
    expect(await recordOf(store)).toEqual(record);
    expect(watch.messages()).toEqual(messages);
  },
);

test('a rewrite that is saved after the agent stopped waiting for it is logged too', async (context) => {
  const { url, watch, store } = await stage(context);
  const holder = await watch.startAgent(url);
  await waitForMorePolls(store, 1);
  const failOver = await postgres.replicate();
  await waitForMorePolls(store, 2);
  const { savePoll } = holder.store;
  holder.store.savePoll = async (lease, poll) => {
    if (poll.held) await watch.morePolls(1);
    return savePoll(lease, poll);
  };

  await failOver();
  await untilRewritten(watch, holder);
  await waitUntilSettled(store);
  expect(holder.logged.filter((line) => line.includes('gone back in time'))).toHaveLength(1);
});

test('a waiting page survives the loss of its row, and one that the replica has as waiting is not repeated', async (context) => {
  const { url, watch, store } = await stage(context);
  const { receiver } = watch;
  const holder = await watch.startAgent(url, INTERVAL_MS);
  const tried = (group: string) => () => receiver.requests.some(({ body }) => body.includes(`"${group}"`));
  receiver.respond = () => ({ status: 503 });
  watch.addBacklog('early');
  await watch.until('a first attempt', tried('early'));
  const failOver = await postgres.replicate();
  receiver.respond = ({ body }) => ({ status: body.includes('"early"') ? 200 : 503 });
  await watch.sent(1);
  watch.addBacklog('late');
  await watch.until('a first attempt', tried('late'));

  await failOver();
  await untilRewritten(watch, holder);
  receiver.respond = () => ({ status: 200 });
  await waitUntilSettled(store);
  expect(watch.messages()).toEqual(['firing early', 'firing late']);
  expect((await store.alerts.deliveries({ state: 'delivered', limit: 9 })).items).toHaveLength(2);
});

test('a holder that dies while the database is down leaves the cluster unwatched until it is back', async (context) => {
  const { url, watch, store } = await stage(context);
  const holder = await watch.startAgent(url, INTERVAL_MS);
  await waitUntilSettled(store);
  const standby = await watch.startAgent(url, INTERVAL_MS);
  await watch.until('a standby', () => standby.logged.some((line) => line.includes('standing by')));
  await postgres.halt();
  watch.addBacklog('told');
  await watch.sent(1);
  await holder.stop();
  watch.addBacklog('untold');
  expect(standby.logged).not.toContain('taking over this cluster');

  await postgres.resume();
  await waitUntilSettled(store);
  expect(watch.messages().map((text) => text.split(/[ ,]/).sort().join(' '))).toEqual([
    'firing told',
    'firing told untold',
  ]);
  const ids = watch.receiver
    .accepted()
    .flatMap(({ body }) => JSON.parse(body).data.alerts.map(({ id }: { id: string }) => id));
  expect(new Set(ids).size).toBe(3);
});
