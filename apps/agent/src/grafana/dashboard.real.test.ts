import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ApiResponse } from '@tideline/api';
import { HOUR } from '@tideline/core';
import { type RunningPrometheus, startPrometheus, waitFor } from '@tideline/lab';
import { temporaryFolderForFile } from '@tideline/testing';
import { type RunningTideline, runTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { startWebhookReceiver, type WebhookReceiver } from '../testing/webhook-receiver';

type Labels = Record<string, string>;

interface Panel {
  title: string;
  type: string;
  targets: [{ expr: string; instant?: boolean }];
}

interface Dashboard {
  links: object[];
  panels: Panel[];
  templating: { list: { name: string; type: string; query: string; allValue?: string }[] };
}

const directory = temporaryFolderForFile();
const startedAt = Date.now();
let receiver: WebhookReceiver;
let demo: RunningTideline;
let prometheus: RunningPrometheus;
let dashboard: Dashboard;
let panels: Panel[];
let scrapedAt: number;
let subscriptions: ApiResponse<'listSubscriptions'>['subscriptions'];

async function ask<Data>(path: string, query: Labels): Promise<Data> {
  const answer = await fetch(`${prometheus.url}/api/v1/${path}?${new URLSearchParams(query)}`);
  const { data, error } = (await answer.json()) as { data: Data; error?: string };
  expect(error, JSON.stringify(query)).toBeUndefined();
  return data;
}

/** As Grafana fills in a query. A variable without a choice is at All. */
function filled(query: string, choices: Labels): string {
  return query.replace(/\$(\w+)/g, (_, name: string) => {
    const { allValue } = dashboard.templating.list.find((variable) => variable.name === name)!;
    return choices[name]?.replace(/[$^*{}[\]+?.()|]/g, '\\\\$&') ?? allValue!;
  });
}

type Series = { metric: Labels; value: [number, string] };

async function resultOf(query: string, when: Labels = { time: String(scrapedAt) }): Promise<Series[]> {
  return (await ask<{ result: Series[] }>(when.step ? 'query_range' : 'query', { query, ...when })).result;
}

function seriesOf({ targets: [{ expr, instant }] }: Panel, choices: Labels = {}): Promise<Series[]> {
  const range = { start: String(scrapedAt - 10), end: String(scrapedAt), step: '1' };
  return resultOf(filled(expr, choices), instant ? undefined : range);
}

/** Queries are asked as of a scrape that succeeded, since one that times out on a busy machine ends its series. */
async function catchUp(): Promise<void> {
  const query = 'max(timestamp(tideline_cluster_up)) and count(tideline_database_size_bytes) == 2';
  const latest = async () => (await resultOf(query, {}))[0];
  scrapedAt = Number((await waitFor('a scrape of each target', latest, 120_000)).value[1]);
  subscriptions = await readSubscriptions();
}

function optionsOf(name: string, choices: Labels = {}): Promise<string[]> {
  const { query } = dashboard.templating.list.find((variable) => variable.name === name)!;
  const [, series, label] = /^label_values\((.+), (\w+)\)$/.exec(query)!;
  return ask(`label/${label}/values`, { 'match[]': filled(series!, choices) });
}

async function readSubscriptions(): Promise<typeof subscriptions> {
  const answer = await fetch(`${demo.url}/api/v1/subscriptions?limit=1000&retired=false`);
  return ((await answer.json()) as ApiResponse<'listSubscriptions'>).subscriptions;
}

const titled = (title: string): Panel => panels.find((panel) => panel.title === title)!;

beforeAll(async () => {
  // The long interval keeps the figures still, so that the API's and Prometheus's can be compared.
  receiver = await startWebhookReceiver();
  demo = await startTideline([
    'demo',
    '--simulated',
    '--days',
    '1',
    '--interval',
    '1h',
    '--webhook',
    receiver.url,
  ]);
  const { host, port } = new URL(demo.url);
  prometheus = await startPrometheus(directory, {
    global: { scrape_interval: '2s' },
    // Twice, as people scrape each of two web servers.
    scrape_configs: [{ job_name: 'tideline', static_configs: [{ targets: [host, `localhost:${port}`] }] }],
  });
  dashboard = JSON.parse((await runTideline(['grafana', '--public-url', `${demo.url}/`])).stdout);
  panels = dashboard.panels.filter(({ type }) => type !== 'row');
  await catchUp();
});

afterAll(async () => {
  await prometheus?.stop();
  await demo?.stop();
  await receiver?.close();
});

it('the file in the package is what the command prints', async () => {
  const shipped = readFileSync(join(import.meta.dirname, '../../../../dist/grafana-dashboard.json'), 'utf8');
  expect(JSON.parse(shipped)).toEqual(JSON.parse((await runTideline(['grafana'])).stdout));
});

it('every panel gets data, at All and for one subscription', async () => {
  const { cluster, team, group, topic } = subscriptions.find((one) => one.group === 'ledger-writer')!;
  expect(team).toEqual(expect.any(String));
  expect(panels.length).toBeGreaterThan(15);
  for (const panel of panels) {
    expect.soft(await seriesOf(panel), panel.title).not.toEqual([]);
    expect.soft(await seriesOf(panel, { cluster, team: team!, group, topic }), panel.title).not.toEqual([]);
  }
  const lines = await seriesOf(titled('Lag'), { group, topic });
  expect(lines.map(({ metric }) => metric)).toEqual([{ cluster, group, topic }]);
});

it('each variable offers what the ones before it allow', async () => {
  const names = ['cluster', 'team', 'group', 'topic'] as const;
  expect(dashboard.templating.list.filter(({ type }) => type === 'query').map(({ name }) => name)).toEqual(
    names,
  );
  for (const name of names) {
    expect(await optionsOf(name), name).toEqual(
      expect.arrayContaining(subscriptions.flatMap((one) => one[name] ?? [])),
    );
  }
  const { team, group, topic } = subscriptions.find((one) => one.group === 'ledger-writer')!;
  const owned = subscriptions.filter((one) => one.team === team).map((one) => one.group);
  expect(new Set(await optionsOf('group', { team: team! }))).toEqual(new Set(owned));
  expect(await optionsOf('topic', { group })).toEqual([topic]);
});

it('All keeps what no team owns', async () => {
  const groups = await optionsOf('group');
  const unowned = subscriptions.filter(({ team }) => team === null).map(({ group }) => group);
  expect(unowned).not.toEqual([]);
  expect(groups).toEqual(expect.arrayContaining(unowned));
  const query = filled(
    'count(count by (cluster, group, topic) (tideline_subscription_status{team=~"$team", group=~"$group"}))',
    {},
  );
  expect((await resultOf(query))[0]?.value[1]).toBe(String(subscriptions.length));
});

it('All matches a name with a line break', async () => {
  const series = 'label_replace(vector(1), "group", "two\\nlines", "", "")';
  const query = filled(`label_replace(${series}, "matched", "yes", "group", "$group")`, {});
  expect((await resultOf(query))[0]?.metric.matched).toBe('yes');
});

async function expectSameAsApi(): Promise<void> {
  await catchUp();
  for (const [title, status] of Object.entries({
    'Lost data': 'lost',
    Critical: 'critical',
    Warning: 'warning',
    Unknown: 'unknown',
  })) {
    const [count] = await seriesOf(titled(title));
    expect(Number(count?.value[1]), title).toBe(subscriptions.filter((one) => one.status === status).length);
  }
  const rows = await seriesOf(titled('Subscriptions that are not ok'));
  const expected = subscriptions
    .filter(({ status }) => status !== 'ok')
    .map(({ cluster, team, group, topic, status, cause, headroomSeconds }) => ({
      metric: { cluster, group, topic, status, ...(team && { team }), ...(cause && { cause: cause.kind }) },
      value: [expect.any(Number), String(headroomSeconds ?? Number.NaN)],
    }));
  expect(rows).toEqual(expect.arrayContaining(expected));
  expect(rows).toHaveLength(expected.length);
}

it('the counts and the table say what the API says, once its latest poll is scraped', async () => {
  await vi.waitFor(expectSameAsApi, { timeout: 60_000, interval: 1000 });
});

it('a cluster that Tideline does not serve has no counts, and not counts of zero', async () => {
  for (const panel of panels.filter(({ type }) => type === 'stat')) {
    expect(await seriesOf(panel, { cluster: 'missing' }), panel.title).toEqual([]);
  }
});

/** Every link in a part of the dashboard, as Grafana fills it in for a click on a series with these labels. */
function linksIn(part: object, labels: Labels): string[] {
  const values: Labels = {
    'tideline_url:raw': dashboard.templating.list.find(({ name }) => name === 'tideline_url')!.query,
    __from: String(startedAt - HOUR),
    __to: String(startedAt),
  };
  for (const [label, value] of Object.entries(labels)) {
    const owner = 'type' in part && part.type === 'table' ? '__data.fields' : '__field.labels';
    values[`${owner}.${label}:percentencode`] = encodeURIComponent(value);
  }
  return Array.from(JSON.stringify(part).matchAll(/"url":"([^"]+)"/g), ([, url]) =>
    url!.replace(/\$\{([^}]+)\}/g, (_, name: string) => values[name] ?? expect.fail(`${url} needs ${name}`)),
  );
}

it('every link opens a page, about something that Tideline knows', async () => {
  const links = new Set(linksIn(dashboard.links, {}));
  for (const panel of panels) {
    const own = (await seriesOf(panel)).flatMap(({ metric }) => linksIn(panel, metric));
    expect(own, panel.title).not.toEqual([]);
    for (const link of own) links.add(link);
  }
  for (const link of links) {
    expect((await fetch(link, { method: 'HEAD', redirect: 'manual' })).status, link).toBe(200);
    // A page is a shell that answers to any name; its figures come from the API's route of the same path.
    const { pathname, searchParams } = new URL(link);
    if (pathname !== '/subscription' && pathname !== '/topic') continue;
    for (const name of ['from', 'to']) searchParams.delete(name);
    expect(
      (await fetch(`${demo.url}/api/v1${pathname}?${searchParams}`, { method: 'HEAD' })).status,
      link,
    ).toBe(200);
  }
});
