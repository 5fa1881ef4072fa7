import { join } from 'node:path';
import { HOUR } from '@tideline/core';
import { waitFor } from '@tideline/lab';
import { temporaryFolder } from '@tideline/testing';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { Rig, receiving } from '../alerting/testing/rig';
import { storedAlerts } from '../testing/stored-polls';
import { startAlertingFor } from './agent';
import { ClusterPoller } from './cluster-poller';

/** Copies the database, and gives what puts that copy back under the open connection. */
async function copyOf({ store: { db } }: Rig): Promise<() => Promise<void>> {
  const path = join(temporaryFolder(), 'copy.db');
  await db.execute('VACUUM INTO ?', [path]);
  await db.execute('ATTACH ? AS copy', [path]);
  const tables = await db.query<{ name: string }>(`SELECT name FROM copy.sqlite_master WHERE type = 'table'`);
  return () =>
    db.transaction(async (tx) => {
      for (const { name } of tables) {
        await tx.execute(`DELETE FROM main."${name}"`);
        await tx.execute(`INSERT INTO main."${name}" SELECT * FROM copy."${name}"`);
      }
    });
}

async function stage(status: number) {
  const receiver = await receiving(() => ({ status }));
  const rig = await Rig.start({ channels: [{ name: 'hook', type: 'webhook', url: receiver.url }] });
  await rig.poll();
  return { receiver, rig };
}

test('the first poll after SQLite was put back writes the alerts and their log again', async () => {
  const { receiver, rig } = await stage(200);
  const ended = await rig.stall('ended');
  const putBack = await copyOf(rig);
  await ended.recover();
  await rig.stall('open');
  await rig.drained();
  const log = await rig.store.alerts.deliveries({ limit: 9 });
  await putBack();
  await rig.poll();
  expect(await storedAlerts(rig.store)).toEqual([
    'ended retention-risk resolved',
    'open retention-risk firing',
  ]);
  expect(await rig.store.alerts.deliveries({ limit: 9 })).toEqual(log);
  expect(receiver.requests).toHaveLength(3);
});

test('the list of channels is written again too', async () => {
  const { rig } = await stage(200);
  const isListed = async (): Promise<boolean> => (await rig.store.alerts.channels()).length > 0;
  await waitFor('the channel', isListed);
  const putBack = await copyOf(rig);
  await rig.poll();
  await putBack();
  await rig.store.alerts.outbox.publishChannels([]);
  await rig.poll();
  await expect.poll(isListed, { timeout: 20_000 }).toBe(true);
});

test('a page whose row has vanished is sent before any poll writes it again', async () => {
  const { receiver, rig } = await stage(503);
  const putBack = await copyOf(rig);
  await rig.stall('a');
  await waitFor('a first attempt', () => receiver.requests.length > 0);
  await putBack();
  await waitFor('attempts that outlast a reading', () => receiver.requests.length > 2);
  receiver.respond = () => ({ status: 200 });
  await waitFor('the page', () => receiver.accepted().length > 0);
  await rig.poll();
  await rig.drained();
  expect((await rig.store.alerts.deliveries({ limit: 9 })).items).toMatchObject([{ state: 'delivered' }]);
  expect(receiver.accepted()).toHaveLength(1);
});

test('an agent that stops before its next poll writes what it holds as it goes', async () => {
  const { rig } = await stage(200);
  const putBack = await copyOf(rig);
  await rig.stall('a');
  await rig.drained();
  const alerting = startAlertingFor(rig.store, pino({ enabled: false }), () => rig.config);
  onTestFinished(alerting.stop);
  const poller = await ClusterPoller.load(
    (await rig.store.leases.acquire('default', HOUR))!,
    rig.store,
    alerting,
  );
  await putBack();
  await poller.saveMemory();
  expect(await storedAlerts(rig.store)).toEqual(['a retention-risk firing']);
});

test('an alert that is open again, and that the agent no longer holds, is ended', async () => {
  const { rig } = await stage(200);
  const ended = await rig.stall('ended');
  await rig.drained();
  const putBack = await copyOf(rig);
  await ended.recover();
  await rig.restart();
  await putBack();
  await rig.poll();
  expect(await rig.alerts()).toMatchObject([{ group: 'ended', state: 'resolved' }]);
});
