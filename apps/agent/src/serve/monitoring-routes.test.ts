import type { AddressInfo } from 'node:net';
import { hashToken, loadConfig, newToken } from '@tideline/config';
import type { Store } from '@tideline/store';
import { temporaryFolderForFile } from '@tideline/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Agent } from '../poll/agent';
import { closeServer, listen } from './http-server';
import { monitoringRoutes } from './monitoring-routes';

const config = loadConfig({}, { directory: temporaryFolderForFile(), env: {} });

function pollAt(sampledAt: number) {
  return {
    cluster: 'main',
    sampledAt,
    error: null,
    problems: [],
    topics: [],
    groups: [{ group: 'billing', state: 'Stable', members: [{}, {}] }],
    subscriptions: [],
    volumes: [],
  };
}

/** An agent whose latest poll, in memory and in the database, the test sets. */
async function serveAgent(
  at: { memory: number; database: number },
  auth = config.auth,
  teams = config.teams,
) {
  const agent = {
    config: { ...config, auth, teams },
    latestPolls: () => [{ assessment: pollAt(at.memory), pollMs: 1 }],
  };
  const current = {
    clusters: async () => [pollAt(at.database)],
    report: vi.fn(async () => [{ ...pollAt(at.database), durationMs: 1 }]),
  };
  const routes = monitoringRoutes(() => agent as unknown as Agent, { current } as unknown as Store);
  const server = await listen({ host: '127.0.0.1', port: 0 }, routes);
  onTestFinished(() => closeServer(server));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/metrics`;
  const scrapedSecond = async (query = '') => {
    const text = await (await fetch(url + query)).text();
    return Number(/last_poll_timestamp_seconds\{cluster="main"\} (\d+)/.exec(text)?.[1]);
  };
  return { url, scrapedSecond, report: current.report };
}

describe("a lone agent's metrics", () => {
  it('follow each poll, and read partitions once for a poll that has been saved', async () => {
    const at = { memory: 1000, database: 1000 };
    const { scrapedSecond, report } = await serveAgent(at);
    const both = async () => [await scrapedSecond(), await scrapedSecond('?partitions=true')];
    expect([...(await both()), ...(await both())]).toEqual([1, 1, 1, 1]);
    expect(report).toHaveBeenCalledTimes(1);

    at.memory = 2000;
    expect(await both()).toEqual([2, 1]);
    at.database = 2000;
    expect(await both()).toEqual([2, 2]);
  });

  it('name the owner, and can be narrowed to a team', async () => {
    const teams = [
      { name: 'payments', groups: ['bill*'], topics: [], clusters: ['*'], channels: [], labels: {} },
    ];
    const { url } = await serveAgent({ memory: 1000, database: 1000 }, config.auth, teams);
    const scrape = async (team: string) => (await fetch(`${url}?team=${team}`)).text();
    expect(await scrape('payments')).toContain('group="billing",team="payments"} 2');
    expect(await scrape('unowned')).not.toContain('billing');
    expect(await scrape('wbe')).toContain('there is no team');
  });

  it.each(['', '?partitions=true'])("give each group's state and members at /metrics%s", async (query) => {
    const { url } = await serveAgent({ memory: 500, database: 500 });
    const text = await (await fetch(url + query)).text();
    expect(text).toContain('tideline_group_state{cluster="main",group="billing",state="Stable"} 1\n');
    expect(text).toContain('tideline_group_members{cluster="main",group="billing"} 2\n');
  });

  it("limit each client's wrong tokens with no database, and still let Prometheus in", async () => {
    const token = newToken();
    const tokens = [{ name: 'prometheus', role: 'viewer' as const, tokenHash: hashToken(token) }];
    const auth = { ...config.auth, tokens, trustedProxies: ['127.0.0.1'] };
    const { url } = await serveAgent({ memory: 700, database: 700 }, auth);
    const scrape = (given: string, address = '192.0.2.1') =>
      fetch(url, { headers: { authorization: `Bearer ${given}`, 'x-forwarded-for': address } });
    for (let sent = 0; sent < 20; sent++) expect((await scrape('wrong')).status).toBe(401);
    const refused = await scrape('wrong');
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await scrape('wrong', '192.0.2.2')).status).toBe(401);
    expect((await scrape(token)).status).toBe(200);
  });

  it('go on while a read of partitions hangs', async () => {
    const { scrapedSecond, report } = await serveAgent({ memory: 3000, database: 3000 });
    let answer = () => {};
    report.mockImplementationOnce(
      () =>
        new Promise((resolve) => {
          answer = () => resolve([]);
        }),
    );
    const hung = scrapedSecond('?partitions=true');
    await vi.waitUntil(() => report.mock.calls.length > 0, 30_000);
    expect(await scrapedSecond()).toBe(3);
    answer();
    await hung;
  });
});
