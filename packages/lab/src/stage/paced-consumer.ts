import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer, EachBatchPayload, Kafka, TopicPartitionOffset, TopicPartitions } from 'kafkajs';
import { firstPartitionsAssigner } from './first-partitions-assigner';

export interface ConsumerOptions {
  group: string;
  topics: string[];
  /** Records a second, from each partition. Default: as fast as it can. 0 stays in the group and reads nothing. */
  rate?: number;
  /** Default 200 ms. `'never'` makes a member without commits. */
  commitIntervalMs?: number | 'never';
  /** Where to go on with no commit, or one that retention has overtaken. Default `earliest`. */
  reset?: 'earliest' | 'latest';
  /** Partitions, of any of its topics, that it owns but does not fetch, so it never notices a loss there. */
  hungOn?: readonly number[];
  /** Partitions added after it has joined go to nobody, even in a rebalance. Set it on all members or none. */
  ignoresNewPartitions?: boolean;
  clientId?: string;
}

const PAUSE_MS = 200;
const SAVED_UP_MS = 2000;

/** A real group member that reads at a set rate. `rate` and `hungOn` may be changed while it runs. */
export class PacedConsumer {
  rate: number;
  #hungOn: readonly number[];
  readonly #consumer: Consumer;
  readonly #options: ConsumerOptions;
  readonly #allowances = new Map<string, { records: number; at: number }>();
  readonly #uncommitted = new Map<string, TopicPartitionOffset>();
  #timer: NodeJS.Timeout | undefined;
  #committing: Promise<void> | null = null;
  #stopping: Promise<void> | null = null;

  constructor(kafka: Kafka, options: ConsumerOptions) {
    this.rate = options.rate ?? Number.POSITIVE_INFINITY;
    this.#hungOn = options.hungOn ?? [];
    this.#options = options;
    this.#consumer = kafka.consumer({
      groupId: options.group,
      ...(options.ignoresNewPartitions && { partitionAssigners: [firstPartitionsAssigner()] }),
      allowAutoTopicCreation: false,
      heartbeatInterval: 1000,
      maxWaitTimeInMs: PAUSE_MS,
      // What a slow reader fetches and does not take is fetched again.
      maxBytesPerPartition: (options.rate === undefined ? 1024 : 128) * 1024,
      retry: { retries: 8, initialRetryTime: 100, restartOnFailure: async () => this.#stopping === null },
    });
  }

  get hungOn(): readonly number[] {
    return this.#hungOn;
  }

  set hungOn(partitions: readonly number[]) {
    const onEachTopic = (chosen: readonly number[]): TopicPartitions[] =>
      this.#options.topics.map((topic) => ({ topic, partitions: [...chosen] }));
    if (this.#hungOn.length > 0) this.#consumer.resume(onEachTopic(this.#hungOn));
    if (partitions.length > 0) this.#consumer.pause(onEachTopic(partitions));
    this.#hungOn = partitions;
  }

  /** Resolves once the member has joined its group. */
  async start(): Promise<void> {
    const { topics, reset = 'earliest', commitIntervalMs = 200 } = this.#options;
    await this.#consumer.connect();
    await this.#consumer.subscribe({ topics, fromBeginning: reset === 'earliest' });
    await this.#consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      partitionsConsumedConcurrently: 16,
      eachBatch: (payload) => this.#read(payload),
    });
    // Only a running consumer can be paused.
    this.hungOn = this.#hungOn;
    if (commitIntervalMs !== 'never') this.#timer = setInterval(() => void this.#commit(), commitIntervalMs);
  }

  /** Commits what it has read and leaves the group. */
  stop(): Promise<void> {
    this.#stopping ??= this.#leave();
    return this.#stopping;
  }

  async #leave(): Promise<void> {
    this.rate = 0;
    clearInterval(this.#timer);
    await this.#committing;
    if (this.#timer) await this.#commit();
    await this.#consumer.disconnect();
  }

  async #read({ batch, resolveOffset }: EachBatchPayload): Promise<void> {
    const { topic, partition, messages } = batch;
    const key = `${topic}/${partition}`;
    const taken = this.hungOn.includes(partition) ? 0 : this.#take(key, messages.length);
    const last = messages[taken - 1];
    if (last) {
      resolveOffset(last.offset);
      this.#uncommitted.set(key, { topic, partition, offset: String(BigInt(last.offset) + 1n) });
    }
    if (taken < messages.length) await sleep(PAUSE_MS);
  }

  #take(key: string, offered: number): number {
    if (this.rate === Number.POSITIVE_INFINITY) return offered;
    const now = Date.now();
    const before = this.#allowances.get(key) ?? { records: 0, at: now };
    const most = this.rate === 0 ? 0 : Math.max(1, (this.rate * SAVED_UP_MS) / 1000);
    const allowed = Math.min(most, before.records + (this.rate * (now - before.at)) / 1000);
    const taken = Math.min(offered, Math.floor(allowed));
    this.#allowances.set(key, { records: allowed - taken, at: now });
    return taken;
  }

  #commit(): Promise<void> {
    this.#committing ??= this.#sendCommits().finally(() => {
      this.#committing = null;
    });
    return this.#committing;
  }

  async #sendCommits(): Promise<void> {
    const sent = [...this.#uncommitted];
    if (sent.length === 0) return;
    try {
      await this.#consumer.commitOffsets(sent.map(([, offset]) => offset));
      for (const [key, offset] of sent)
        if (this.#uncommitted.get(key) === offset) this.#uncommitted.delete(key);
    } catch {
      // A rebalance or a coordinator's restart: the next turn sends them again.
    }
  }
}
