import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '@tideline/config';
import { HOUR, type Notice, type OutboxEntry } from '@tideline/core';
import { sampleAlert, sampleNotification } from '@tideline/core/alert-samples';
import { waitFor } from '@tideline/lab';
import { openStore, saveAlertBatch } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { receiving } from '../alerting/testing/rig';
import { runCommand } from '../alerting/testing/run-command';
import { startAlertingFor } from '../poll/agent';

function notice(channel: string, keys: string[]): Notice {
  const told = {
    at: Date.now(),
    revision: 1,
    kind: 'retention-risk',
    severity: 'critical',
    pages: true,
  } as const;
  const incidents = keys.map((key) => ({
    key,
    scope: 'group' as const,
    severity: told.severity,
    openedAt: told.at,
  }));
  return { ...told, channel, acknowledged: false, incidents };
}

/** A cluster that nobody holds, with an alert in two incidents of a pager and known to a webhook. */
async function stage(outbox: OutboxEntry[] = []) {
  const directory = temporaryFolder();
  const [database, config] = [`file:${join(directory, 'test.db')}`, join(directory, 'tideline.yaml')];
  const [store, pager, hook, untold] = await Promise.all([
    openStore(database),
    receiving(),
    receiving(),
    receiving(),
  ]);
  onTestFinished(() => store.close());
  const channels = [
    { name: 'pager', type: 'pagerduty', routingKey: 'key', url: pager.url },
    { name: 'ops', type: 'webhook', url: hook.url },
    { name: 'untold', type: 'webhook', url: untold.url },
  ];
  writeFileSync(config, JSON.stringify({ database, channels }));
  const lease = (await store.leases.acquire('prod', HOUR))!;
  const alerts = [sampleAlert({ notices: [notice('pager', ['first', 'second']), notice('ops', [])] })];
  await store.leases.fenced(lease, (tx) =>
    saveAlertBatch(tx, { alerts, outbox, timeline: [], droppedAlertIds: [] }),
  );
  await store.leases.release(lease);
  const heard = (): string[] =>
    [pager, hook, untold].flatMap((receiver) =>
      receiver.accepted().map(({ body }) => {
        const { event_action, dedup_key, type } = JSON.parse(body);
        return type ?? `${event_action} ${dedup_key}`;
      }),
    );
  return { store, database, config, pager, hook, heard };
}

const ENDS = ['resolve tideline-first', 'resolve tideline-second', 'alert.resolved'];

test('forget sends the end to each channel that was told, and no trigger that was waiting', async () => {
  const { config, heard } = await stage([
    { notification: sampleNotification(), attempts: 0, nextAttemptAt: 0 },
  ]);
  expect(await runCommand('forget', 'prod', '--config', config)).toContain('No message about the end');
  expect(heard()).toEqual(ENDS);
});

test('without the channels it says what waits, and an agent that does not watch the cluster sends that', async () => {
  const { store, database, config, heard } = await stage();
  expect(await runCommand('forget', 'prod', '--database', database)).toContain(
    'Still waiting for pager: 2 messages',
  );
  const loaded = loadConfig({ config });
  const agents = [1, 2].map(() => startAlertingFor(store, pino({ enabled: false }), () => loaded));
  await waitFor('an empty outbox', async () => (await store.alerts.outbox.pending([])).length === 0);
  await Promise.all(agents.map((agent) => agent.stop()));
  expect(heard().sort()).toEqual(ENDS.toSorted());
});

test('it names a channel that fails or refuses, and a second run sends what was left', async () => {
  const { config, pager, hook, heard } = await stage();
  pager.respond = () => ({ status: 503 });
  hook.respond = () => ({ status: 404 });
  const printed = await runCommand('forget', 'prod', '--config', config);
  expect(printed).toMatch(/Refused by ops: 1 message .*HTTP 404/);
  expect(printed).toMatch(/Still waiting for pager: 2 messages .*HTTP 503/);
  pager.respond = () => ({ status: 202 });
  await runCommand('forget', 'prod', '--config', config);
  expect(heard()).toEqual(ENDS.slice(0, 2));
});

test('the end waits out an attempt that the last holder may still be making', async () => {
  const { store, config, hook } = await stage([
    { notification: sampleNotification(), attempts: 1, nextAttemptAt: Date.now() },
  ]);
  const forgottenAt = Date.now();
  await store.forgetCluster('prod', 1500);
  await runCommand('forget', 'prod', '--config', config);
  const { items } = await store.alerts.deliveries({ channel: 'ops', state: 'delivered', limit: 9 });
  expect(items[0]?.lastAttemptAt).toBeGreaterThanOrEqual(forgottenAt + 1500);
  expect(hook.requests).toHaveLength(1);
});
