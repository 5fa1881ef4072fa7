import { join } from 'node:path';
import { DAY, DEFAULT_HISTORY_SETTINGS, HOUR } from '@tideline/core';
import { type Lease, openStore, type Store } from '@tideline/store';
import { startPostgres } from '@tideline/store/testing';
import { DEFAULT_INTERVAL_MS as INTERVAL_MS, PARTITIONS_PER_TOPIC } from '../agent/agent-process';
import { busyPolls } from './busy-cluster';
import { PrometheusBlocks } from './prometheus-blocks';
import { historyBytes, type ProjectedBytes } from './table-sizes';

export interface HistorySize {
  partitions: number;
  values: number;
  prometheusBytes: number;
  /** `total` counts chunks, roll-ups, series and polls. */
  databases: Record<'SQLite' | 'PostgreSQL', { total: number; projected: ProjectedBytes }>;
}

async function hold(store: Store): Promise<{ store: Store; lease: Lease }> {
  const lease = await store.leases.acquire('default', DAY);
  if (!lease) throw new Error('A new database has no lease to lose.');
  return { store, lease };
}

async function fill(
  stores: readonly Store[],
  prometheus: PrometheusBlocks,
  topics: number,
  hours: number,
): Promise<void> {
  const held = await Promise.all(stores.map(hold));
  for await (const assessment of busyPolls(topics, hours)) {
    prometheus.add(assessment);
    const now = assessment.sampledAt + INTERVAL_MS;
    for (const { store, lease } of held) {
      await store.savePoll(lease, { assessment, memory: [], intervalMs: INTERVAL_MS, elapsedMs: 0 });
      await store.maintain(lease, { now, history: DEFAULT_HISTORY_SETTINGS, budgetMs: HOUR });
    }
  }
}

/** Saves and seals as the agent does, and gives the same values to Prometheus. `hours` lie within one day. */
export async function measureHistorySize(
  folder: string,
  topics: number,
  hours: number,
): Promise<HistorySize> {
  const server = await startPostgres();
  const stores: Store[] = [];
  async function open(url: string): Promise<Store> {
    const store = await openStore(url);
    stores.push(store);
    return store;
  }
  try {
    const sqlite = await open(`file:${join(folder, 'tideline.db')}`);
    const postgres = await open(await server.createDatabase());
    const prometheus = new PrometheusBlocks(folder);
    await fill(stores, prometheus, topics, hours);
    return {
      partitions: topics * PARTITIONS_PER_TOPIC,
      values: prometheus.values,
      databases: {
        SQLite: await historyBytes(sqlite, hours),
        PostgreSQL: await historyBytes(postgres, hours),
      },
      prometheusBytes: prometheus.bytes(),
    };
  } finally {
    await Promise.allSettled(stores.map((store) => store.close()));
    await server.stop();
  }
}
