import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { basename, join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { type ApiResponse, LIMITS } from '@tideline/api';
import { loadConfig, newToken } from '@tideline/config';
import { DAY, HOUR, MINUTE } from '@tideline/core';
import { waitFor } from '@tideline/lab';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { openStore } from '@tideline/store';
import { temporaryFolderForFile } from '@tideline/testing';
import { type RunningTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { GROUP_NAMES, polls, recordStory } from '../testing/story';

const ROOT = join(import.meta.dirname, '../../../../..');
const directory = temporaryFolderForFile();
const config = loadConfig({}, { directory, env: {} });
const [viewer, pusher] = [newToken(), newToken()];
const stopped = { cluster: 'default', group: 'stopped', topic: 'orders' };
const LONG_NAMES = Array.from({ length: 12 }, (_, index) => `long-${index}-`.padEnd(30_000, 'x'));

let tideline: RunningTideline;
let client: Client;

/** Two polls of a topic with 30 partitions, of which the last was taken at `until`. */
async function recordCluster(name: string, groups: string[], until: number): Promise<void> {
  const source = new SimulatedCluster({ startAt: until - 30 * MINUTE });
  source.addTopic({ name: 'clicks', partitions: 30, retentionMs: 7 * DAY, writeRate: 30 });
  for (const id of groups) source.addGroup({ id, topics: ['clicks'] });
  const store = await openStore(config.databaseUrl);
  const lease = (await store.leases.acquire(name, HOUR))!;
  await store.importHistory(lease, polls(config, source, until, { name }));
  await store.close();
}

beforeAll(async () => {
  const now = Date.now();
  await recordStory(config, now);
  await recordCluster(
    'crowded',
    [...Array.from({ length: 25 }, (_, n) => `reader-${n}`), ...LONG_NAMES],
    now,
  );
  await recordCluster('abandoned', ['was-well'], now - 5 * HOUR);
  const tokens = [
    { name: 'assistant', token: viewer },
    { name: 'job', role: 'pusher', token: pusher },
  ];
  tideline = await startTideline(['web'], {
    directory,
    config: {
      auth: { tokens, trustedProxies: ['127.0.0.1'] },
      teams: [{ name: 'billing', groups: ['stopped'] }],
    },
    // Prints each file that is loaded.
    env: { NODE_DEBUG: 'module' },
  });
});

afterAll(async () => {
  await client?.close();
  await tideline?.stop();
});

function bearer(token: string): Record<string, string> {
  return { authorization: `Bearer ${token}` };
}

async function connect(mode: 'legacy' | 'auto'): Promise<Client> {
  const connected = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: bearer(viewer) };
  await connected.connect(new StreamableHTTPClientTransport(new URL('/mcp', tideline.url), { requestInit }));
  // From then on the client checks each reply against its tool's schema.
  await connected.listTools();
  return connected;
}

/** Not with `fetch`, which cannot set `Host`. */
function statusOf(
  headers: Record<string, string>,
  body: unknown = { jsonrpc: '2.0', id: 1, method: 'ping' },
): Promise<number | undefined> {
  const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  return new Promise((resolve, reject) => {
    request(`${tideline.url}/mcp`, { method: 'POST', headers: { ...usual, ...headers } }, (answer) =>
      resolve(answer.resume().statusCode),
    )
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

interface Reply<Result> {
  summary: string;
  notChecked: string[];
  cut: string[];
  result: Result;
}

async function use(name: string, input: Record<string, unknown>, by = client) {
  const { content, isError, structuredContent } = await by.callTool({ name, arguments: input });
  return { text: (content[0] as { text: string }).text, isError, structuredContent };
}

async function ask<Result>(
  name: string,
  input: Record<string, unknown>,
  by = client,
): Promise<Reply<Result>> {
  const { text, isError, structuredContent } = await use(name, input, by);
  expect(isError, text).toBeFalsy();
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMITS.mcpReplyBytes);
  expect(structuredContent).toEqual(JSON.parse(text));
  return JSON.parse(text);
}

async function refusal(name: string, input: Record<string, unknown>): Promise<string> {
  const { text, isError } = await use(name, input);
  expect(isError, text).toBe(true);
  return text;
}

async function api(path: string, query: Record<string, string>) {
  const url = `${tideline.url}/api/v1${path}?${new URLSearchParams(query)}`;
  return (await fetch(url, { headers: bearer(viewer) })).json();
}

type List = ApiResponse<'listSubscriptions'>;
type Detail = ApiResponse<'getSubscription'>;

it('the SDK is loaded by the first request that is let in', async () => {
  const chunks = join(ROOT, 'dist/web/apps/web/.next/server');
  const sdk = readdirSync(chunks, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.js') && readFileSync(join(chunks, file), 'utf8').includes('tools/call'))
    .map((file) => basename(file));
  const isLoaded = (): boolean => sdk.some((file) => tideline.output().includes(file));
  await api('/overview', {});
  expect(await statusOf({})).toBe(401);
  await waitFor('the route to load', () => tideline.output().includes('app/mcp/route.js'));
  expect(isLoaded()).toBe(false);
  expect(await statusOf(bearer(viewer))).toBe(200);
  await waitFor('the SDK to load', isLoaded);
});

it("it is behind the API's checks", async () => {
  expect(await statusOf(bearer(pusher))).toBe(403);
  expect(await statusOf({ ...bearer(viewer), host: 'other.example' })).toBe(421);
  expect(await statusOf({ ...bearer(viewer), origin: 'https://other.example' })).toBe(403);
  expect(await statusOf(bearer(viewer), { padding: 'x'.repeat(LIMITS.bodyBytes) })).toBe(413);
  expect(await statusOf(bearer(viewer), [{ jsonrpc: '2.0', id: 1, method: 'ping' }])).toBe(400);
  expect((await fetch(`${tideline.url}/mcp`, { headers: bearer(viewer) })).status).toBe(405);
});

it('wrong tokens count towards one limit with those sent to the API and the metrics', async () => {
  const headers = { ...bearer('wrong'), 'x-forwarded-for': '192.0.2.1' };
  const others = () =>
    Promise.all(
      ['/metrics', '/api/v1/report'].map(
        async (path) => (await fetch(tideline.url + path, { headers })).status,
      ),
    );
  expect(await others()).toEqual([401, 401]);
  for (let sent = 2; sent < 20; sent++) expect(await statusOf(headers)).toBe(401);
  expect([await statusOf(headers), ...(await others())]).toEqual([429, 429, 429]);
  expect(await statusOf({ ...headers, ...bearer(viewer) })).toBe(200);
});

describe("with the SDK's client", () => {
  beforeAll(async () => {
    client = await connect('auto');
  });

  it('every tool is marked read-only, and is in the manual', async () => {
    const manual = readFileSync(join(ROOT, 'docs/operate/mcp.md'), 'utf8');
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(
      Array.from(manual.matchAll(/^\| `([a-z]+_\w+)`/gm), ([, name]) => name),
    );
    for (const { annotations, inputSchema } of tools) {
      expect(annotations?.readOnlyHint).toBe(true);
      expect(inputSchema.properties).toHaveProperty('cluster');
    }
  });

  it('a client of the 2025 protocol gets the same answer', async () => {
    const older = await connect('legacy');
    expect(older.getNegotiatedProtocolVersion()).toMatch(/^2025-/);
    expect(client.getNegotiatedProtocolVersion()).toMatch(/^2026-/);
    expect(await ask('why_is_it_behind', stopped, older)).toEqual(await ask('why_is_it_behind', stopped));
    await older.close();
  });

  it('says who is at risk, as the API does', async () => {
    const { summary, result } = await ask<List>('who_is_at_risk', { cluster: 'default', topic: 'orders' });
    expect(summary).toMatch(/^Subscriptions by status: 1 lost, 1 critical, 2 ok\./);
    expect(result.subscriptions[0]).toMatchObject({ group: 'stopped', status: 'critical' });
    expect((await api('/subscriptions', { topic: 'orders' })).subscriptions).toMatchObject(
      result.subscriptions,
    );
  });

  it('answers for one team', async () => {
    const { result } = await ask<List>('who_is_at_risk', { team: 'billing' });
    expect(result.subscriptions).toMatchObject([{ ...stopped, team: 'billing' }]);
    expect((await ask('what_was_lost', { team: 'billing' })).summary).toMatch(/^No recorded loss matches/);
    expect(await refusal('what_was_lost', { team: 'biling' })).toContain('the teams are: billing');
  });

  it('says why, and what would buy time', async () => {
    const detail: Detail = await api('/subscription', { ...stopped, buys: '6h' });
    const why = await ask<Detail>('why_is_it_behind', stopped);
    expect(why.result.subscription.cause?.kind).toBe('no-members');
    expect(why.summary).toContain(detail.subscription.cause?.nextStep);
    const { summary, result } = await ask<Detail>('what_would_buy_time', { ...stopped, buys: '6h' });
    expect(summary).toContain('The remedy buys 6h');
    expect(result.remedy).toEqual(detail.remedy);
  });

  it('answers what-ifs, and takes values as models write them', async () => {
    const stop = async (to: string) =>
      (
        await ask<{ verdict: string }>('what_if_group_stops', {
          group: 'healthy',
          topic: null,
          to,
          readSpeed: 4,
        })
      ).result.verdict;
    expect([await stop('now+1h'), await stop('now+2d')]).toEqual(['safe', 'unsafe']);
    const cut = await ask<{ verdict: string }>('what_if_retention_changes', {
      topic: 'orders',
      retentionMs: HOUR,
    });
    expect(cut.result.verdict).toBe('loses-data');
    const { result } = await ask<List>('who_is_at_risk', { status: ['lost', 'critical'] });
    expect(result.subscriptions.map(({ group }) => group)).toEqual(['stopped', 'too-late']);
  });

  it('says what was lost', async () => {
    const filter = { cluster: 'default', group: 'too-late' };
    const incidents = await ask('what_was_lost', filter);
    expect(incidents.summary).toMatch(/^1 loss incident, newest first: 1 certain/);
    expect(incidents.result).toEqual(await api('/loss-incidents', filter));
    expect((await ask('which_offsets_were_lost', filter)).result).toEqual(await api('/losses', filter));
  });

  it('any name stays text', async () => {
    for (const group of GROUP_NAMES) {
      const { result } = await ask<Detail>('why_is_it_behind', { group, topic: 'archive' });
      expect(result.subscription.group).toBe(group);
    }
  });

  it('a long list comes in pages that skip no row, however long its names', async () => {
    const seen: string[] = [];
    const notes: string[] = [];
    let cursor: string | null = null;
    do {
      const { result, cut }: Reply<List> = await ask('who_is_at_risk', { cluster: 'crowded', cursor });
      seen.push(...result.subscriptions.map(({ group }) => group));
      notes.push(...cut);
      cursor = result.nextCursor;
      expect(cut.some((note) => note.startsWith('more rows follow'))).toBe(cursor !== null);
    } while (cursor !== null);
    expect([seen.length, new Set(seen).size]).toEqual([37, 37]);
    expect(seen.filter((name) => name.endsWith('x[…]'))).toHaveLength(LONG_NAMES.length);
    expect(notes.join()).toContain('result.subscriptions[].group: a text that ends in […] is not whole');
  });

  it('a reply says where it is cut', async () => {
    const { cut } = await ask('why_is_it_behind', { cluster: 'crowded', group: 'reader-0', topic: 'clicks' });
    expect(cut).toEqual(['result.partitions: only the first 20 of 30']);
    expect((await ask('why_is_it_behind', stopped)).cut).toEqual([]);
  });

  it('no answer about a cluster that nobody polls reads as good news', async () => {
    const cluster = 'abandoned';
    const reader = { cluster, group: 'was-well', topic: 'clicks' };
    const replies = [
      await ask('who_is_at_risk', { cluster }),
      await ask('who_is_at_risk', { status: 'critical' }),
      await ask('why_is_it_behind', reader),
      await ask('what_would_buy_time', reader),
      await ask('what_was_lost', { cluster }),
      await ask('which_offsets_were_lost', { cluster }),
    ];
    for (const { summary } of replies)
      expect(summary).toContain('Not everything was checked: Cluster "abandoned"');
    expect(replies[0]?.summary).toMatch(/^Subscriptions by status: 1 unknown\./);
    expect(await refusal('what_if_group_stops', { ...reader, to: 'now+1h' })).toMatch(/poll/);
  });

  it('a mistake is named, and is never an empty list', async () => {
    expect(await refusal('what_was_lost', { cluster: 'prod' })).toBe(
      'there is no cluster "prod"; the clusters are: "abandoned", "crowded", "default"',
    );
    expect((await ask('who_is_at_risk', { group: 'stoped' })).summary).toContain('nothing was checked');
    expect(await refusal('who_is_at_risk', { groups: 'stopped' })).toContain('"groups"');
    expect(await refusal('why_is_it_behind', { ...stopped, group: 'nobody' })).toContain('no subscription');
    expect(await refusal('what_if_group_stops', { group: 'healthy', to: 'soon' })).toContain('RFC 3339');
  });
});
