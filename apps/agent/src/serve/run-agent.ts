import { assertAccessIsSafe, type Config, localUrl, selectClusters } from '@tideline/config';
import { SECOND } from '@tideline/core';
import { loadConnection, openClusterSource } from '@tideline/kafka';
import { openStore } from '@tideline/store';
import { exitWithin, stopRequested } from '../cli/signals';
import { createLogger } from '../log';
import { Agent, withLocalLinks } from '../poll/agent';
import { closeServer, listen } from './http-server';
import { watchConfig } from './live-config';
import { monitoringRoutes } from './monitoring-routes';
import { reportReady } from './supervised-process';

const STOP_LIMIT_MS = 15 * SECOND;

/** A cluster that is down is retried, but credentials that cannot be read are a fault of the config. */
async function checked(config: Config, besideWeb: boolean): Promise<Config> {
  assertAccessIsSafe(config);
  for (const cluster of selectClusters(config.clusters)) await loadConnection(cluster);
  return besideWeb ? withLocalLinks(config) : config;
}

export async function runAgent(load: () => Config, besideWeb: boolean): Promise<void> {
  const stopped = stopRequested();
  const config = await checked(load(), besideWeb);
  const log = createLogger(config.log, 'agent');
  // The store tells of damaged rows this way.
  console.warn = (message: string) => log.warn(message);
  const store = await openStore(config.databaseUrl);
  try {
    let started: Agent | null = null;
    const routes = monitoringRoutes(() => started, store);
    const server = besideWeb ? null : await listen(config.listen, routes);
    if (server) log.info(`serving /healthz, /readyz and /metrics at ${localUrl(config.listen)}`);
    const agent = new Agent(config, store, log, openClusterSource);
    started = agent;
    const accept = async (next: Config): Promise<void> => agent.reconfigure(await checked(next, besideWeb));
    const stopWatching = watchConfig({ initial: config, load, accept, log });
    reportReady();

    await stopped;
    exitWithin(STOP_LIMIT_MS);
    stopWatching();
    await Promise.all([agent.stop(), server && closeServer(server)]);
  } finally {
    await store.close();
  }
  log.info('stopped');
}
