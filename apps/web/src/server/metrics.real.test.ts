import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Report } from '@tideline/api';
import { loadConfig, newToken } from '@tideline/config';
import { DAY, HOUR, SECOND } from '@tideline/core';
import { type RunningPrometheus, startPrometheus, waitFor } from '@tideline/lab';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { openStore } from '@tideline/store';
import { temporaryFolderForFile } from '@tideline/testing';
import { type RunningTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { GROUP_NAMES, polls, recordStory } from './testing/story';

const inRepository = (path: string): string => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
const RULES = inRepository('apps/agent/deploy/prometheus/rules.yml');
const MANUAL = readFileSync(inRepository('docs/reference/metrics.md'), 'utf8');

const directory = temporaryFolderForFile();
const config = loadConfig({}, { directory, env: {} });
const token = newToken();
let tideline: RunningTideline;
let prometheus: RunningPrometheus;

beforeAll(async () => {
  await recordStory(config, Date.now());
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
  prometheus = await startPrometheus(directory, { global, rule_files: [RULES], scrape_configs: [scrape] });
});

afterAll(async () => {
  await prometheus?.stop();
  await tideline?.stop();
});

function read(path: string): Promise<Response> {
  return fetch(tideline.url + path, { headers: { authorization: `Bearer ${token}` } });
}

async function ask(
  query: string,
  at = Date.now(),
): Promise<{ metric: Record<string, string>; value: [number, string] }[]> {
  const answer = await fetch(
    `${prometheus.url}/api/v1/query?${new URLSearchParams({ query, time: String(at / 1000) })}`,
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
  for (const name of served) expect(MANUAL).toContain(`\`${name}\``);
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
  const causes = await ask('tideline_subscription_cause{topic="orders"} == 1');
  expect(causes.map(({ metric }) => `${metric.group} ${metric.cause}`).sort()).toEqual([
    'stopped no-members',
    'too-late no-members',
  ]);

  const named = await ask('tideline_subscription_lag_offsets{topic="archive"}');
  expect(named.map(({ metric }) => metric.group).sort()).toEqual(GROUP_NAMES.toSorted());
});

describe("the manual's queries for kafka_exporter's users", () => {
  const queries = new Map(
    Array.from(
      MANUAL.slice(MANUAL.indexOf('## Coming from')).matchAll(/^\| `?(.+?)`? +\| `(.+)` +\|$/gm),
      ([, name, query]) => [name!, query!],
    ),
  );
  let at: number;

  /** On the cluster below, by group or else by topic, summed over partitions. */
  async function answerTo(name: string): Promise<Record<string, number>> {
    const sums: Record<string, number> = {};
    for (const { metric, value } of await ask(queries.get(name)!, at)) {
      const key = metric.group ?? metric.topic!;
      if (metric.cluster === 'moving') sums[key] = (sums[key] ?? 0) + Number(value[1]);
    }
    return sums;
  }

  // Two polls, each of them scraped. Between them each partition grows from 1,000 to 1,600, and one group reads half of that.
  beforeAll(async () => {
    const source = new SimulatedCluster({ startAt: Date.now() - 10 * SECOND });
    const topic = source.addTopic({ name: 'clicks', partitions: 2, retentionMs: 7 * DAY });
    topic.write(1000, HOUR);
    for (const partition of [0, 1]) topic.deleteRecords(partition, 100);
    const slow = source.addGroup({ id: 'slow', topics: ['clicks'], from: 1000, readRate: 0, members: 2 });
    source.addGroup({ id: 'dead', topics: ['clicks'], from: 400, readRate: 0 });
    const records = polls(config, source, Number.POSITIVE_INFINITY, {
      name: 'moving',
      intervalMs: 5 * SECOND,
    });
    const store = await openStore(config.databaseUrl);
    const lease = (await store.leases.acquire('moving', DAY))!;
    for (const end of [1000, 1600]) {
      const { value: record } = await records.next();
      // The long interval keeps the poll from turning stale on a slow machine.
      await store.savePoll(lease, { ...record, intervalMs: HOUR });
      const scraped = `tideline_topic_partition_end_offset{cluster="moving"} == ${end}`;
      await waitFor('a scrape', async () => (await ask(scraped)).length === 2, 120_000);
      topic.write(600, 0);
      slow.seek(1300);
    }
    await store.close();
    at = Date.now();
  });

  it('give the offsets, lags and members that were staged', async () => {
    const expected = {
      'Lag by Consumer Group': { slow: 600, dead: 2400 },
      'Partitions per Topic': { clicks: 2 },
      kafka_consumergroup_lag: { slow: 600, dead: 2400 },
      kafka_consumergroup_lag_sum: { slow: 600, dead: 2400 },
      kafka_consumergroup_current_offset: { slow: 2600, dead: 800 },
      kafka_consumergroup_current_offset_sum: { slow: 2600, dead: 800 },
      kafka_consumergroup_members: { slow: 2, dead: 0 },
      kafka_topic_partition_current_offset: { clicks: 3200 },
      kafka_topic_partition_oldest_offset: { clicks: 200 },
    };
    for (const [name, figures] of Object.entries(expected))
      expect(await answerTo(name), name).toEqual(figures);
    expect([...queries.keys()].filter((name) => !(name in expected))).toEqual([
      'Message in per second',
      'Message in per minute',
      'Message consume per minute',
    ]);
  });

  it('give the rates, which Prometheus stretches alike beyond the first and last scrape', async () => {
    const written = (await answerTo('Message in per minute')).clicks!;
    expect(written).toBeGreaterThanOrEqual(1200 / 5);
    expect((await answerTo('Message in per second')).clicks).toBeCloseTo(written / 60);
    expect(await answerTo('Message consume per minute')).toEqual({
      slow: expect.closeTo(written / 2),
      dead: 0,
    });
  });
});
