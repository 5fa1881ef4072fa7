import { randomUUID } from 'node:crypto';
import { waitAtMost } from '@tideline/io';
import { Partitioners } from 'kafkajs';
import type { LabBroker } from '../broker/lab-broker';
import type { Properties } from '../broker/options';
import { waitFor } from '../wait-for';
import { type Acl, aclEntry } from './acls';
import { type ConsumerOptions, PacedConsumer } from './paced-consumer';
import { type ProduceOptions, produce, recordAt } from './records';
import { type ProducerOptions, SteadyProducer } from './steady-producer';
import {
  addPartitions,
  alterTopic,
  createTopic,
  deleteTopic,
  everywhere,
  offsetsOf,
  type TopicOptions,
} from './topics';
import { Wire } from './wire';

const GOODBYE_MS = 3000;

type Offset = bigint | number;

export interface OpenTransaction {
  commit(): Promise<void>;
  abort(): Promise<void>;
}

/** Writes to a lab cluster, to put it in the state that a test or the demo needs. */
export class Stage {
  readonly #wire: Wire;
  readonly #segmentBytes = new Map<string, number>();
  readonly #workers: { stop(): Promise<void> }[] = [];

  constructor(nodes: readonly LabBroker[]) {
    this.#wire = new Wire(nodes);
  }

  /** Resolves when every partition's leader takes requests. */
  createTopic(topic: string, options: TopicOptions = {}): Promise<void> {
    this.#segmentBytes.delete(topic);
    this.#noteSegmentBytes(topic, options.config ?? {});
    return createTopic(this.#wire, topic, options);
  }

  /** Changes some settings and keeps the others; null removes one. */
  alterTopic(topic: string, changes: Record<string, Properties[string] | null>): Promise<void> {
    this.#noteSegmentBytes(topic, changes);
    return alterTopic(this.#wire, topic, changes);
  }

  /** Adds `count` partitions to those that the topic has. Resolves when their leaders take requests. */
  addPartitions(topic: string, count: number): Promise<void> {
    return addPartitions(this.#wire, topic, count);
  }

  deleteTopic(topic: string): Promise<void> {
    return deleteTopic(this.#wire, topic);
  }

  produce(topic: string, options: ProduceOptions = {}): Promise<void> {
    return produce(this.#wire, topic, options, this.#segmentBytes.get(topic) ?? Number.POSITIVE_INFINITY);
  }

  offsets(topic: string, partition = 0): Promise<{ start: bigint; end: bigint }> {
    return offsetsOf(this.#wire, topic, partition);
  }

  /** Commits for a group without members: one offset for partition 0, or offsets by partition. */
  async commit(
    group: string,
    topic: string,
    offsets: Offset | Readonly<Record<number, Offset>>,
  ): Promise<void> {
    const partitions = Object.entries(typeof offsets === 'object' ? offsets : [offsets]).map(
      ([partition, offset]) => ({ partition: Number(partition), offset: String(offset) }),
    );
    const request = { groupId: group, groupGenerationId: -1, memberId: '', topics: [{ topic, partitions }] };
    await this.#wire.retry(async () => (await this.#wire.coordinator(group)).offsetCommit(request));
  }

  /** A group's commit, or null where it has none. */
  committed(group: string, topic: string, partition = 0): Promise<bigint | null> {
    return this.#wire.retry(async () => {
      const request = { groupId: group, topics: [{ topic, partitions: [{ partition }] }] };
      const { responses } = await (await this.#wire.coordinator(group)).offsetFetch(request as never);
      const offset = BigInt(responses[0]?.partitions[0]?.offset ?? -1);
      return offset < 0n ? null : offset;
    });
  }

  /** The id of the broker that coordinates a group. */
  coordinatorOf(group: string): Promise<number> {
    return this.#wire.retry(() => this.#wire.coordinatorId(group));
  }

  deleteGroup(group: string): Promise<void> {
    return this.#wire.retry(async () => {
      const { results } = await (await this.#wire.coordinator(group)).deleteGroups([group]);
      if (results[0]?.error) throw results[0].error;
    });
  }

  /** Moves the log start up to `offset`. */
  async deleteRecords(topic: string, offset: Offset, partition = 0): Promise<void> {
    const topics = [{ topic, partitions: [{ partition, offset: String(offset) }] }];
    await this.#wire.retry(
      async () => (await this.#wire.leader(topic, partition)).deleteRecords({ topics }),
      topic,
    );
  }

  /** Writes records in a transaction and leaves it open. Ending it writes a marker, which takes an offset. */
  async beginTransaction(
    topic: string,
    options: Omit<ProduceOptions, 'batchRecords'> & { partition?: number } = {},
  ): Promise<OpenTransaction> {
    const producer = this.#wire.client().producer({
      transactionalId: randomUUID(),
      transactionTimeout: 15 * 60_000,
      maxInFlightRequests: 1,
      createPartitioner: Partitioners.DefaultPartitioner,
    });
    this.#workers.push({ stop: () => producer.disconnect() });
    await producer.connect();
    const transaction = await producer.transaction();
    const { count = 1, partition = 0 } = options;
    const messages = Array.from({ length: count }, (_, index) => ({
      ...recordAt(options, index),
      partition,
    }));
    await transaction.send({ topic, messages });
    return transaction;
  }

  startProducer(options: ProducerOptions): SteadyProducer {
    const producer = new SteadyProducer(options, (records) => this.produce(options.topic, records));
    this.#workers.push(producer);
    return producer;
  }

  async startConsumer(options: ConsumerOptions): Promise<PacedConsumer> {
    const consumer = new PacedConsumer(this.#wire.client(options.clientId), options);
    this.#workers.push(consumer);
    await consumer.start();
    return consumer;
  }

  async addAcls(user: string, acls: readonly Acl[]): Promise<void> {
    const acl = acls.map((entry) => aclEntry(user, entry));
    await this.#wire.retry(async () => (await this.#wire.any()).createAcls({ acl }));
    await this.#waitForAcls(acl, true);
  }

  async removeAcls(user: string, acls: readonly Acl[]): Promise<void> {
    const filters = acls.map((entry) => aclEntry(user, entry));
    await this.#wire.retry(async () => (await this.#wire.any()).deleteAcls({ filters }));
    await this.#waitForAcls(filters, false);
  }

  /** Waits until a broker lists itself and groups have a coordinator. Throws with its log if it exits. */
  async waitForBroker(node: LabBroker): Promise<void> {
    const listsItself = async (): Promise<boolean> => {
      const broker = await this.#wire.node(node.id);
      await broker.findGroupCoordinator({ groupId: 'tideline-lab', coordinatorType: 0 });
      const { brokers } = await broker.metadata(['__consumer_offsets']);
      return brokers.some(({ nodeId }) => nodeId === node.id);
    };
    await waitFor(`broker ${node.id} to start`, () => !node.live || listsItself(), 170_000);
    if (!node.live) throw new Error(`Broker ${node.id} did not start:\n${node.log}`);
  }

  async close(): Promise<void> {
    const stopped = Promise.allSettled(this.#workers.map((worker) => worker.stop()));
    // A client of a frozen or killed broker would wait out its retries.
    await waitAtMost(GOODBYE_MS, Promise.all([stopped, this.#wire.close()]));
  }

  async #waitForAcls(filters: readonly object[], present: boolean): Promise<void> {
    for (const filter of filters) {
      await everywhere(this.#wire, 'a change of ACLs', async (broker) => {
        const { resources } = await broker.describeAcls(filter);
        return resources.length > 0 === present;
      });
    }
  }

  #noteSegmentBytes(topic: string, config: Record<string, unknown>): void {
    const bytes = config['internal.segment.bytes'] ?? config['segment.bytes'];
    if (bytes) this.#segmentBytes.set(topic, Number(bytes));
  }
}
