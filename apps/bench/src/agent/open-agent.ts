import { ClusterPoller, createLogger, limitMemory, startAlertingFor } from '@tideline/agent';
import { type Config, loadConfig } from '@tideline/config';
import { DAY, MINUTE } from '@tideline/core';
import { openStore } from '@tideline/store';

export interface BenchAgent {
  config: Config;
  hold(cluster: string): Promise<ClusterPoller>;
  /** Seals and prunes, as the agent would after a poll. False if work is left. */
  maintain(poller: ClusterPoller, now: number, budgetMs: number): Promise<boolean>;
}

/** Sets this process up as the agent's is, with default settings but for a generous time-out. */
export async function openAgent(databaseUrl: string, configFile?: string): Promise<BenchAgent> {
  limitMemory();
  const flags = { database: databaseUrl, 'log-level': 'error', ...(configFile && { config: configFile }) };
  const config = { ...loadConfig(flags, { directory: process.cwd(), env: {} }), timeoutMs: 2 * MINUTE };
  const store = await openStore(config.databaseUrl);
  const alerting = startAlertingFor(store, createLogger(config.log, 'bench'), () => config);
  return {
    config,
    async hold(cluster: string): Promise<ClusterPoller> {
      const lease = await store.leases.acquire(cluster, DAY);
      if (!lease) throw new Error(`Cluster ${cluster} is held by another agent.`);
      return ClusterPoller.load(lease, store, alerting);
    },
    async maintain({ lease }: ClusterPoller, now: number, budgetMs: number): Promise<boolean> {
      const { done, warnings } = await store.maintain(lease, { now, history: config.history, budgetMs });
      if (warnings.length > 0) throw new Error(warnings.join('\n'));
      return done;
    },
  };
}
