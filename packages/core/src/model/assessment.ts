import type { ClusterEvent } from './event';
import type { Labels } from './labels';
import type { ReportedLoss } from './loss';
import type { HoldNote, LimitChange, LimitSettings } from './raise';
import type { ReaderType } from './reader';
import type { ManagedBy } from './settings';
import type {
  BrokerSnapshot,
  GroupMember,
  Problem,
  SegmentSource,
  TopicConfig,
  VolumeSnapshot,
} from './snapshot';
import type { SubscriptionAssessment } from './subscription';

/**
 * The verdict on one poll. It lists every current topic, group and subscription, those that could not be
 * read too; one that it leaves out is gone. Times are epoch milliseconds and rates are per second.
 */
export interface ClusterAssessment extends ClusterSummary {
  topics: TopicAssessment[];
  groups: GroupAssessment[];
  subscriptions: SubscriptionAssessment[];
  /** Incidents that opened, grew or closed in this poll, each whole. */
  losses: ReportedLoss[];
  /** What happened since the poll before. */
  events: ClusterEvent[];
  notices: ReaderNotice[];
  /** The limits that changed since the poll before. */
  limitChanges: LimitChange[];
}

/** Something that people should hear once, without a page. */
export interface ReaderNotice {
  kind: 'reader-gone' | 'reader-unguarded' | 'raise-safe-to-undo' | 'hold-step';
  topic: string;
  /** Null where it is about several groups. */
  group: string | null;
  message: string;
  /** The last known ones, of a reader that is gone. */
  commits: { partition: number; offset: bigint }[] | null;
  labels?: Labels;
  undoCommand?: string;
}

export interface ClusterSummary {
  cluster: string;
  clusterId: string | null;
  simulated: boolean;
  sampledAt: number;
  /** Set when nothing could be read. */
  error: string | null;
  problems: Problem[];
  brokers: BrokerSnapshot[];
  volumes: VolumeAssessment[];
  tooling: ClusterTooling;
  readerHints: ReaderHint[];
  /** From the agent's config, so that pages and commands need none to agree with its reports. */
  pricePerGiBMonth: number | null;
}

/** A sign of a reader that Tideline has not been told of. */
export interface ReaderHint {
  readerType: Extract<ReaderType, 'spark' | 'mirror-maker'>;
  /** None where the cluster does not show which it reads. */
  topics: string[];
  /** One sentence. */
  evidence: string;
}

/** What a remedy's command needs to know. Holds no secret. */
export interface ClusterTooling {
  managedBy: ManagedBy;
  bootstrap: string[];
  commandConfig: string | null;
  namespace: string | null;
  /** The patterns of the topics that may be held. */
  holdTopics: string[];
}

export interface VolumeAssessment extends VolumeSnapshot {
  /** The bytes of watched replicas on this volume. */
  logBytes: number | null;
  /** Lasting growth: neither the sawtooth of segments nor a replica move counts. */
  growthBytesPerSecond: number | null;
  /** Null when retention stops the growth first, or when `outlook` is `unknown`. */
  timeToFullMs: number | null;
  outlook: 'filling' | 'stable' | 'unknown';
  /** The topics that grow fastest here, then the largest; at most ten. */
  topics: { topic: string; sizeBytes: number; growthBytesPerSecond: number | null }[];
}

/** Why the lag that has been seen on a topic may be less than its readers need. */
export type CutDoubt = 'readers-unknown' | 'reader-behind';

export interface TopicAssessment {
  topic: string;
  /** Kafka's topic id, or one made up where the broker has none. A new id is a new series. */
  topicId: string;
  internal: boolean;
  error: string | null;
  config: TopicConfig | null;
  /** One copy: the leaders' sizes. Null unless every partition's is known. */
  sizeBytes: number | null;
  /** Every replica. */
  diskBytes: number | null;
  segments: number | null;
  /** The weakest source among the partitions. */
  segmentsSource: SegmentSource | null;
  writeBytesPerSecond: number | null;
  writeRecordsPerSecond: number | null;
  /** The age of the oldest record: the retention that the topic really has. */
  oldestRecordAgeMs: number | null;
  /** How long its disk took to write, at the sum of its partitions' mean rates. An idle one has the oldest record. */
  heldMs: number | null;
  /** How long the size limit keeps a record of the busiest partition, at peak writes. Null where none is known to. */
  sizeWindowMs: number | null;
  /** How many groups have commits here. */
  readers: number;
  cutDoubt: CutDoubt | null;
  findings: Finding[];
  /** The limits before the raise that stands, if one does. */
  raisedFrom: LimitSettings | null;
  hold: HoldNote | null;
  partitions: TopicPartitionAssessment[];
}

export interface TopicPartitionAssessment {
  partition: number;
  leader: number | null;
  error: string | null;
  start: bigint | null;
  end: bigint | null;
  /** The leader's. */
  sizeBytes: number | null;
  replicas: { broker: number; path: string; sizeBytes: number }[];
  /** A counter of bytes written since Tideline first saw the partition. It can step back after a crash. */
  bytesWritten: number | null;
  segments: number | null;
  segmentsSource: SegmentSource | null;
  writeBytesPerSecond: number | null;
  /** The faster of the recent rate and the busiest hour's. */
  peakBytesPerSecond: number | null;
  writeRecordsPerSecond: number | null;
  oldestRecordAt: number | null;
  /** How long a record lives here; null without a limit, or while it is not known. */
  windowMs: number | null;
}

export type FindingKind =
  | 'unlimited-growth'
  | 'future-timestamps'
  | 'outlives-retention'
  | 'no-committed-readers'
  | 'window-too-short'
  | 'skewed-partitions'
  | 'raise-reverted';

export interface Finding {
  kind: FindingKind;
  severity: 'info' | 'warning';
  message: string;
}

export interface GroupAssessment {
  group: string;
  type: string;
  /** Null for a Kafka group. */
  source: string | null;
  /** Null when it could not be read, or when the broker no longer lists the group. */
  state: string | null;
  members: GroupMember[] | null;
  error: string | null;
}
