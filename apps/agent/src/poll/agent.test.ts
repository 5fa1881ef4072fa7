import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Config, loadConfig } from '@tideline/config';
import { type ClusterSource, defaultClusterSettings, HOUR } from '@tideline/core';
import { SimulatedCluster, waitFor } from '@tideline/lab';
import { DatabaseError, openStore, type Store } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { storedPolls, waitForMorePolls } from '../testing/stored-polls';
import { startWebhookReceiver, type WebhookReceiver } from '../testing/webhook-receiver';
import { Agent } from './agent';

let directory: string;
let store: Store;
let receiver: WebhookReceiver;
let agent: Agent;
let logged: string[];
let simulated: SimulatedCluster;
/** Runs before each read of a cluster. */
let beforeRead: (cluster: string) => unknown;

function configFor(...names: string[]): Config {
  const config = loadConfig({ webhook: receiver.url }, { directory, env: {} });
  const alerting = { ...config.alerting, settings: { ...config.alerting.settings, groupWaitMs: 0 } };
  const clusters = names.map((name) => defaultClusterSettings(name, ['simulated:9092']));
  return { ...config, alerting, clusters, intervalMs: 150 };
}

function start(config: Config): void {
  const log = pino({ level: 'info' }, { write: (line) => logged.push(JSON.parse(line).msg) });
  agent = new Agent(
    config,
    store,
    log,
    ({ name }): ClusterSource => ({
      simulated: true,
      async read(request) {
        await beforeRead(name);
        simulated.advanceTo(Math.max(simulated.now, Date.now()));
        return { ...(await simulated.read(request)), sampledAt: Date.now() };
      },
      findOffsets: (queries) => simulated.findOffsets(queries),
      rereadCommits: async () => {},
      close: async () => {},
    }),
  );
}

/** A stopped group with one hour left of ten. */
function addBacklog(name: string): ReturnType<SimulatedCluster['addTopic']> {
  const topic = simulated.addTopic({ name, retentionMs: 10 * HOUR });
  topic.write(100, 9 * HOUR);
  simulated.addGroup({ id: name, topics: [name], readRate: 0 });
  return topic;
}

beforeEach(async () => {
  directory = temporaryFolder();
  store = await openStore(`file:${join(directory, 'test.db')}`);
  receiver = await startWebhookReceiver();
  simulated = new SimulatedCluster({ startAt: Date.now() });
  logged = [];
  beforeRead = () => {};
});

afterEach(async () => {
  vi.restoreAllMocks();
  await agent.stop();
  await Promise.all([store.close(), receiver.close()]);
});

it('never overlaps polls that outlast the interval, and keeps its lease through them', async () => {
  let reading = 0;
  let mostAtOnce = 0;
  beforeRead = async () => {
    mostAtOnce = Math.max(mostAtOnce, ++reading);
    await sleep(400);
    reading--;
  };
  start(configFor('default'));
  await waitForMorePolls(store, 3);
  expect(mostAtOnce).toBe(1);
  expect(logged.filter((line) => line.includes('this cluster'))).toEqual(['watching this cluster']);
});

it('polls one cluster while another hangs, and drops the hanging poll when it stops', async () => {
  beforeRead = (cluster) => cluster === 'hanging' && new Promise(() => {});
  start(configFor('hanging', 'healthy'));
  await waitForMorePolls(store, 3, 'healthy');
  await agent.stop();
  expect(await storedPolls(store, 'hanging')).toEqual([]);
  expect((await store.leases.list()).map(({ holder }) => holder)).toEqual([null, null]);
});

it('keeps retrying a cluster that is down, and says so once', async () => {
  simulated.unreachable = true;
  start(configFor('default'));
  await waitForMorePolls(store, 3);
  simulated.unreachable = false;
  await waitFor('recovery', () => logged.includes('the cluster can be read again'));
  expect(logged.filter((line) => line.startsWith('cannot read the cluster'))).toHaveLength(1);
});

it('adds and removes clusters on a reload', async () => {
  start(configFor('old'));
  await waitForMorePolls(store, 1, 'old');
  await agent.reconfigure(configFor('new'));
  const pollsOfOld = await storedPolls(store, 'old');
  await waitForMorePolls(store, 3, 'new');
  expect(await storedPolls(store, 'old')).toHaveLength(pollsOfOld.length);
});

it('sends a loss while polls cannot be saved, and records it once they can', async () => {
  const topic = addBacklog('billing');
  start(configFor('default'));
  await waitFor('the first alert', () => receiver.idsOf('alert.firing', 'billing').length === 1);
  const saving = vi.spyOn(store, 'savePoll').mockRejectedValue(new DatabaseError('the disk is full'));
  await waitFor('a failed save', () => saving.mock.calls.length > 0);
  topic.deleteRecords(0, 40);
  await waitFor('the loss alert', () => receiver.idsOf('alert.firing', 'billing').length === 2);
  const failedSaves = saving.mock.calls.length;
  await waitFor('polls after the loss', () => saving.mock.calls.length > failedSaves + 1);

  saving.mockRestore();
  await waitForMorePolls(store, 3);
  const { items } = await store.losses.incidents({ limit: 10 });
  expect(items).toMatchObject([{ group: 'billing', ranges: [{ from: 0n, to: 40n }] }]);
  expect(receiver.idsOf('alert.firing', 'billing')).toHaveLength(2);
});

it('sends nothing when a save failed because another agent took over', async () => {
  addBacklog('billing');
  vi.spyOn(store, 'savePoll').mockImplementation(async () => {
    await store.db.execute(
      `UPDATE "Cluster" SET "leaseEpoch" = "leaseEpoch" + 1, "leaseHolder" = '{"host":"other"}', "leaseTtlMs" = ?`,
      [HOUR],
    );
    throw new DatabaseError('the connection was lost');
  });
  start(configFor('default'));
  await waitFor('a standby', () => logged.some((line) => line.includes('standing by')));
  await agent.stop();
  expect(receiver.idsOf('alert.firing', 'billing')).toEqual([]);
});

it.each([
  ['back', -3 * HOUR],
  ['forward', 3 * HOUR],
])('goes on polling, and resolves nothing, when the clock steps %s and returns', async (_, stepMs) => {
  addBacklog('billing');
  start(configFor('default'));
  await waitFor('the alert', () => receiver.idsOf('alert.firing', 'billing').length > 0);
  // The broker's clock is right throughout.
  vi.spyOn(simulated, 'advanceTo').mockImplementation(() => {});
  const trueNow = Date.now;
  const saved = vi.spyOn(store, 'savePoll');
  for (const offsetMs of [stepMs, 0]) {
    vi.spyOn(Date, 'now').mockImplementation(() => trueNow() + offsetMs);
    const wanted = saved.mock.settledResults.length + 4;
    await vi.waitFor(() => expect(saved.mock.settledResults.length).toBeGreaterThan(wanted), 30_000);
  }
  expect(saved.mock.settledResults.filter(({ type }) => type === 'rejected')).toEqual([]);
  const [cluster] = await store.current.clusters();
  expect(Math.abs(cluster!.sampledAt - trueNow())).toBeLessThan(HOUR);
  const { items } = await store.alerts.list({ kind: 'retention-risk', limit: 10 });
  expect(items.map(({ state }) => state)).toEqual(['firing']);
  expect(receiver.idsOf('alert.resolved', 'billing')).toEqual([]);
});
