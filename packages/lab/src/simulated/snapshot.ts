import type {
  BrokerSnapshot,
  PartitionSnapshot,
  SegmentListing,
  TopicSnapshot,
  VolumeSnapshot,
} from '@tideline/core';
import { WEEK } from '@tideline/core';
import type { PartitionLog } from './partition-log';
import type { SimulatedTopic } from './topic';
import { CLEANER_BACKOFF_MS, type World } from './world';

const DEFAULT_LIMITS = { 'retention.ms': WEEK, 'retention.bytes': 'unlimited' } as const;
const LOG_DIR = '/var/lib/kafka/data';

export function brokerDown(id: number): string {
  return `broker ${id} is unreachable`;
}

/** Builds the brokers', topics' and volumes' part of one reading. */
export class SnapshotBuilder {
  readonly #usedBytes = new Map<number, number>();

  constructor(
    private readonly options: World['options'],
    private readonly downBrokers: ReadonlySet<number>,
  ) {}

  brokers(): BrokerSnapshot[] {
    const { showsBrokers, retentionCheckIntervalMs, commitRetentionMs } = this.options;
    return Array.from({ length: this.options.brokers }, (_, index) => ({
      id: index + 1,
      host: `kafka-${index + 1}.example`,
      port: 9092,
      error: this.downBrokers.has(index + 1) ? brokerDown(index + 1) : null,
      retentionCheckIntervalMs: showsBrokers ? retentionCheckIntervalMs : null,
      cleanerBackoffMs: showsBrokers ? CLEANER_BACKOFF_MS : null,
      commitRetentionMs: showsBrokers ? commitRetentionMs : null,
      defaults: showsBrokers ? DEFAULT_LIMITS : {},
    }));
  }

  topic({ name, id, config, logs, replicas }: SimulatedTopic): TopicSnapshot {
    const partitions = logs.map((log, partition) => this.#partition(log, partition, replicas, config.tiered));
    return { name, id, internal: false, error: null, config, configError: null, partitions };
  }

  /** Counts the topics built so far, so it comes after them. */
  volumes(): VolumeSnapshot[] {
    const { volumeBytes, showsBrokers } = this.options;
    return this.brokers()
      .filter(({ error }) => showsBrokers && error === null)
      .map(({ id }) => {
        const totalBytes = typeof volumeBytes === 'number' ? volumeBytes : volumeBytes(id);
        const freeBytes = Math.max(0, totalBytes - (this.#usedBytes.get(id) ?? 0));
        return { broker: id, path: LOG_DIR, totalBytes, freeBytes, error: null };
      });
  }

  #partition(log: PartitionLog, partition: number, replicaCount: number, tiered: boolean): PartitionSnapshot {
    // Only the active segment of a tiered topic is still on the broker.
    const sizeBytes = tiered ? (log.segments.at(-1)?.bytes ?? 0) : log.bytes;
    const replicas = [];
    for (let index = 0; index < replicaCount; index++) {
      const broker = ((log.leader - 1 + index) % this.options.brokers) + 1;
      this.#usedBytes.set(broker, (this.#usedBytes.get(broker) ?? 0) + sizeBytes);
      if (this.options.showsBrokers && !this.downBrokers.has(broker))
        replicas.push({ broker, path: LOG_DIR, sizeBytes });
    }
    const readable = !this.downBrokers.has(log.leader);
    return {
      partition,
      leader: log.leader,
      start: readable ? BigInt(log.start) : null,
      end: readable ? BigInt(log.end) : null,
      lastStable: readable && log.openFrom !== null ? BigInt(log.openFrom) : null,
      error: readable ? null : brokerDown(log.leader),
      replicas,
      segments: readable && !tiered && this.options.segments === 'disk' ? listSegments(log) : null,
    };
  }
}

function listSegments({ segments }: PartitionLog): SegmentListing {
  const list = segments.map(({ base, bytes, largestTimestamp }) => ({
    baseOffset: BigInt(base),
    sizeBytes: bytes,
    largestTimestamp: bytes === 0 ? null : largestTimestamp,
  }));
  return { source: 'disk', count: list.length, list };
}
