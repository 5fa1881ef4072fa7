import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, loadConfig } from '@tideline/config';
import { type Alert, defaultClusterSettings, HOUR } from '@tideline/core';
import { waitFor } from '@tideline/lab';
import { SimulatedCluster, type SimulatedClusterOptions } from '@tideline/lab/simulated';
import { type Receiver, type Responder, startReceiver } from '@tideline/notify/testing';
import { openStore, type Store } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { startAlertingFor } from '../../poll/agent';
import { ClusterPoller } from '../../poll/cluster-poller';

export async function receiving(respond?: Responder): Promise<Receiver> {
  const receiver = await startReceiver(respond);
  onTestFinished(receiver.close);
  return receiver;
}

/** An agent on a simulated cluster and a real database, which polls only when a test says so. */
export class Rig {
  config: Config;
  readonly logged: string[] = [];
  private running: { poller: ClusterPoller; stop(): Promise<void> } | null = null;

  private constructor(
    readonly store: Store,
    readonly cluster: SimulatedCluster,
    private readonly directory: string,
    file: object,
  ) {
    this.config = this.readConfig(file);
  }

  /** With `database`, it starts on a copy of that SQLite file. */
  static async start(
    file: object,
    cluster: Partial<SimulatedClusterOptions> = {},
    database?: string,
  ): Promise<Rig> {
    const directory = temporaryFolder();
    if (database) copyFileSync(database, join(directory, 'test.db'));
    const store = await openStore(`file:${join(directory, 'test.db')}`);
    const rig = new Rig(store, new SimulatedCluster({ startAt: Date.now(), ...cluster }), directory, file);
    onTestFinished(async () => {
      await rig.running?.stop();
      await store.close();
    });
    await rig.restart();
    return rig;
  }

  readConfig(file: object): Config {
    writeFileSync(join(this.directory, 'tideline.yaml'), JSON.stringify(file));
    return loadConfig({ config: 'tideline.yaml' }, { directory: this.directory, env: {} });
  }

  async restart(): Promise<void> {
    await this.running?.stop();
    const log = pino({}, { write: (line) => this.logged.push(line) });
    const alerting = startAlertingFor(this.store, log, () => this.config);
    const lease = await this.store.leases.acquire('default', HOUR);
    if (!lease) throw new Error('the lease is held');
    const poller = await ClusterPoller.load(lease, this.store, alerting);
    this.running = { poller, stop: alerting.stop };
  }

  async poll(afterMs = 1): Promise<void> {
    const { cluster: source, config } = this;
    source.advanceTo(source.now + afterMs);
    const cluster = defaultClusterSettings('default', ['simulated:9092']);
    await this.running?.poller.poll({ source, cluster, config, now: () => source.now });
  }

  /** A group with a member that reads nothing, and with one hour left of ten. */
  async stall(name: string): Promise<{ recover(): Promise<void> }> {
    const topic = this.cluster.addTopic({ name, retentionMs: 100 * HOUR });
    topic.write(100, 9 * HOUR);
    this.cluster.addGroup({ id: name, topics: [name], readRate: 0, members: 1 });
    await this.poll();
    topic.set({ retentionMs: 10 * HOUR });
    await this.poll(this.config.forecast.settleMs);
    return {
      recover: () => {
        topic.set({ retentionMs: 100 * HOUR });
        return this.poll();
      },
    };
  }

  /** Waits until the outbox is empty, so that all that will be sent has been. */
  async drained(): Promise<void> {
    await waitFor(
      'an empty outbox',
      async () => (await this.store.alerts.outbox.pending(['default'])).length === 0,
    );
  }

  async alerts(): Promise<Alert[]> {
    return (await this.store.alerts.list({ limit: 1000 })).items;
  }
}
