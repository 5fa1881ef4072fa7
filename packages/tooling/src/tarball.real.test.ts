import { execFile } from 'node:child_process';
import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { temporaryFolderForFile } from '@tideline/testing';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startTideline } from './built-program';
import { ROOT } from './steps/run.mjs';

const run = promisify(execFile);
const HOUR_MS = 3_600_000;
const INSTALL_TIMEOUT_MS = 480_000;
const prefix = temporaryFolderForFile();
const command = join(prefix, 'bin', 'tideline');
let kafka: LabKafka;
let shipped: string[];

async function install(): Promise<void> {
  const packing = ['pack', '--ignore-scripts', '--json', '--pack-destination', prefix];
  const { stdout } = await run('npm', packing, { cwd: ROOT, maxBuffer: 2 ** 26 });
  const [{ filename, files }] = JSON.parse(stdout) as [{ filename: string; files: { path: string }[] }];
  shipped = files.map(({ path }) => path);
  const installing = ['install', '--global', '--prefix', prefix, '--prefer-offline', '--no-audit'];
  await run('npm', [...installing, join(prefix, filename)], { cwd: prefix });
}

beforeAll(async () => {
  [kafka] = await Promise.all([startKafka(), install()]);
  await kafka.stage.createTopic('orders', { config: { 'retention.ms': 10 * HOUR_MS } });
  await kafka.stage.produce('orders', { count: 10, timestamp: Date.now() - 9 * HOUR_MS });
  await kafka.stage.commit('billing', 'orders', 2);
}, INSTALL_TIMEOUT_MS);

afterAll(async () => {
  await kafka?.stop();
});

it('ships the build alone, with no native code of this machine', () => {
  expect(shipped.filter((path) => !/^(dist\/|package\.json$|README\.md$|LICENSE$)/.test(path))).toEqual([]);
  expect(shipped).toContain('dist/grafana-dashboard.json');
  expect(shipped.filter((path) => /\.node$|^dist\/web\/apps\/web\/src\//.test(path))).toEqual([]);
});

it('installs a `tideline` command', async () => {
  await expect(run(command, ['check', '--brokers', kafka.brokers.join()])).rejects.toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/billing +orders +critical/),
  });
});

it('says what Kerberos lacks, as the native package is not installed with it', async () => {
  const file = join(prefix, 'kerberos.properties');
  writeFileSync(file, 'security.protocol=SASL_PLAINTEXT\nsasl.mechanism=GSSAPI');
  const args = ['doctor', '--brokers', kafka.brokers.join(), '--command-config', file];
  await expect(run(command, args)).rejects.toMatchObject({
    code: 3,
    stdout: expect.stringContaining('npm install --global --ignore-scripts kerberos'),
  });
});

it('samples, alerts and serves the dashboard outside the checkout', async () => {
  const tideline = await startTideline(['start', '--brokers', kafka.brokers.join(), '--interval', '1s'], {
    program: realpathSync(command),
  });
  onTestFinished(async () => void (await tideline.stop()));
  const get = (path: string): Promise<Response> => fetch(tideline.url + path);

  const alert = await waitFor('an alert', async () => {
    const { alerts } = (await (await get('/api/v1/alerts')).json()) as { alerts: object[] };
    return alerts[0];
  });
  expect(alert).toMatchObject({ group: 'billing', severity: 'critical', state: 'firing' });

  const assets = (await (await get('/')).text()).match(/\/_next\/static\/[^"\\]+\.(css|js)/g) ?? [];
  expect(assets).not.toEqual([]);
  for (const asset of new Set(assets)) expect((await get(asset)).status).toBe(200);
});
