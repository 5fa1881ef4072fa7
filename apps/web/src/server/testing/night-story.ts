import type { Config } from '@tideline/config';
import { type Channel, DAY, HOUR, MINUTE } from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { openStore, type Store } from '@tideline/store';
import { polls } from './story';

const INTERVAL_MS = 5 * MINUTE;
const LASTS_MS = 345 * MINUTE;
const BUSY = { writeRate: 5, segmentMs: 30 * MINUTE };
const NOWHERE = { url: 'http://127.0.0.1/never-sent', proxy: null };

const CHANNELS: Channel[] = [
  { name: 'pager', type: 'pagerduty', pager: true, routingKey: 'none', ...NOWHERE },
  { name: 'chat', type: 'slack', pager: false, ...NOWHERE },
];

function troubled(startAt: number): SimulatedCluster {
  const cluster = new SimulatedCluster({ startAt, segments: 'disk' });
  cluster.addTopic({ name: 'orders', retentionMs: 6 * HOUR, ...BUSY });
  cluster.addTopic({ name: 'invoices', retentionMs: 7 * HOUR, ...BUSY });
  cluster.addGroup({ id: 'crashed', topics: ['orders'], readRate: 0 });
  cluster.addGroup({ id: 'forgotten', topics: ['invoices'], readRate: 0 });

  const payments = cluster.addTopic({ name: 'payments', retentionMs: 3 * HOUR, ...BUSY });
  cluster.addGroup({ id: 'hung', topics: ['payments'], readRate: 0, members: 1 });
  cluster.schedule(startAt + 192 * MINUTE, () => payments.set({ retentionMs: 7 * DAY }));

  cluster.addTopic({ name: 'events', partitions: 2, retentionMs: 350 * MINUTE, ...BUSY });
  cluster.addGroup({ id: 'narrow', topics: ['events'], takes: 1, commits: 'after-reading' });
  cluster.addGroup({ id: 'cache', topics: ['events'], commits: 'never' });

  cluster.addTopic({ name: 'clicks', tiered: true, retentionBytes: 40_000_000, ...BUSY });
  cluster.addGroup({ id: 'counter', topics: ['clicks'] });
  return cluster;
}

function calm(startAt: number): SimulatedCluster {
  const cluster = new SimulatedCluster({ startAt });
  for (const name of ['prices', 'stock']) cluster.addTopic({ name, ...BUSY });
  cluster.addTopic({ name: 'archive', tiered: true, retentionBytes: 10 ** 12, ...BUSY });
  cluster.addGroup({ id: 'shop', topics: ['prices', 'stock', 'archive'] });
  cluster.addGroup({ id: 'ticker', topics: ['prices'], commits: 'never' });
  return cluster;
}

/** Every message arrives, except that the pager refuses the page for `narrow` and the chat is down for it. */
async function deliver({ alerts }: Store): Promise<void> {
  const [narrow] = (await alerts.list({ group: 'narrow', state: 'firing', limit: 1 })).items;
  const failing = (narrow && (await alerts.get(narrow.id))?.deliveries) ?? [];
  for (const { id, channel, createdAt } of (await alerts.deliveries({ limit: 1000 })).items) {
    const fails = failing.some((one) => one.id === id && one.createdAt === narrow?.worsenedAt);
    const failure =
      channel === 'pager'
        ? ({ state: 'failed', attempts: 1, error: 'HTTP 400: Invalid routing key' } as const)
        : ({ state: 'pending', attempts: 4, error: 'HTTP 503' } as const);
    const outcome = fails ? failure : ({ state: 'delivered', attempts: 1, error: null } as const);
    await alerts.outbox.record({ id, at: createdAt + 1000, nextAttemptAt: null, ...outcome });
  }
}

/** A night on two clusters: `default` has a reader for each rule of paging, and `calm` has only things unchecked. */
export async function recordNight(config: Config, now: number): Promise<void> {
  const store = await openStore(config.databaseUrl);
  const routed = { ...config, alerting: { ...config.alerting, channels: CHANNELS } };
  for (const [name, stage] of Object.entries({ default: troubled, calm })) {
    const lease = await store.leases.acquire(name, MINUTE);
    if (!lease) throw new Error('the database is in use');
    await store.importHistory(
      lease,
      polls(routed, stage(now - LASTS_MS), now, { name, intervalMs: INTERVAL_MS }),
    );
    await store.leases.release(lease);
  }
  await store.alerts.outbox.publishChannels(CHANNELS);
  await deliver(store);
  await store.close();
}
