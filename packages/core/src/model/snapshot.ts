/**
 * What one poll read from a cluster. Times are epoch milliseconds. `null` means "not known", and the
 * nearest `error` says why; it never stands for zero.
 */
export interface ClusterSnapshot {
  clusterId: string | null;
  /** Taken just before the end offsets were asked for. */
  sampledAt: number;
  /** Set when nothing could be read; the lists are then empty. */
  error: string | null;
  brokers: BrokerSnapshot[];
  volumes: VolumeSnapshot[];
  topics: TopicSnapshot[];
  groups: GroupSnapshot[];
  /** False when a broker or a cap kept groups from the list, so that a missing group may still exist. */
  groupListComplete: boolean;
  /** The credentials may be shown only some groups, so one that is newly listed need not be new. */
  groupListRestricted: boolean;
  /** False only where the cluster shows that it has never had a transaction, and so holds no markers. */
  transactionsPossible: boolean;
  /** Known topics that the broker confirmed as gone. A topic that is only unlisted is not among them. */
  deletedTopics: string[];
  /** Tideline's own login is in a form that Kafka's tools cannot read. */
  toolsNeedOwnFile?: boolean;
  problems: Problem[];
}

export interface BrokerSnapshot {
  id: number;
  host: string;
  port: number;
  error: string | null;
  /** `log.retention.check.interval.ms` */
  retentionCheckIntervalMs: number | null;
  /** `log.cleaner.backoff.ms`: the cleaner applies retention to `compact,delete` topics. */
  cleanerBackoffMs: number | null;
  /** `offsets.retention.minutes`, in milliseconds. */
  commitRetentionMs: number | null;
  /** The limits of topics that set none, as far as it gives them. */
  defaults?: Partial<Record<Limit, number | Unlimited>>;
}

/** One log directory of one broker. */
export interface VolumeSnapshot {
  broker: number;
  path: string;
  totalBytes: number | null;
  freeBytes: number | null;
  error: string | null;
}

export interface TopicSnapshot {
  name: string;
  /** Null on brokers that have no topic ids. */
  id: string | null;
  internal: boolean;
  error: string | null;
  config: TopicConfig | null;
  configError: string | null;
  partitions: PartitionSnapshot[];
}

export type Unlimited = 'unlimited';

export type Limit = 'retention.ms' | 'retention.bytes';

export interface TopicConfig {
  retentionMs: number | Unlimited;
  retentionBytes: number | Unlimited;
  /** The limits that the topic does not set, and takes from its broker. */
  inherited: Limit[];
  /** `internal.segment.bytes` where that is set, else `segment.bytes`. */
  segmentBytes: number;
  /** On compacted topics, the smaller of `segment.ms` and `max.compaction.lag.ms`. */
  segmentMs: number;
  /** `cleanup.policy` includes `delete`. */
  deletes: boolean;
  /** `cleanup.policy` includes `compact`. */
  compacts: boolean;
  /** Older segments live in remote storage, so the local size says nothing about `retention.bytes`. */
  tiered: boolean;
  /** `config` when the broker withholds the settings and Tideline's config file gave them. */
  source: 'broker' | 'config';
}

export interface PartitionSnapshot {
  partition: number;
  leader: number | null;
  start: bigint | null;
  /** The high watermark. */
  end: bigint | null;
  /** The last stable offset; read only where a commit stands still. */
  lastStable: bigint | null;
  /** Why start or end is missing. */
  error: string | null;
  /** Current replicas whose size was read. */
  replicas: ReplicaSnapshot[];
  /** The leader's measured segments; null leaves them to the estimate. */
  segments: SegmentListing | null;
}

/** Partitions are numbered from 0 without gaps, so the search is only for a broker that breaks that rule. */
export function partitionOf(topic: TopicSnapshot | undefined, index: number): PartitionSnapshot | undefined {
  const likely = topic?.partitions[index];
  return likely?.partition === index ? likely : topic?.partitions.find((each) => each.partition === index);
}

export interface ReplicaSnapshot {
  broker: number;
  path: string;
  sizeBytes: number;
}

export type SegmentSource = 'disk' | 'wire' | 'jmx' | 'estimate';

export interface SegmentListing {
  source: Exclude<SegmentSource, 'estimate'>;
  count: number;
  /** Oldest first; the last is the active segment. Null when the source gives only a count. */
  list: MeasuredSegment[] | null;
}

export interface MeasuredSegment {
  baseOffset: bigint;
  sizeBytes: number | null;
  largestTimestamp: number | null;
}

export type GroupType = 'classic' | 'consumer' | 'streams' | 'share';

export interface GroupSnapshot {
  id: string;
  type: GroupType;
  /** Empty for a group that only stores commits (manual assignment). */
  protocolType: string;
  state: string | null;
  /** Rises with each rebalance. Classic groups do not show theirs. */
  epoch?: number | undefined;
  /** Null when the members could not be read. */
  members: GroupMember[] | null;
  /** Null when the commits could not be read. Negative commits are left out: they mean "no position". */
  commits: Position[] | null;
  error: string | null;
}

export interface GroupMember {
  id: string;
  clientId: string;
  host: string;
  assignment: { topic: string; partitions: number[] }[];
}

/** The next offset to read: a group's commit, or a share group's start offset. */
export interface Position {
  topic: string;
  partition: number;
  offset: bigint;
}

/**
 * - `coverage-gap`: an input that the cluster withholds for good; the rest is assessed without it.
 * - `unreachable`: a broker or directory that did not answer this time.
 * - `forbidden`: one topic or group is denied, or the credentials see nothing at all.
 * - `fallback`: a segment source failed and the next one took over.
 * - `cap`: a limit of Tideline's was reached.
 * - `throttled`: a quota makes the brokers hold Tideline's requests back.
 * - `clock`: the agent's clock is behind the records', which the deadlines allow for.
 * - `unguarded`: groups read a topic and commit nothing, so their position is not known.
 * - `refused`: what a source says of a reader does not fit this cluster, or it no longer has that reader.
 */
export const PROBLEM_KINDS = [
  'coverage-gap',
  'unreachable',
  'forbidden',
  'fallback',
  'cap',
  'throttled',
  'clock',
  'unguarded',
  'refused',
] as const;
export type ProblemKind = (typeof PROBLEM_KINDS)[number];

/** These may hide a subscription altogether, so the rest being well is no all-clear. */
export function mayHideReaders(kind: ProblemKind): boolean {
  return kind === 'unreachable' || kind === 'forbidden' || kind === 'cap' || kind === 'refused';
}

export type ProblemInput =
  | 'broker'
  | 'topics'
  | 'groups'
  | 'readers'
  | 'sizes'
  | 'volumes'
  | 'topic-config'
  | 'broker-config'
  | 'segments'
  | 'timestamps';

export interface Problem {
  kind: ProblemKind;
  input: ProblemInput;
  /** One sentence for a person: the cause, and the missing ACL where there is one. */
  message: string;
  /** For `readers`: the source that it is about. */
  source?: string;
  /** For `unguarded`: the groups on one topic. It is missing for the topics past those that a poll names. */
  readers?: { topic: string; groups: string[] };
}

/** The snapshot of a cluster of which nothing could be read. */
export function failedSnapshot(error: string, sampledAt: number): ClusterSnapshot {
  const nothing = { brokers: [], volumes: [], topics: [], groups: [], deletedTopics: [], problems: [] };
  const unsure = { groupListComplete: false, groupListRestricted: true, transactionsPossible: true };
  return { ...nothing, ...unsure, clusterId: null, sampledAt, error };
}
