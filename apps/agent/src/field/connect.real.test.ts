import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ApiSubscriptionDetail } from '@tideline/api';
import { MINUTE } from '@tideline/core';
import { type LabConnect, type LabKafka, startConnect, startKafka, waitFor } from '@tideline/lab';
import { runTideline } from '@tideline/tooling';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Installation, type SentAlert } from './testing/installation';

const MIRROR = 'dr/east to west';
const SECRET = 'hunter2-in-a-trace';
/** Cutting a topic's retention to minutes then pages at once. */
const RULES = [{ name: 'early', warning: '2h', critical: '1h' }];

/** The worker runs on `west`, and copies from `east`. */
let east: LabKafka;
let west: LabKafka;
let connect: LabConnect;
let clusters: object[];
let tideline: Installation;

beforeAll(async () => {
  [east, west] = await Promise.all([startKafka(), startKafka()]);
  for (const [kafka, topic] of [
    [east, 'orders'],
    [east, 'refunds'],
    [east, 'invoices'],
    [west, 'invoices'],
  ] as const) {
    await kafka.stage.createTopic(topic);
    if (topic !== 'refunds') await kafka.stage.produce(topic, { count: 10 });
  }
  connect = await startConnect(west);
  await connect.configure('east to west', {
    'connector.class': 'org.apache.kafka.connect.mirror.MirrorSourceConnector',
    'source.cluster.alias': 'east',
    'target.cluster.alias': 'west',
    'source.cluster.bootstrap.servers': east.brokers.join(),
    'target.cluster.bootstrap.servers': west.brokers.join(),
    topics: 'orders, ref.*',
    'replication.factor': '1',
    'offset-syncs.topic.replication.factor': '1',
    'sync.topic.acls.enabled': 'false',
  });
  await connect.configure('archive', {
    'connector.class': 'org.apache.kafka.connect.file.FileStreamSinkConnector',
    'topics.regex': 'invoice.*',
    'consumer.override.group.id': 'archivers',
    file: join(west.directory, SECRET, 'archive'),
  });
  const entry = { name: 'dr', type: 'connect', url: connect.url, ...connect.login };
  clusters = [
    { name: 'default', brokers: east.brokers, readers: [entry] },
    { name: 'west', brokers: west.brokers, readers: [{ ...entry, sourceAlias: 'west' }] },
  ];
  tideline = await Installation.start(east, {
    clusters,
    interval: '2s',
    forecast: { paceWindow: '12s', recentRate: '6s', stallMin: '4s', settle: '4s' },
    alerts: { groupWait: '0s', blindPart: '4s' },
    rules: RULES,
  });
}, 6 * MINUTE);
afterAll(async () => {
  await tideline?.stop();
  await connect?.stop();
  await Promise.all([east?.stop(), west?.stop()]);
});

function once(
  [cluster, group, topic]: readonly [string, string, string],
  holds: (detail: ApiSubscriptionDetail) => unknown,
): Promise<ApiSubscriptionDetail> {
  return waitFor(`${group} on ${topic}: ${holds}`, async () => {
    const detail = await tideline.get<ApiSubscriptionDetail>('/subscription', { cluster, group, topic });
    if (!holds(detail)) throw new Error(JSON.stringify(detail));
    return detail;
  });
}

const ORDERS = ['default', MIRROR, 'orders'] as const;
const REFUNDS = ['default', MIRROR, 'refunds'] as const;
const INVOICES = ['west', 'archivers', 'invoices'] as const;

test('a mirror that has copied everything has no lag', async () => {
  const { subscription } = await once(ORDERS, ({ subscription }) => subscription.lag === '0');
  expect(subscription).toMatchObject({ readerType: 'mirror-maker', status: 'ok', cause: null });
  expect(await west.stage.offsets('east.orders')).toMatchObject({ end: 10n });
});

test('a sink that failed before its first commit is guarded on its own cluster, and its trace stays secret', async () => {
  const detail = await once(INVOICES, ({ subscription }) => subscription.cause?.kind === 'task-failed');
  expect(await west.stage.committed('archivers', 'invoices')).toBeNull();
  expect(detail.subscription.lag).toBe('10');
  expect(detail.subscription.cause?.summary).toBe(
    'Task 0 of connector archive has failed with NoSuchFileException.',
  );
  await west.stage.alterTopic('invoices', { 'retention.ms': 20 * MINUTE });
  await tideline.firstPage('archivers');
  await expect(tideline.subscription('archivers', 'invoices')).rejects.toThrow('404');
  expect(JSON.stringify([detail, tideline.sent(() => true), await tideline.get('/report')])).not.toContain(
    SECRET,
  );
});

test('a stopped mirror is paged for, also on a topic of which it has copied nothing, and its loss is exact', async () => {
  await connect.stopConnector('east to west');
  for (const topic of ['orders', 'refunds']) {
    await east.stage.produce(topic, { count: 5 });
    await east.stage.alterTopic(topic, { 'retention.ms': 20 * MINUTE });
  }
  for (const reader of [ORDERS, REFUNDS]) {
    const { subscription } = await once(
      reader,
      ({ subscription }) => subscription.lag === '5' && subscription.status === 'critical',
    );
    expect(subscription.readerType).toBe('mirror-maker');
  }
  await tideline.firstPage(MIRROR);

  const file = join(east.directory, 'tideline.yaml');
  await writeFile(file, JSON.stringify({ clusters, rules: RULES }));
  const { code, stdout, stderr } = await runTideline(['check', '--config', file]);
  expect(code).toBe(2);
  expect(stdout).toContain('CRITICAL: 3 critical');
  expect(stdout).toContain('Why: Task 0 of connector archive has failed');
  expect(stdout + stderr).not.toContain(SECRET);

  await east.stage.deleteRecords('orders', 12);
  const losses = await waitFor('a loss', async () => {
    const found = await tideline.losses({ group: MIRROR });
    return found.length > 0 && found;
  });
  expect(losses).toMatchObject([{ topic: 'orders', from: '10', to: '12' }]);
});

test('a worker that is down raises `blind`, and its readers keep their deadlines', async () => {
  await connect.stop();
  const blind = await waitFor('blind', async () => {
    const { alerts } = await tideline.get<{ alerts: SentAlert[] }>('/alerts', { cluster: 'default' });
    return alerts.find(
      (alert) => alert.kind === 'blind' && JSON.stringify(alert).includes('connection refused'),
    );
  });
  await waitFor('its page', () => tideline.sent(({ id, pages }) => id === blind.id && pages)[0]);
  for (const reader of [REFUNDS, INVOICES]) {
    const { subscription } = await once(reader, () => true);
    expect(subscription).toMatchObject({ status: 'critical', earliestLossAt: expect.any(String) });
    expect(subscription.staleSince !== null).toBe(reader === REFUNDS);
  }
  expect(tideline.sent(({ kind, resolution }) => kind !== 'blind' && resolution === 'recovered')).toEqual([]);
});
