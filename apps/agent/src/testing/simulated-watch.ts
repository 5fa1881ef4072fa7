import { tmpdir } from 'node:os';
import { loadConfig } from '@tideline/config';
import { type ClusterSource, defaultClusterSettings, HOUR } from '@tideline/core';
import { SimulatedCluster, waitFor } from '@tideline/lab';
import { type Receiver, startReceiver } from '@tideline/notify/testing';
import { openStore, type Store } from '@tideline/store';
import { pino } from 'pino';
import type { TestContext } from 'vitest';
import { Agent } from '../poll/agent';

/** Shorter than any time-out of the database's connections, which an agent must not wait for. */
const WAIT_MS = 45_000;

export interface WatchingAgent {
  store: Store;
  logged: string[];
  stop(): Promise<void>;
}

/** Running agents on one simulated cluster, which all send to one webhook. */
export class SimulatedWatch {
  readonly cluster = new SimulatedCluster({ startAt: Date.now() });
  private reads = 0;

  private constructor(
    readonly receiver: Receiver,
    private readonly test: Pick<TestContext, 'onTestFinished'>,
  ) {}

  static async start(test: Pick<TestContext, 'onTestFinished'>): Promise<SimulatedWatch> {
    const receiver = await startReceiver();
    test.onTestFinished(() => receiver.close());
    return new SimulatedWatch(receiver, test);
  }

  async startAgent(databaseUrl: string, intervalMs = 150): Promise<WatchingAgent> {
    const loaded = loadConfig({ webhook: this.receiver.url }, { directory: tmpdir(), env: {} });
    const alerting = { ...loaded.alerting, settings: { ...loaded.alerting.settings, groupWaitMs: 0 } };
    const clusters = [defaultClusterSettings('default', ['simulated:9092'])];
    const logged: string[] = [];
    const log = pino({ level: 'info' }, { write: (line) => logged.push(JSON.parse(line).msg) });
    const store = await openStore(databaseUrl);
    const agent = new Agent({ ...loaded, alerting, clusters, intervalMs }, store, log, () => this.source());
    let stopped: Promise<void> | null = null;
    const stop = (): Promise<void> => (stopped ??= agent.stop().then(() => store.close()));
    this.test.onTestFinished(stop);
    return { store, logged, stop };
  }

  /** A stopped group nine hours behind, on a topic of the same name. It is critical on the default retention. */
  addBacklog(name: string, retentionMs = 10 * HOUR): ReturnType<SimulatedCluster['addTopic']> {
    const topic = this.cluster.addTopic({ name, retentionMs });
    topic.write(100, 9 * HOUR);
    this.cluster.addGroup({ id: name, topics: [name], readRate: 0 });
    return topic;
  }

  /** Each accepted request, repeats too, such as `firing billing`. */
  messages(): string[] {
    return this.receiver.accepted().map(({ body }) => {
      const { type, data } = JSON.parse(body) as { type: string; data: { alerts: { group: string }[] } };
      return `${type.replace('alert.', '')} ${data.alerts.map(({ group }) => group).join()}`;
    });
  }

  async until(what: string, check: () => unknown): Promise<void> {
    await waitFor(what, check, WAIT_MS);
  }

  sent(count: number): Promise<void> {
    return this.until(`message ${count}`, () => this.messages().length >= count);
  }

  /** Whether they are saved or not. */
  morePolls(count: number): Promise<void> {
    const wanted = this.reads + count;
    return this.until(`${count} more reads`, () => this.reads >= wanted);
  }

  private source(): ClusterSource {
    const { cluster } = this;
    const startedAt = cluster.now - performance.now();
    return {
      simulated: true,
      read: async (request) => {
        this.reads += 1;
        // The broker's clock stays right when a test steps the agent's.
        cluster.advanceTo(Math.max(cluster.now, Math.round(startedAt + performance.now())));
        return { ...(await cluster.read(request)), sampledAt: Date.now() };
      },
      findOffsets: (queries) => cluster.findOffsets(queries),
      rereadCommits: (groups) => cluster.rereadCommits(groups),
      close: async () => {},
    };
  }
}
