import type { PolledCluster } from '@tideline/api';
import { type Config, localUrl } from '@tideline/config';
import type { ClusterSettings, ClusterSource } from '@tideline/core';
import { configuredSources, pushedSource, withReaders } from '@tideline/readers';
import type { Store } from '@tideline/store';
import { type Alerting, startAlerting } from '../alerting';
import type { AlertingOptions, StandIns } from '../alerting/context';
import type { Logger } from '../log';
import { ReportLoop } from '../report/report-loop';
import { ClusterWatch } from './cluster-watch';

export function alertingOptionsOf({
  alerting,
  teams,
  intervalMs,
  forecast,
  publicUrl,
}: Config): AlertingOptions {
  return { alerting, teams, pollIntervalMs: intervalMs, remedyBuysMs: forecast.remedyBuysMs, publicUrl };
}

export function startAlertingFor(
  store: Store,
  log: Logger,
  config: () => Config,
  standIns: StandIns = {},
): Alerting {
  return startAlerting({ ...standIns, store, log, current: () => alertingOptionsOf(config()) });
}

/** For an agent beside its dashboard: links in messages lead there unless another address is given. */
export function withLocalLinks(config: Config): Config {
  return { ...config, publicUrl: config.publicUrl ?? localUrl(config.listen) };
}

/** A poll loop for each cluster of the config, the delivery of their alerts, and the weekly reports. */
export class Agent {
  private readonly watches = new Map<string, ClusterWatch>();
  private readonly alerting: Alerting;
  private readonly reports: ReportLoop;

  constructor(
    public config: Config,
    private readonly store: Store,
    private readonly log: Logger,
    private readonly openSource: (cluster: ClusterSettings) => ClusterSource,
    standIns: StandIns = {},
  ) {
    this.alerting = startAlertingFor(store, log, () => this.config, standIns);
    this.reports = new ReportLoop(store, log, () => this.config);
    this.watchClusters();
    this.reports.followConfig();
  }

  /** The latest poll of each cluster that this agent holds, without partitions. */
  latestPolls(): PolledCluster[] {
    return [...this.watches.values()].flatMap(({ latest }) => latest ?? []);
  }

  async reconfigure(config: Config): Promise<void> {
    this.config = config;
    this.watchClusters();
    this.reports.followConfig();
    await this.stopWatches((name) => !config.clusters.some((cluster) => cluster.name === name));
  }

  async stop(): Promise<void> {
    await Promise.all([this.stopWatches(() => true), this.reports.stop()]);
    await this.alerting.stop();
  }

  private watchClusters(): void {
    const { store, alerting, log } = this;
    const openSource = (cluster: ClusterSettings): ClusterSource =>
      withReaders(this.openSource(cluster), [
        ...configuredSources(cluster),
        pushedSource(() => store.pushed.list({ cluster: cluster.name })),
      ]);
    const context = { store, alerting, log, openSource, config: () => this.config };
    for (const cluster of this.config.clusters) {
      const watch = this.watches.get(cluster.name);
      if (watch) watch.reconfigure(cluster);
      else this.watches.set(cluster.name, new ClusterWatch(cluster, context));
    }
  }

  private async stopWatches(isUnwanted: (name: string) => boolean): Promise<void> {
    const unwanted = [...this.watches].filter(([name]) => isUnwanted(name));
    for (const [name] of unwanted) this.watches.delete(name);
    await Promise.all(unwanted.map(([, watch]) => watch.stop()));
  }
}
