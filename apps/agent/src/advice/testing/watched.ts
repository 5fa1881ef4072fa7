import { join } from 'node:path';
import { loadConfig } from '@tideline/config';
import type { HoldSettings } from '@tideline/core';
import { DAY, defaultClusterSettings, HOUR } from '@tideline/core';
import { SimulatedCluster, type SimulatedClusterOptions } from '@tideline/lab/simulated';
import type { Store } from '@tideline/store';
import { openStore } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { runCommand } from '../../alerting/testing/run-command';
import { startAlertingFor } from '../../poll/agent';
import type { PollOutcome, PollRequest } from '../../poll/cluster-poller';
import { ClusterPoller } from '../../poll/cluster-poller';

/** A Tuesday at noon, UTC. */
export const NOW = Date.UTC(2026, 2, 24, 12);

export interface Watched {
  store: Store;
  cluster: SimulatedCluster;
  /** One more, at once. */
  poll(): Promise<PollOutcome>;
  restart(): Promise<void>;
  /** Runs `tideline` on the database. A failure is thrown. */
  ask(...words: string[]): Promise<{ text: string; code: unknown }>;
}

/** A database with the history of a simulated cluster up to `NOW`, where the clock then stands. */
export async function watched(
  spanMs: number,
  stage: (cluster: SimulatedCluster) => void,
  {
    holds = null,
    intervalMs = HOUR,
    ...options
  }: Partial<SimulatedClusterOptions> & { holds?: HoldSettings | null; intervalMs?: number } = {},
): Promise<Watched> {
  const directory = temporaryFolder();
  const database = `file:${join(directory, 'test.db')}`;
  const cluster = new SimulatedCluster({
    startAt: NOW - spanMs - DAY,
    commitRetentionMs: 30 * DAY,
    ...options,
  });
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => cluster.now);
  stage(cluster);
  const config = { ...loadConfig({}, { directory, env: {} }), intervalMs };
  const store = await openStore(database);
  const alerting = startAlertingFor(store, pino({ level: 'silent' }), () => config);
  onTestFinished(async () => {
    await alerting.stop();
    await store.close();
    clock.mockRestore();
  });
  const lease = await store.leases.acquire('default', DAY);
  if (!lease) throw new Error('the lease is held');

  const settings = { ...defaultClusterSettings('default', ['simulated:9092']), holds };
  const request = { source: cluster, cluster: settings, config, now: () => cluster.now };
  function* past(): Generator<PollRequest> {
    for (let at = NOW - spanMs; at <= NOW; at += intervalMs) {
      cluster.advanceTo(at);
      yield request;
    }
  }
  let poller = await ClusterPoller.load(lease, store, alerting);
  await poller.importPast(past());
  await store.maintain(lease, { now: NOW, history: config.history, budgetMs: DAY });
  return {
    store,
    cluster,
    poll() {
      cluster.advanceTo(cluster.now + 1);
      return poller.poll(request);
    },
    async restart() {
      poller = await ClusterPoller.load(lease, store, alerting);
    },
    async ask(...words) {
      const text = await runCommand(...words, '--database', database);
      const code = process.exitCode;
      process.exitCode = undefined;
      return { text, code };
    },
  };
}
