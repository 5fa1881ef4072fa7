import type { Config } from '@tideline/config';
import { DAY, HOUR, MINUTE } from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { openStore } from '@tideline/store';
import { polls } from '../../apps/web/src/server/testing/story';

const INTERVAL_MS = 10 * MINUTE;
const LASTS_MS = 8 * HOUR;
const BUSY = { writeRate: 5, segmentMs: 10 * MINUTE };

function between(from: number, to = Infinity): (at: number) => number {
  return (at) => (at >= from && at < to ? 0 : 1000);
}

function busy(now: number): SimulatedCluster {
  const cluster = new SimulatedCluster({ startAt: now - LASTS_MS, segments: 'disk' });
  cluster.addTopic({ name: 'legacy', retentionMs: 2 * HOUR, ...BUSY });
  for (let index = 0; index < 22; index++)
    cluster.addGroup({ id: `abandoned-${index}`, topics: ['legacy'], readRate: between(now - 3 * HOUR) });
  cluster.addGroup({
    id: 'rescued',
    topics: ['legacy'],
    readRate: between(now - 7 * HOUR, now - 305 * MINUTE),
  });

  cluster.addTopic({ name: 'orders', partitions: 5, retentionMs: 7 * HOUR, ...BUSY });
  cluster.addGroup({ id: 'billing', topics: ['orders'], members: 1, readRate: between(now - 400 * MINUTE) });
  cluster.addGroup({ id: 'shop', topics: ['orders'] });

  cluster.addTopic({ name: 'app-repartition', retentionMs: 'unlimited', ...BUSY });
  cluster.addGroup({ id: 'app', topics: ['app-repartition'] });

  cluster.addTopic({ name: 'audit', retentionMs: 7 * DAY, ...BUSY });
  cluster.addGroup({ id: 'archiver', topics: ['audit'], members: 1, readRate: between(now - HOUR) });
  return cluster;
}

function unwatched(now: number): SimulatedCluster {
  const cluster = new SimulatedCluster({ startAt: now - LASTS_MS, segments: 'disk' });
  cluster.addTopic({ name: 'clicks', retentionMs: 10 * HOUR, ...BUSY });
  cluster.addGroup({ id: 'slow', topics: ['clicks'], readRate: 1 });
  return cluster;
}

/** `default` has many readers that are past saving and one that is not. The agent of `unwatched` stopped an hour ago. */
export async function recordShift(config: Config, now: number): Promise<void> {
  const store = await openStore(config.databaseUrl);
  const clusters = [
    { name: 'default', source: busy(now), until: now },
    { name: 'unwatched', source: unwatched(now), until: now - HOUR },
  ];
  for (const { name, source, until } of clusters) {
    const lease = await store.leases.acquire(name, MINUTE);
    if (!lease) throw new Error('the database is in use');
    await store.importHistory(lease, polls(config, source, until, { name, intervalMs: INTERVAL_MS }));
    await store.leases.release(lease);
  }
  await store.close();
}
