import type {
  Activity,
  ClusterSummary,
  GroupAssessment,
  Matcher,
  SegmentSource,
  Status,
  SubscriptionAssessment,
  SubscriptionInContext,
  TeamChoice,
  TopicAssessment,
} from '@tideline/core';
import type { SUBSCRIPTION_ORDER, TOPIC_ORDER } from '../read/current-lists';
import type { Counted, Slice, VolumeKey } from './common';

export interface ClusterState extends ClusterSummary {
  /** Read, assess and save. */
  durationMs: number;
  intervalMs: number;
  /** The latest poll without an `error`. */
  lastSuccessAt: number | null;
  counts: { topics: number; partitions: number; groups: number; subscriptions: number };
  /** How many topics have each source as their weakest. */
  segmentSources: Partial<Record<SegmentSource, number>>;
}

export interface ClusterReport extends ClusterState {
  topics: TopicAssessment[];
  groups: GroupAssessment[];
  subscriptions: SubscriptionAssessment[];
}

export interface SubscriptionQuery extends Slice {
  team?: TeamChoice | undefined;
  cluster?: string | undefined;
  group?: string | undefined;
  topic?: string | undefined;
  /** Each word must occur in the cluster, group or topic name, in any letter case. */
  search?: string | undefined;
  match?: Matcher | undefined;
  statuses?: readonly Status[] | undefined;
  activities?: readonly Activity[] | undefined;
  /** For these five, leaving one out takes both kinds. */
  dormant?: boolean | undefined;
  retired?: boolean | undefined;
  internal?: boolean | undefined;
  /** Well, with no limit that threatens it. */
  noDeadline?: boolean | undefined;
  /** Stalled, though its deadline is still far off. */
  stalled?: boolean | undefined;
  /** `urgency` by default, and within it the nearest deadline. Unknown values come last either way. */
  sort?: keyof typeof SUBSCRIPTION_ORDER | undefined;
  descending?: boolean | undefined;
}

export interface SubscriptionList extends Counted<SubscriptionRow> {
  /** Under every filter but `statuses`. */
  counts: Record<Status, number>;
}

export interface SubscriptionRow extends Omit<SubscriptionAssessment, 'partitions'> {
  cluster: string;
  partitionCount: number;
  sparkline: Sparkline;
}

/** The most retention used in each step since first sight, over about a day at most; at most 48 values. */
export interface Sparkline {
  from: number;
  stepMs: number;
  values: (number | null)[];
}

export interface SubscriptionDetail extends SubscriptionInContext {
  cluster: ClusterState;
  group: GroupAssessment | null;
}

export interface GroupDetail {
  cluster: ClusterState;
  group: GroupAssessment;
  subscriptions: { topic: TopicAssessment; subscription: SubscriptionAssessment }[];
}

export interface TopicDetail {
  cluster: ClusterState;
  topic: TopicAssessment;
  subscriptions: SubscriptionAssessment[];
}

export interface TopicQuery extends Slice {
  team?: TeamChoice | undefined;
  cluster?: string | undefined;
  search?: string | undefined;
  internal?: boolean | undefined;
  withFindings?: boolean | undefined;
  /** `size` by default. */
  sort?: keyof typeof TOPIC_ORDER | undefined;
  /** By default true, except for `topic`. */
  descending?: boolean | undefined;
}

/** A topic's replicas on one volume. */
export interface VolumeShare extends VolumeKey {
  topic: string;
  sizeBytes: number;
}

export interface TopicRow extends Omit<TopicAssessment, 'partitions'> {
  cluster: string;
  partitionCount: number;
}
