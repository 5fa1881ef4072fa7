import type { Config } from '@tideline/config';
import {
  type AlertDecisions,
  type ClusterSource,
  DAY,
  defaultClusterSettings,
  MINUTE,
  type TrackedAlert,
} from '@tideline/core';
import { DEMO_HOLDS, type DemoCluster, simulatedDemo } from '@tideline/lab/simulated-demo';
import type { Store } from '@tideline/store';
import { startAlerting } from '../alerting';
import type { Logger } from '../log';
import { alertingOptionsOf } from '../poll/agent';
import { ClusterPoller, type PollRequest } from '../poll/cluster-poller';
import { DEMO_PRICE, type Scenario } from './scenario';

export interface SimulatedOptions {
  days: number;
  scale?: boolean;
}

function settingsOf({ name }: DemoCluster): Config['clusters'][number] {
  return {
    ...defaultClusterSettings(name, [`${name}.example:9092`]),
    pricePerGiBMonth: DEMO_PRICE,
    holds: name === 'production' ? DEMO_HOLDS : null,
  };
}

function* pastPolls(cluster: DemoCluster, config: Config): Generator<PollRequest> {
  const settings = settingsOf(cluster);
  for (const { at, intervalMs } of cluster.seedPolls) {
    cluster.source.advanceTo(at);
    yield { source: cluster.source, cluster: settings, config: { ...config, intervalMs }, now: () => at };
  }
}

/** A loss stays open until someone acknowledges it, as a team would have done by now. */
function acknowledgeOldLosses(open: readonly TrackedAlert[], at: number): AlertDecisions {
  const acknowledgements = open
    .filter(({ kind, worsenedAt }) => kind === 'data-lost' && worsenedAt < Date.now() - 2 * DAY)
    .map(({ id, revision }) => ({ alertId: id, revision, author: 'demo', note: '', at }));
  return { silences: [], acknowledgements };
}

/** The past goes through the same path as a live poll, but its alerts are sent to nobody. */
async function seed(
  clusters: readonly DemoCluster[],
  store: Store,
  config: Config,
  log: Logger,
): Promise<void> {
  const muted = { ...config, alerting: { ...config.alerting, channels: [], routes: [], heartbeat: null } };
  const alerting = startAlerting({
    store,
    log,
    current: () => alertingOptionsOf(muted),
    decide: acknowledgeOldLosses,
  });
  for (const cluster of clusters) {
    const lease = await store.leases.acquire(cluster.name, MINUTE);
    if (!lease) throw new Error(`another agent holds the demo's cluster ${cluster.name}`);
    const poller = await ClusterPoller.load(lease, store, alerting);
    await poller.importPast(pastPolls(cluster, muted));
    await poller.saveMemory();
    poller.release();
  }
  await alerting.stop();
}

function inRealTime({ source }: DemoCluster): ClusterSource {
  return {
    simulated: true,
    // It comes first in a poll.
    readOutside() {
      source.advanceTo(Math.max(source.now, Date.now()));
      return source.readOutside();
    },
    read: (request) => source.read(request),
    findOffsets: (queries) => source.findOffsets(queries),
    rereadCommits: (groups) => source.rereadCommits(groups),
    changeLimits: (request) => source.changeLimits(request),
    close: () => source.close(),
  };
}

export function simulatedScenario({ days, scale = false }: SimulatedOptions): Scenario {
  const { clusters, ...settings } = simulatedDemo({ now: Date.now(), days, scale });
  return {
    settings: { ...settings, clusters: clusters.map(settingsOf) },
    openSource({ name }) {
      const cluster = clusters.find((one) => one.name === name);
      if (!cluster) throw new Error(`the demo has no cluster ${name}`);
      return inRealTime(cluster);
    },
    seed: (store, config, log) => seed(clusters, store, config, log),
    guide: [
      `Its clusters are simulated, with ${days} days of history: no Kafka is running.`,
      'A hold saved invoice-mailer on invoices some hours ago: see that topic, and Alerts.',
    ],
  };
}
