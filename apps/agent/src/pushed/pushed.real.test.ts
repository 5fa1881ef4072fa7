import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { ApiLoss, Report } from '@tideline/api';
import { newToken } from '@tideline/config';
import { HOUR, MINUTE } from '@tideline/core';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { type Receiver, startReceiver } from '@tideline/notify/testing';
import { temporaryFolder } from '@tideline/testing';
import { type RunningTideline, runTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { SimulatedWatch } from '../testing/simulated-watch';

const PAGE = readFileSync(new URL('../../../../docs/operate/pushed.md', import.meta.url), 'utf8');
const [pusher, viewer] = [newToken(), newToken()];

let kafka: LabKafka;
let pager: Receiver;
let tideline: RunningTideline;
let asJob: { env: Record<string, string> };

async function get<Body>(path: string): Promise<Body> {
  const response = await fetch(`${tideline.url}/api/v1${path}`, {
    headers: { authorization: `Bearer ${viewer}` },
  });
  return (await response.json()) as Body;
}

function reportWith<Found>(what: string, find: (report: Report) => Found) {
  return waitFor(what, async () => find(await get('/report')), MINUTE);
}

function check(...flags: string[]) {
  return runTideline(['check', '--brokers', kafka.brokers.join(), ...flags]);
}

beforeAll(async () => {
  [kafka, pager] = await Promise.all([startKafka(), startReceiver(() => ({ status: 202 }))]);
  await kafka.stage.createTopic('orders', { partitions: 2, config: { 'retention.ms': 10 * HOUR } });
  await kafka.stage.produce('orders', { count: 150, partition: 'all', timestamp: Date.now() - 9 * HOUR });
  const tokens = [
    { name: 'job', role: 'pusher', token: pusher },
    { name: 'test', token: viewer },
  ];
  const config = {
    interval: '1s',
    alerts: { groupWait: '0s' },
    clusters: [{ brokers: kafka.brokers }],
    channels: [{ name: 'pager', type: 'pagerduty', url: pager.url, routingKey: 'stand-in' }],
    auth: { tokens },
  };
  tideline = await startTideline(['start'], { config });
  asJob = { env: { TIDELINE_URL: tideline.url, TIDELINE_TOKEN: pusher } };
  await reportWith('a poll', ({ topics }) => topics.some(({ topic }) => topic === 'orders'));
});

afterAll(async () => {
  await tideline?.stop();
  await Promise.all([kafka?.stop(), pager?.close()]);
});

it("guards the manual's example from its push, through a page and a possible loss, to its removal", async () => {
  const example = /```js\n(.*?)```/s.exec(PAGE)![1]!;
  const { stderr } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', example],
    asJob,
  );
  expect(stderr).toBe('');
  expect(
    await reportWith('a deadline', ({ subscriptions }) =>
      subscriptions.find(({ status }) => status === 'critical'),
    ),
  ).toMatchObject({
    group: 'warehouse-loader',
    readerType: 'pushed',
    lag: '85',
  });
  await waitFor('a page', () => pager.requests.find(({ body }) => body.includes('warehouse-loader')), MINUTE);

  const backup = join(temporaryFolder(), 'backup.db');
  await runTideline(['backup', backup, '--database', tideline.databaseUrl]);
  expect(await check('--database', `file:${backup}`)).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/warehouse-loader +orders +critical/),
  });

  await kafka.stage.deleteRecords('orders', 130);
  const loss = await waitFor(
    'a loss',
    async () => (await get<{ losses: ApiLoss[] }>('/losses')).losses[0],
    MINUTE,
  );
  expect(loss).toMatchObject({ partition: 0, from: '120', to: '130', certainty: 'possible' });

  await runTideline([
    'position',
    'remove',
    '--reader',
    'warehouse-loader',
    '--database',
    tideline.databaseUrl,
  ]);
  await reportWith('its end', ({ subscriptions }) => subscriptions.length === 0);
});

it("takes a caught-up job's offset straight after a burst, and refuses a wrong one in a line", async () => {
  await kafka.stage.produce('orders', { count: 2000, partition: 'all' });
  const set = ['position', 'set', '--reader', 'quick', '--topic', 'orders', '--partition'];
  for (const partition of ['0', '1'])
    expect((await runTideline([...set, partition, '--offset', '2150'], asJob)).code).toBe(0);
  expect(await runTideline([...set, '0', '--offset', '1772420000000'], asJob)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^tideline: .* is past the end of orders-0.*\n$/),
  });
  await reportWith('no lag', ({ subscriptions }) =>
    subscriptions.some(({ group, status, lag }) => group === 'quick' && status === 'ok' && lag === '0'),
  );
});

it('checks without a database and creates none, and names one that it cannot read', async () => {
  const folder = temporaryFolder();
  const file = join(folder, 'tideline.db');
  const without = await check('--database', `file:${file}`);
  expect([without.code, readdirSync(folder)]).toEqual([0, []]);
  expect(without.stdout).not.toContain('ushed positions');

  const silent = createServer((socket) => socket.resume().on('error', () => {})).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  writeFileSync(file, 'not a database '.repeat(100));
  for (const database of [
    `file:${file}`,
    `postgresql://127.0.0.1:${(silent.address() as AddressInfo).port}/tideline`,
  ]) {
    expect(await check('--database', database)).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/^UNKNOWN: .*Pushed positions, if there are any, were not checked/s),
    });
  }
});

it('checks without the positions that were pushed for another Kafka cluster of the same name', async (test) => {
  const database = `file:${join(temporaryFolder(), 'tideline.db')}`;
  const watch = await SimulatedWatch.start(test);
  watch.cluster.addTopic({ name: 'orders' });
  const { store } = await watch.startAgent(database);
  await watch.until('a poll', async () => (await store.current.clusters())[0]);
  const positions = [{ topic: 'orders', partition: 0, offset: 0n }];
  await store.pushed.push({ reader: 'elsewhere', positions }, [], Date.now());
  expect(await check('--database', database)).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining('elsewhere'),
  });
});
