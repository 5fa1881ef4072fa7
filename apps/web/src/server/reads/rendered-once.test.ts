import { DAY, HOUR, SECOND } from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import type { Lease, Store } from '@tideline/store';
import { afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { answerMetrics } from '../metrics';
import { sharedStore } from '../store';
import { call, requestTo, send, temporaryConfig } from '../testing/in-process';
import { POLL_INTERVAL_MS, polls } from '../testing/story';

const config = temporaryConfig();
const source = new SimulatedCluster({ startAt: Date.UTC(2026, 0, 5) });
source.addTopic({ name: 'orders', writeRate: 5, retentionMs: 12 * HOUR, segmentMs: HOUR });
source.addGroup({ id: 'billing', topics: ['orders'] });
const records = polls(config, source, Number.POSITIVE_INFINITY);
let store: Store;
let lease: Lease;

async function poll(): Promise<void> {
  const { value: record } = await records.next();
  vi.setSystemTime(record.assessment.sampledAt);
  await store.savePoll(lease, record);
}

async function metrics(query = ''): Promise<string> {
  return (await answerMetrics(requestTo(`/metrics${query}`))).text();
}

beforeAll(async () => {
  store = await sharedStore();
  lease = (await store.leases.acquire('default', DAY))!;
  await poll();
});
beforeEach(poll);
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe('the report and the metrics', () => {
  it('read a poll once each, however many ask, and show the next poll at once', async () => {
    const read = vi.spyOn(store.current, 'report');
    const ask = () => Promise.all([call('getReport'), metrics()]);
    const [first, second] = await Promise.all([ask(), ask()]);
    expect([second, await ask()]).toEqual([first, first]);
    expect(read).toHaveBeenCalledTimes(2);

    await poll();
    const [report, text] = await ask();
    expect(report.sampledAt).toBe(new Date().toISOString());
    expect(text).toContain(`last_poll_timestamp_seconds{cluster="default"} ${Date.now() / SECOND}\n`);
  });

  it('give partitions only to a scrape that asks for them', async () => {
    expect(await metrics('?partitions=true')).toContain('partition="0"');
    expect(await metrics()).not.toContain('partition="0"');
  });

  it('turn unknown the moment that the poll is stale, and never promise time that is gone', async () => {
    const { durationMs, sampledAt } = (await store.current.clusters())[0]!;
    const lastFreshAt = sampledAt + 3 * POLL_INTERVAL_MS + durationMs + 10 * SECOND;
    vi.setSystemTime(lastFreshAt);
    const fresh = (await call('getReport')).subscriptions[0]!;
    expect(fresh.status).toBe('ok');
    expect(await metrics()).toContain('tideline_cluster_up{cluster="default"} 1\n');

    for (const laterMs of [1, 3 * SECOND, 7 * SECOND, HOUR]) {
      vi.setSystemTime(lastFreshAt + laterMs);
      const stale = (await call('getReport')).subscriptions[0]!;
      const trueSeconds = fresh.headroomSeconds! - (Date.now() - sampledAt) / SECOND;
      expect(stale.status).toBe('unknown');
      expect(stale.headroomSeconds).toBeLessThanOrEqual(trueSeconds);
      expect(stale.headroomSeconds).toBeGreaterThan(trueSeconds - 5);
      expect(await metrics()).toContain('tideline_cluster_up{cluster="default"} 0\n');
    }
  });

  it('show what changes between polls', async () => {
    expect(await metrics()).not.toContain('channel="ops"');
    await store.alerts.outbox.publishChannels([{ name: 'ops', type: 'webhook', pager: false }]);
    expect(await metrics()).toContain('tideline_channel_up{channel="ops"} 1\n');
  });

  it('may be kept by no cache on the way', async () => {
    for (const response of [await send('getReport'), await answerMetrics(requestTo('/metrics'))]) {
      expect(response.headers.get('cache-control')).toContain('no-store');
    }
  });

  it('are refused while the database fails, and not answered from memory', async () => {
    await call('getReport');
    vi.spyOn(console, 'error').mockImplementation(() => {});
    vi.spyOn(store.current, 'clusters').mockRejectedValueOnce(new Error('down'));
    expect((await send('getReport')).ok).toBe(false);
  });

  it('drop a cluster that is forgotten', async () => {
    expect((await call('getReport')).clusters).toHaveLength(1);
    await store.leases.release(lease);
    await store.forgetCluster('default');
    expect(await call('getReport')).toMatchObject({ clusters: [], subscriptions: [] });
  });
});
