import type { LimitChange } from './raise';
import type { SourceReading } from './reader';
import type { ClusterSnapshot, GroupSnapshot } from './snapshot';

/** A cluster that can be sampled: a real one or the simulated one. Failures come back as values. */
export interface ClusterSource {
  readonly simulated: boolean;
  read(request: ReadRequest): Promise<ClusterSnapshot>;
  /** One reading for each source of readers that commit nothing to Kafka. It waits no longer than `waitMs` for them. */
  readOutside?(waitMs: number): Promise<SourceReading[]>;
  /**
   * One round of ListOffsets by timestamp, to the leaders of the latest read. A partition appears at most
   * once; the answers are in the order of the queries.
   */
  findOffsets(queries: readonly TimestampQuery[], timeoutMs: number): Promise<TimestampAnswer[]>;
  /** Asks again for the commits of some groups of the latest read, and sets their `commits`, or else their `error`. */
  rereadCommits(groups: readonly GroupSnapshot[], timeoutMs: number): Promise<void>;
  /**
   * For holds alone. It reads each topic's limits again, and leaves out a change unless they are still its `from`.
   * Gives, in order, why each change failed, or null. Only a later read shows that one took effect.
   */
  changeLimits?(request: LimitsRequest): Promise<(string | null)[]>;
  close(): Promise<void>;
}

export interface LimitsRequest {
  /** Nothing is sent to brokers of another cluster. */
  clusterId: string | null;
  changes: readonly LimitChange[];
  timeoutMs: number;
  /** Runs last before the changes are sent, and throws to hold them back. */
  beforeSend(): Promise<void>;
}

export interface ReadRequest {
  /** What has not answered by then is reported as unknown. */
  timeoutMs: number;
  /** Topics seen before. One that is no longer listed is asked for by name, to tell deleted from forbidden. */
  knownTopics: readonly string[];
  /** Groups seen before. One that is no longer listed is asked for by name, to tell expired from forbidden. */
  knownGroups: readonly string[];
}

export interface TimestampQuery {
  topic: string;
  partition: number;
  /** Asks for the first record at or after this time, or for the record with the largest timestamp. */
  timestamp: number | 'largest';
}

export type TimestampAnswer =
  | { kind: 'found'; offset: bigint; timestamp: number }
  | { kind: 'none' }
  /** The broker is too old for the query: `largest` needs Kafka 3.0. */
  | { kind: 'unsupported' }
  | { kind: 'error'; reason: string };
