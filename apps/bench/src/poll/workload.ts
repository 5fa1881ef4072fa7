import { DAY, MINUTE } from '@tideline/core';
import { commitMany, createManyTopics, type LabKafka } from '@tideline/lab';
import { PARTITIONS_PER_TOPIC } from '../agent/agent-process';

export const RETENTION_MS = 7 * DAY;
const RECORDS = 200;
const HISTORY_MS = 3 * DAY;
const BUSY_TOPICS = 10;

/** Topics of ten partitions with three days of records, each read by a lagging group of the same name. */
export class Workload {
  readonly names: string[];
  private readonly indexes: Map<string, number>;
  private readonly stagedAt = Date.now();
  private steps = 0;

  constructor(
    private readonly kafka: LabKafka,
    topics: number,
  ) {
    this.names = Array.from({ length: topics }, (_, index) => `bench-${String(index).padStart(4, '0')}`);
    this.indexes = new Map(this.names.map((name, index) => [name, index]));
  }

  async stage(): Promise<void> {
    const config = { 'retention.ms': RETENTION_MS };
    await createManyTopics(this.broker, this.names, { partitions: PARTITIONS_PER_TOPIC, config });
    for (const topic of this.names) {
      const timestamp = (offset: number): number => this.timestampOf(topic, offset);
      await this.kafka.stage.produce(topic, { count: RECORDS, partition: 'all', timestamp });
    }
    await this.commit();
  }

  /** A steady stream that also flows while polls are timed. */
  startTraffic(): void {
    for (const topic of this.names.slice(0, BUSY_TOPICS)) this.kafka.stage.startProducer({ topic, rate: 5 });
  }

  /** Moves every end and every commit, so that no poll finds anything as it was. */
  async step(): Promise<void> {
    this.steps += 1;
    for (const topic of this.names) await this.kafka.stage.produce(topic, { partition: 'all' });
    await this.commit();
  }

  /** The true deadline, worked out from what was written and not from anything that Tideline read. */
  deadlineOf(topic: string, committed: bigint): number {
    return this.timestampOf(topic, Number(committed)) + RETENTION_MS;
  }

  private get broker(): string {
    return this.kafka.broker(1).address();
  }

  /** A daily cycle with another phase for each topic, so that a straight line does not find a record's time. */
  private timestampOf(topic: string, offset: number): number {
    const evenMs = (offset / RECORDS) * HISTORY_MS;
    const angle = (2 * Math.PI * evenMs) / DAY + (this.indexes.get(topic) ?? 0);
    const swingMs = (0.6 * DAY) / (2 * Math.PI);
    return Math.round(this.stagedAt - HISTORY_MS - swingMs - MINUTE + evenMs + swingMs * Math.sin(angle));
  }

  private commit(): Promise<void> {
    const commits = this.names.map((name, index) => ({
      group: name,
      topic: name,
      offsets: Array.from({ length: PARTITIONS_PER_TOPIC }, (_, partition) =>
        BigInt(1 + ((index * 37 + partition * 53) % (RECORDS - 40)) + this.steps),
      ),
    }));
    return commitMany(this.broker, commits);
  }
}
