import { join } from 'node:path';
import { type Config, loadConfig } from '@tideline/config';
import { type Alert, HOUR } from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { openStore, type Store } from '@tideline/store';
import { startTideline } from '@tideline/tooling';
import { pino } from 'pino';
import { startAlertingFor } from '../../apps/agent/src/poll/agent';
import { ClusterPoller } from '../../apps/agent/src/poll/cluster-poller';
import { running, strictTest } from './fixtures';

const CONFIG = {
  interval: '5m',
  forecast: { settle: '1ms' },
  clusters: [{ brokers: ['kafka.example:9092'], holds: { topics: ['held*'], maxDiskUsed: '100%' } }],
};

/** The agent's own code on a simulated cluster. It polls only when told to, so a test can act while a form is open. */
export class Desk {
  readonly cluster = new SimulatedCluster({ startAt: Date.now() });

  constructor(
    readonly url: string,
    readonly store: Store,
    private readonly config: Config,
    private readonly poller: ClusterPoller,
  ) {}

  async poll(): Promise<void> {
    const { cluster: source, config } = this;
    source.advanceTo(Math.max(Date.now(), source.now + 1));
    await this.poller.poll({ source, cluster: config.clusters[0]!, config, now: () => source.now });
  }

  /** A hung group on a topic of its own name, critical with an hour left. */
  async hang(name: string): Promise<{ page: string; lose(): Promise<void> }> {
    const topic = this.cluster.addTopic({ name, retentionMs: 10 * HOUR, writeRate: 0 });
    topic.write(100, 9 * HOUR);
    this.cluster.addGroup({ id: name, topics: [name], readRate: 0, members: 1 });
    await this.poll();
    await this.poll();
    return {
      page: `/subscription?cluster=default&group=${name}&topic=${name}`,
      lose: () => {
        topic.deleteRecords(0, 50);
        return this.poll();
      },
    };
  }

  async alertOf(group: string): Promise<Alert> {
    return (await this.store.alerts.list({ group, limit: 1 })).items[0]!;
  }
}

export const deskTest = strictTest.extend<object, { desk: Desk }>({
  desk: [
    ({ browser: _ }, use) =>
      running(startTideline(['web'], { config: CONFIG }), async ({ url, directory, databaseUrl }) => {
        const config = loadConfig({ config: join(directory, 'tideline.yaml') }, { directory, env: {} });
        const store = await openStore(databaseUrl);
        const alerting = startAlertingFor(store, pino({ level: 'silent' }), () => config);
        const lease = await store.leases.acquire('default', HOUR);
        if (!lease) throw new Error('the lease is held');
        await use(new Desk(url, store, config, await ClusterPoller.load(lease, store, alerting)));
        await alerting.stop();
        await store.close();
      }),
    { scope: 'worker', timeout: 240_000 },
  ],
  baseURL: ({ desk }, use) => use(desk.url),
});
