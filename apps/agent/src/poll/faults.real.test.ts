import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { openStore, type Store } from '@tideline/store';
import { type PostgresServer, startPostgres } from '@tideline/store/testing';
import { temporaryFolderForFile } from '@tideline/testing';
import { type RunningTideline, startTideline } from '@tideline/tooling';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { stageBacklog } from '../testing/stage-backlog';
import { storedPolls, waitForMorePolls } from '../testing/stored-polls';
import { startWebhookReceiver, type WebhookReceiver } from '../testing/webhook-receiver';

const directory = temporaryFolderForFile();
const agents: RunningTideline[] = [];
let kafka: LabKafka;
let postgres: PostgresServer;
let receiver: WebhookReceiver;
let store: Store;

beforeAll(async () => {
  [kafka, postgres, receiver] = await Promise.all([
    startKafka({ brokers: 3 }),
    startPostgres(),
    startWebhookReceiver(),
  ]);
});

afterEach(async () => {
  await Promise.all(agents.splice(0).map((agent) => agent.stop('SIGKILL')));
  await store.close();
});

afterAll(async () => {
  await Promise.all([kafka.stop(), postgres.stop(), receiver.close()]);
});

/** Watches the groups whose names start with `prefix`. */
async function startAgent(database: string, prefix: string): Promise<RunningTideline> {
  const flags = ['--brokers', kafka.brokers.join(), '--groups', `${prefix}*`, '--webhook', receiver.url];
  const agent = await startTideline(['agent', ...flags], {
    config: { database, interval: '1s', alerts: { groupWait: '0s' } },
  });
  agents.push(agent);
  return agent;
}

async function expectOneAlertStillFiring(group: string): Promise<void> {
  const { items } = await store.alerts.list({ group, limit: 10 });
  expect(items.map(({ state }) => state)).toEqual(['firing']);
  expect(receiver.idsOf('alert.firing', group)).toHaveLength(1);
  expect(receiver.idsOf('alert.resolved', group)).toEqual([]);
}

function alerted(group: string): Promise<boolean> {
  return waitFor(`an alert on ${group}`, () => receiver.idsOf('alert.firing', group).length > 0);
}

function standsBy(agent: RunningTideline): Promise<boolean> {
  return waitFor('a standby', () => agent.output().includes('standing by'));
}

it('hands a cluster to the standby of a frozen holder, and back, with no doubled sample or page', async () => {
  const database = await postgres.createDatabase();
  store = await openStore(database);
  await stageBacklog(kafka, 'handover', 'critical');
  const first = await startAgent(database, 'handover');
  await alerted('handover');
  const second = await startAgent(database, 'handover');
  await standsBy(second);

  first.signal('SIGSTOP');
  await waitFor('the takeover', () => second.output().includes('taking over'));
  await waitForMorePolls(store, 2);
  await stageBacklog(kafka, 'handover-later', 'critical');
  first.signal('SIGCONT');
  await standsBy(first);
  await alerted('handover-later');

  const since = Date.now();
  await waitForMorePolls(store, 4);
  const polls = (await storedPolls(store)).filter(({ sampledAt }) => sampledAt >= since);
  expect(polls.length).toBeLessThanOrEqual((Date.now() - since) / 1000 + 2);
  expect(await (await fetch(`${first.url}/metrics`)).text()).not.toContain('group="handover"');
  expect(await (await fetch(`${second.url}/metrics`)).text()).toContain('group="handover"');

  expect(await (await fetch(`${second.url}/metrics?partitions=true`)).text()).toContain('partition="0"');

  await second.stop('SIGKILL');
  await waitFor('the first agent to return', () => first.output().includes('taking over'));
  await waitForMorePolls(store, 2);
  await expectOneAlertStillFiring('handover');
  await expectOneAlertStillFiring('handover-later');
});

it('alerts while PostgreSQL is down, and saves the alert without a repeat when it is back', async () => {
  const database = await postgres.createDatabase();
  store = await openStore(database);
  await stageBacklog(kafka, 'outage-before', 'critical');
  const holder = await startAgent(database, 'outage');
  await alerted('outage-before');
  const standby = await startAgent(database, 'outage');
  await standsBy(standby);

  await postgres.halt();
  await stageBacklog(kafka, 'outage-during', 'critical');
  await alerted('outage-during');
  expect((await fetch(`${holder.url}/healthz`)).status).toBe(200);
  expect((await fetch(`${holder.url}/readyz`)).status).toBe(503);

  expect(await (await fetch(`${holder.url}/metrics`)).text()).toContain('group="outage-during"');

  await postgres.resume();
  await waitFor('saving to resume', () => holder.output().includes('polls are being saved again'));
  await waitForMorePolls(store, 3);
  await expectOneAlertStillFiring('outage-before');
  await expectOneAlertStillFiring('outage-during');
  expect(holder.output() + standby.output()).not.toContain(new URL(database).password);
});

it('loses no saved poll and no loss to SIGKILL at any moment of a poll', async () => {
  const database = `file:${join(directory, 'killed.db')}`;
  store = await openStore(database);
  await stageBacklog(kafka, 'killed', 'critical');
  await stageBacklog(kafka, 'killed-losing', 'ok');
  const seen = new Set<number>();
  for (const [round, afterMs] of [1000, 30, 120, 1020].entries()) {
    const agent = await startAgent(database, 'killed');
    if (round === 0) await waitForMorePolls(store, 1);
    await kafka.stage.deleteRecords('killed-losing', 5 + round);
    await sleep(afterMs);
    for (const { sampledAt } of await storedPolls(store)) seen.add(sampledAt);
    await agent.stop('SIGKILL');
  }
  await startAgent(database, 'killed');
  await waitForMorePolls(store, 2);
  await alerted('killed');

  expect((await storedPolls(store)).map(({ sampledAt }) => sampledAt)).toEqual(
    expect.arrayContaining([...seen]),
  );
  const { items } = await store.losses.incidents({ group: 'killed-losing', limit: 10 });
  expect(items.map(({ ranges }) => ranges.reduce((sum, { from, to }) => sum + to - from, 0n))).toEqual([6n]);
  await expectOneAlertStillFiring('killed');
});

it('wakes nobody and resolves nothing through a rolling restart of three brokers', async () => {
  const database = `file:${join(directory, 'rolling.db')}`;
  store = await openStore(database);
  await stageBacklog(kafka, 'rolling', 'critical', 3);
  await stageBacklog(kafka, 'rolling-healthy', 'ok', 3);
  await startAgent(database, 'rolling');
  await alerted('rolling');
  for (const id of [3, 2, 1]) await kafka.broker(id).restart();
  await waitFor('a full view again', async () => {
    const { items } = await store.current.subscriptions({ limit: 10 });
    return items.map(({ status }) => status).join() === 'critical,ok';
  });
  await waitForMorePolls(store, 2);

  await expectOneAlertStillFiring('rolling');
  const { items } = await store.alerts.list({ limit: 10 });
  expect(items.filter(({ firedAt }) => firedAt !== null).map(({ group }) => group)).toEqual(['rolling']);
  expect((await store.losses.incidents({ limit: 10 })).items).toEqual([]);
});
