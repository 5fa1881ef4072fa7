import type { ClusterMemory } from '../cluster/cluster-memory';
import type { ClusterAssessment } from '../model/assessment';
import { DEFAULT_FORECAST_SETTINGS, defaultClusterSettings } from '../model/settings';
import type { BrokerSnapshot, ClusterSnapshot, TopicConfig } from '../model/snapshot';
import type { ClusterSource, TimestampAnswer, TimestampQuery } from '../model/source';
import { pollCluster } from '../poll';
import { DAY, MINUTE } from '../text/duration';

export const NOW = Date.UTC(2026, 2, 2);

const CONFIG: TopicConfig = {
  retentionMs: 7 * DAY,
  retentionBytes: 'unlimited',
  inherited: [],
  segmentBytes: 1024 ** 3,
  segmentMs: 7 * DAY,
  deletes: true,
  compacts: false,
  tiered: false,
  source: 'broker',
};

/** A partition given as the list of its timestamps, for tests that need timestamps in any order. */
export class ListedCluster implements ClusterSource {
  readonly simulated = true;
  now = NOW;
  clusterId = 'first';
  bootstrap = ['kafka:9092'];
  brokers: BrokerSnapshot[] = [];
  start = 0n;
  config = CONFIG;
  hasLargestQuery = true;
  /** They are all alike. */
  partitionCount = 1;
  lookups = 0;

  /** `commits` count from the start, with a group for each. */
  constructor(
    readonly timestamps: number[],
    readonly commits: number[],
  ) {}

  poll(memory: ClusterMemory): Promise<ClusterAssessment> {
    const cluster = defaultClusterSettings('default', this.bootstrap);
    const policy = {
      cluster,
      forecast: DEFAULT_FORECAST_SETTINGS,
      rules: [],
      retirements: [],
      intervalMs: MINUTE,
      once: false,
    };
    this.now += MINUTE;
    return pollCluster(this, memory, policy, { now: () => this.now, timeoutMs: MINUTE });
  }

  async read(): Promise<ClusterSnapshot> {
    const { start, config } = this;
    const end = start + BigInt(this.timestamps.length);
    const replicas = [{ broker: 1, path: '/data', sizeBytes: 100 * this.timestamps.length }];
    const partitions = Array.from({ length: this.partitionCount }, (_, partition) => ({
      partition,
      leader: 1,
      start,
      end,
      lastStable: null,
      error: null,
      replicas,
      segments: null,
    }));
    return {
      clusterId: this.clusterId,
      sampledAt: this.now,
      error: null,
      brokers: this.brokers,
      volumes: [],
      topics: [
        {
          name: 'orders',
          id: 'id',
          internal: false,
          error: null,
          config,
          configError: null,
          partitions,
        },
      ],
      groups: this.commits.map((commit, index) => ({
        id: `group-${index}`,
        type: 'classic',
        protocolType: '',
        state: 'Empty',
        members: [],
        commits: partitions.map(({ partition }) => ({
          topic: 'orders',
          partition,
          offset: start + BigInt(commit),
        })),
        error: null,
      })),
      groupListComplete: true,
      groupListRestricted: false,
      transactionsPossible: false,
      deletedTopics: [],
      problems: [],
    };
  }

  async findOffsets(queries: readonly TimestampQuery[]): Promise<TimestampAnswer[]> {
    this.lookups += queries.length;
    return queries.map(({ timestamp: wanted }) => {
      if (wanted === 'largest' && !this.hasLargestQuery) return { kind: 'unsupported' };
      const least = wanted === 'largest' ? Math.max(...this.timestamps) : wanted;
      const index = this.timestamps.findIndex((timestamp) => timestamp >= least);
      const timestamp = this.timestamps[index];
      return timestamp === undefined
        ? { kind: 'none' }
        : { kind: 'found', offset: this.start + BigInt(index), timestamp };
    });
  }

  async rereadCommits(): Promise<void> {}

  async close(): Promise<void> {}
}

/** Timestamps spread evenly over the span that ends now. */
export function steady(count: number, spanMs: number): number[] {
  return Array.from({ length: count }, (_, index) => Math.round(NOW - spanMs + (index * spanMs) / count));
}
