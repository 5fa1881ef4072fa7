import { setTimeout as sleep } from 'node:timers/promises';
import { stopIdleTimerLoop } from '@tideline/kafka/wire';
import { type Cluster, Kafka, type KafkaConfig, logLevel } from 'kafkajs';
import type { LabBroker } from '../broker/lab-broker';
import type { Connection } from './connection';

const RETRY_FOR_MS = 60_000;

type SeededCluster = Cluster & { brokerPool: { seedBroker: Connection } };

function kafkaClient(brokers: KafkaConfig['brokers'], overrides: Partial<KafkaConfig> = {}): Kafka {
  stopIdleTimerLoop();
  return new Kafka({
    clientId: 'tideline-lab',
    brokers,
    logLevel: logLevel.NOTHING,
    connectionTimeout: 10_000,
    retry: { initialRetryTime: 50, maxRetryTime: 1000, retries: 40 },
    ...overrides,
  });
}

/**
 * Sends single requests to chosen brokers. KafkaJS's admin client and producer refresh the metadata of every
 * topic that they have ever seen, and fail for good once one of those is deleted or has no leader.
 */
export class Wire {
  readonly #nodes: readonly LabBroker[];
  readonly #clusters = new Map<number, Promise<SeededCluster>>();
  readonly #leaders = new Map<string, Map<number, number>>();
  #turn = 0;
  #closed = false;

  constructor(nodes: readonly LabBroker[]) {
    this.#nodes = nodes;
  }

  get liveNodes(): LabBroker[] {
    return this.#nodes.filter((node) => node.live);
  }

  client(clientId = 'tideline-lab'): Kafka {
    return kafkaClient(() => this.liveNodes.map((node) => node.address()), { clientId });
  }

  async node(id: number): Promise<Connection> {
    const node = this.liveNodes.find((candidate) => candidate.id === id);
    if (!node || this.#closed) throw Object.assign(new Error(`Broker ${id} is down`), { retriable: true });
    const opening = this.#clusters.get(id) ?? openCluster(node.address());
    this.#clusters.set(id, opening);
    try {
      const { seedBroker } = (await opening).brokerPool;
      if (!seedBroker.isConnected()) await seedBroker.connect();
      return seedBroker;
    } catch (error) {
      this.#clusters.delete(id);
      throw Object.assign(error as Error, { retriable: true });
    }
  }

  /** Takes the brokers in turn, so that a retry also finds ZooKeeper's controller. */
  any(): Promise<Connection> {
    const live = this.liveNodes;
    return this.node(live[this.#turn++ % live.length]?.id ?? 1);
  }

  async coordinatorId(groupId: string): Promise<number> {
    const broker = await this.any();
    const { coordinator } = await broker.findGroupCoordinator({ groupId, coordinatorType: 0 });
    return coordinator.nodeId;
  }

  async coordinator(groupId: string): Promise<Connection> {
    return this.node(await this.coordinatorId(groupId));
  }

  /** The leader of each partition, as last seen. */
  async leaders(topic: string): Promise<Map<number, number>> {
    const known = this.#leaders.get(topic);
    if (known) return known;
    const { topicMetadata } = await (await this.any()).metadata([topic]);
    const partitions = topicMetadata[0]?.partitionMetadata ?? [];
    const leaders = new Map(partitions.map(({ partitionId, leader }) => [partitionId, leader]));
    this.#leaders.set(topic, leaders);
    return leaders;
  }

  async leader(topic: string, partition: number): Promise<Connection> {
    const id = (await this.leaders(topic)).get(partition);
    if (id === undefined) throw new Error(`Topic ${topic} has no partition ${partition}`);
    return this.node(id);
  }

  forget(topic: string): void {
    this.#leaders.delete(topic);
  }

  /** Repeats a request while Kafka says that it may yet succeed, with fresh leaders for `topic`. */
  async retry<T>(request: () => Promise<T>, topic?: string): Promise<T> {
    const giveUpAt = Date.now() + RETRY_FOR_MS;
    for (;;) {
      try {
        return await request();
      } catch (error) {
        if (this.#closed || !isRetriable(error) || Date.now() > giveUpAt) throw error;
        if (topic !== undefined) this.forget(topic);
        await sleep(100);
      }
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(
      [...this.#clusters.values()].map(async (cluster) => (await cluster).disconnect()),
    );
  }
}

async function openCluster(address: string): Promise<SeededCluster> {
  const kafka = kafkaClient([address], { retry: { retries: 0 } });
  const key = Object.getOwnPropertySymbols(kafka).find(({ description }) =>
    description?.endsWith(':createCluster'),
  );
  const create = Reflect.get(kafka, key ?? '') as (options: object) => SeededCluster;
  const cluster = create({ allowAutoTopicCreation: false, metadataMaxAge: RETRY_FOR_MS });
  await cluster.connect();
  return cluster;
}

function isRetriable(error: unknown): boolean {
  const { retriable, errors } = error as { retriable?: boolean; errors?: unknown[] };
  return errors ? errors.every(isRetriable) : retriable === true;
}
