import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Report } from '@tideline/api';
import { loadConfig, newToken } from '@tideline/config';
import { freePort, waitFor } from '@tideline/lab';
import { temporaryFolderForFile } from '@tideline/testing';
import { type RunningTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { GROUP_NAMES, recordStory } from './testing/story';

const inRepository = (path: string): string => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
const RULES = inRepository('apps/agent/deploy/prometheus/rules.yml');

const directory = temporaryFolderForFile();
const token = newToken();
let tideline: RunningTideline;
let prometheus: ChildProcess;
let prometheusAddress: string;

beforeAll(async () => {
  await recordStory(loadConfig({}, { directory, env: {} }), Date.now());
  tideline = await startTideline(['web'], {
    directory,
    config: { auth: { tokens: [{ name: 'scrape', token }] } },
  });
  const scrape = {
    job_name: 'tideline',
    params: { partitions: ['true'] },
    authorization: { credentials: token },
    static_configs: [{ targets: [new URL(tideline.url).host] }],
  };
  const global = { scrape_interval: '2s', evaluation_interval: '1s' };
  writeFileSync(
    join(directory, 'prometheus.yml'),
    JSON.stringify({ global, rule_files: [RULES], scrape_configs: [scrape] }),
  );
  prometheusAddress = `127.0.0.1:${await freePort()}`;
  prometheus = spawn(
    'prometheus',
    ['--config.file=prometheus.yml', '--storage.tsdb.path=tsdb', `--web.listen-address=${prometheusAddress}`],
    {
      cwd: directory,
      stdio: 'ignore',
    },
  );
});

afterAll(async () => {
  if (prometheus?.kill()) await once(prometheus, 'exit');
  await tideline?.stop();
});

function read(path: string): Promise<Response> {
  return fetch(tideline.url + path, { headers: { authorization: `Bearer ${token}` } });
}

async function ask(query: string): Promise<{ metric: Record<string, string>; value: [number, string] }[]> {
  const answer = await fetch(
    `http://${prometheusAddress}/api/v1/query?${new URLSearchParams({ query })}`,
  ).catch(() => null);
  return answer?.ok ? (await answer.json()).data.result : [];
}

it('promtool accepts the metrics, and the rules pass their tests', async () => {
  const input = await (await read('/metrics?partitions=true')).text();
  expect(execFileSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' })).toBe('');
  const tests = RULES.replace(/\.yml$/, '.test.yml');
  expect(execFileSync('promtool', ['test', 'rules', tests], { encoding: 'utf8' })).toContain('SUCCESS');
});

it('the rules use only metrics that are served, and the manual lists them all', async () => {
  const text = await (await read('/metrics')).text();
  const served = Array.from(text.matchAll(/^# TYPE tideline_(\w+)/gm), ([, name]) => name);
  const used = Array.from(readFileSync(RULES, 'utf8').matchAll(/\btideline_(\w+)/g), ([, name]) => name);
  expect(served).toEqual(expect.arrayContaining(used));
  const manual = readFileSync(inRepository('docs/reference/metrics.md'), 'utf8');
  for (const name of served) expect(manual).toContain(`\`${name}\``);
  expect(text).not.toContain('partition="');
});

it('Prometheus scrapes what the report says, and fires the rules', async () => {
  const firing = 'ALERTS{alertstate="firing"}';
  await waitFor('two rules to fire', async () => (await ask(firing)).length >= 2, 120_000);
  expect((await ask(firing)).map(({ metric }) => `${metric.alertname} ${metric.group}`).sort()).toEqual([
    'KafkaRetentionCritical stopped',
    'KafkaUnreadDataDeleted too-late',
  ]);

  const report: Report = await (await read('/api/v1/report')).json();
  const stopped = report.subscriptions.find(({ group }) => group === 'stopped')!;
  const [headroom] = await ask('tideline_subscription_headroom_seconds{group="stopped"}');
  expect(Number(headroom!.value[1])).toBe(stopped.headroomSeconds);
  const [lag] = await ask('sum(tideline_subscription_partition_lag_offsets{group="stopped"})');
  expect(lag!.value[1]).toBe(stopped.lag);
  expect(await ask('tideline_subscription_time_to_loss_seconds{group="healthy"}')).toEqual([]);

  const named = await ask('tideline_subscription_lag_offsets{topic="archive"}');
  expect(named.map(({ metric }) => metric.group).sort()).toEqual(GROUP_NAMES.toSorted());
});
