import {
  type ClusterSettings,
  type ClusterSnapshot,
  type ClusterSource,
  DAY,
  defaultClusterSettings,
} from '@tideline/core';
import { onTestFinished } from 'vitest';
import { openClusterSource } from '../cluster/cluster-reader';
import {
  BROKER_RESOURCE,
  DescribeConfigs,
  DescribeGroups,
  DescribeLogDirs,
  EARLIEST_TIMESTAMP,
  ListGroups,
  ListOffsets,
  Metadata,
  OffsetFetch,
} from '../messages';
import { SET_ON_TOPIC } from '../messages/describe-configs';
import type { RequestOf, ResponseOf } from '../wire/api';
import { ErrorCode } from '../wire/error-codes';
import { ZERO_UUID } from '../wire/schema';
import { ScriptedBroker } from './scripted-broker';

type Answer<Api extends typeof DescribeConfigs | typeof ListOffsets> = (
  request: RequestOf<Api>,
) => ResponseOf<Api>;

/**
 * Two scripted brokers that answer as Apache Kafka does, for a test to make one thing go wrong. The first leads
 * every partition and coordinates `billing`, which has read 40 of the 100 records of `orders`.
 */
export class ScriptedCluster {
  /** Partitions by topic. One whose name begins with `tiered` is that. */
  readonly topics = new Map([
    ['orders', 1],
    ['__consumer_offsets', 1],
  ]);
  readonly brokerSettings = new Map([
    ['log.retention.check.interval.ms', '300000'],
    ['log.cleaner.backoff.ms', '15000'],
    ['offsets.retention.minutes', '10080'],
    ['transaction.state.log.num.partitions', '50'],
  ]);
  readonly source: ClusterSource;
  readonly settings: ClusterSettings;

  private constructor(
    readonly first: ScriptedBroker,
    readonly second: ScriptedBroker,
  ) {
    this.settings = defaultClusterSettings('default', [first.server.address]);
    this.source = openClusterSource(this.settings);
    for (const broker of [first, second]) {
      broker
        .on(Metadata, ({ topics }) =>
          this.metadata(topics?.map(({ name }) => name) ?? [...this.topics.keys()]),
        )
        .on(DescribeConfigs, this.configs)
        .on(ListOffsets, this.offsets)
        .on(DescribeLogDirs, () => ({
          errorCode: 0,
          directories: [directory('/data', broker === first ? 700 : null)],
        }));
    }
    this.coordinate(second, ErrorCode.NOT_COORDINATOR);
    this.coordinate(first, ErrorCode.NONE);
    this.list(first, [{}]);
    this.list(second, []);
  }

  /** It ends with the test. */
  static async start(): Promise<ScriptedCluster> {
    const cluster = new ScriptedCluster(await ScriptedBroker.start(), await ScriptedBroker.start());
    onTestFinished(async () => {
      await Promise.all([
        cluster.source.close(),
        cluster.first.server.close(),
        cluster.second.server.close(),
      ]);
    });
    return cluster;
  }

  read(timeoutMs = 30_000, knownGroups: string[] = []): Promise<ClusterSnapshot> {
    return this.source.read({ timeoutMs, knownTopics: [], knownGroups });
  }

  list(broker: ScriptedBroker, groups: Partial<ResponseOf<typeof ListGroups>['groups'][number]>[]): void {
    const billing = { id: 'billing', protocolType: 'consumer', state: 'Empty', type: 'Classic' };
    broker.on(ListGroups, () => ({
      errorCode: 0,
      groups: groups.map((group) => ({ ...billing, ...group })),
    }));
  }

  /** Makes the broker answer every question about a group with this code, and with this commit if it is 0. */
  coordinate(broker: ScriptedBroker, errorCode: number, offset: bigint | null = 40n): void {
    const topics =
      errorCode || offset === null
        ? []
        : [{ name: 'orders', partitions: [{ partition: 0, offset, errorCode }] }];
    broker
      .on(OffsetFetch, ({ groups }) => ({ groups: groups.map(({ id }) => ({ id, errorCode, topics })) }))
      .on(DescribeGroups, ({ ids }) => ({
        groups: ids.map((id) => ({ id, errorCode, state: 'Dead', protocolType: '', members: [] })),
      }));
  }

  readonly configs: Answer<typeof DescribeConfigs> = ({ resources }) => ({
    resources: resources.map(({ type, name }) => {
      const ofTopic = {
        'retention.ms': DAY,
        'retention.bytes': -1,
        'remote.storage.enable': name.startsWith('tiered'),
      };
      const entries = type === BROKER_RESOURCE ? [...this.brokerSettings] : Object.entries(ofTopic);
      return {
        name,
        errorCode: 0,
        configs: entries.map(([key, value]) => ({
          name: key,
          value: `${value}`,
          isDefault: false,
          source: SET_ON_TOPIC,
        })),
      };
    }),
  });

  readonly offsets: Answer<typeof ListOffsets> = ({ topics }) => ({
    topics: topics.map(({ name, partitions }) => ({
      name,
      partitions: partitions.map(({ partition, timestamp }) => {
        const offset = timestamp >= 0 || timestamp === EARLIEST_TIMESTAMP ? 0n : 100n;
        return { partition, errorCode: 0, offset, timestamp: Date.now() };
      }),
    })),
  });

  private metadata(names: readonly string[]): ResponseOf<typeof Metadata> {
    return {
      clusterId: 'scripted',
      brokers: [this.first, this.second].map(({ server }, id) => ({
        id,
        host: '127.0.0.1',
        port: server.port,
      })),
      topics: names.map((name) => ({
        name,
        errorCode: this.topics.has(name) ? ErrorCode.NONE : ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
        id: ZERO_UUID,
        internal: false,
        partitions: Array.from({ length: this.topics.get(name) ?? 0 }, (_, partition) => ({
          errorCode: 0,
          partition,
          leader: 0,
        })),
      })),
    };
  }
}

/** Holds `orders` at that size, or nothing. */
export function directory(
  path: string,
  sizeBytes: number | null,
): ResponseOf<typeof DescribeLogDirs>['directories'][number] {
  const topics =
    sizeBytes === null ? [] : [{ name: 'orders', partitions: [{ partition: 0, sizeBytes, future: false }] }];
  return { errorCode: 0, path, totalBytes: 10_000, usableBytes: 5000, topics };
}

export function kindsOf({ problems }: ClusterSnapshot): string[] {
  return problems.map(({ kind, input }) => `${kind} ${input}`).sort();
}
