import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTideline } from '@tideline/tooling';
import type { Run } from '../harness/benchmark';
import { bundle } from '../harness/bundle';
import { median, percentile } from '../harness/statistics';
import { Worker } from '../harness/worker';
import { FORTY_TEAMS } from '../teams/forty-teams';
import { CHARTED, type PagesPlan } from './plan';
import type { PollerCommands } from './poller-worker';

export interface Timing {
  request: string;
  medianMs: number;
  p95Ms: number;
  /** On a server that had just started. */
  firstMs: number;
}

export interface PagesResult {
  /** The first is the baseline: the same server answering without the database. */
  timings: Timing[];
  /** Polls that finished while requests were timed. */
  polls: number;
}

const RANGES = ['1h', '6h', '47h', '7d', '30d', '90d', '1y'];

/** Each request's name and path, for the server at a URL. */
export type Requests = (url: string) => Promise<[string, string][]> | [string, string][];

export async function chartRequests(url: string): Promise<[string, string][]> {
  const cluster = `cluster=${CHARTED.cluster}`;
  const topic = `${cluster}&topic=load-topic-0`;
  const listed = await fetch(`${url}/api/v1/volumes?${cluster}`);
  const { volumes } = (await listed.json()) as { volumes: { broker: number; path: string }[] };
  const volume = `${cluster}&broker=${volumes[0]?.broker}&path=${volumes[0]?.path}`;
  return [
    ['/healthz', '/healthz'],
    ['overview', '/api/v1/overview'],
    ['overview list', '/api/v1/subscriptions?dormant=false&retired=false&limit=50'],
    ['overview alerts', '/api/v1/alerts?state=firing'],
    ['overview losses', '/api/v1/loss-incidents?state=open'],
    ...RANGES.flatMap((range): [string, string][] => [
      [
        `subscription chart, ${range}`,
        `/api/v1/subscription/series?${topic}&group=load-group-0&from=now-${range}`,
      ],
      [`topic chart, ${range}`, `/api/v1/topic/series?${topic}&from=now-${range}`],
      [`volume chart, ${range}`, `/api/v1/volume/series?${volume}&from=now-${range}`],
    ]),
    ...['7d', '90d', '1y'].map((period): [string, string] => [
      `trends chart, ${period}`,
      `/api/v1/trends?period=${period}`,
    ]),
  ];
}

async function timeOf(url: string): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(url);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url}: ${text}`);
  return performance.now() - startedAt;
}

/** One request at a time, each kind in turn, after a round that warms the server. */
async function timeRequests(url: string, requestsFor: Requests, rounds: number): Promise<Timing[]> {
  const requests = (await requestsFor(url)).map(([request, path]) => ({
    request,
    path,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { path, times } of requests) times.push(await timeOf(url + path));
  }
  return requests.map(({ request, times: [firstMs = 0, ...times] }) => ({
    request,
    firstMs,
    medianMs: median(times),
    p95Ms: percentile(times, 0.95),
  }));
}

/** Times the built web server on SQLite, while another process polls simulated clusters into the same file. */
export async function measurePages(
  plan: PagesPlan,
  requestsFor: Requests,
  { folder, alone, progress }: Run,
): Promise<PagesResult> {
  const file = join(folder, 'tideline.db');
  const poller = new Worker<PollerCommands>(await bundle(new URL('poller-worker.ts', import.meta.url)));
  let polls = 0;
  async function pollForever(): Promise<never> {
    for (; ; polls++) await Promise.all([poller.call('poll'), sleep(plan.pollIntervalMs)]);
  }

  try {
    progress(`Seeding ${plan.days} simulated days`);
    await poller.call('seed', file, plan);
    await alone;
    await poller.call('poll');
    progress('Timing requests');
    const config = join(folder, 'tideline.yaml');
    writeFileSync(config, JSON.stringify({ teams: FORTY_TEAMS }));
    const web = await startTideline(['web', '--database', `file:${file}`, '--config', config]);
    const timings = await Promise.race([
      timeRequests(web.url, requestsFor, plan.rounds),
      pollForever(),
    ]).finally(() => web.stop());
    return { timings, polls };
  } finally {
    await poller.kill();
  }
}
