import {
  type ClusterSummary,
  type Exposure,
  type GroupAssessment,
  STATUSES,
  type SubscriptionAssessment,
  type SubscriptionPartitionAssessment,
  type TopicAssessment,
  type TopicPartitionAssessment,
  type VolumeAssessment,
} from '@tideline/core';
import { toSeconds } from '../present/units';
import { problem } from '../shapes/report';
import type { Gauge } from './exposition';

export const CLUSTER_GAUGES: Gauge<{ assessment: ClusterSummary; pollMs: number | null }>[] = [
  {
    name: 'up',
    help: '1 if an agent is polling the cluster and the latest poll could read it.',
    read: ({ assessment }) => assessment.error === null,
  },
  {
    name: 'last_poll_timestamp_seconds',
    help: 'When the latest poll was taken.',
    read: ({ assessment }) => toSeconds(assessment.sampledAt),
  },
  {
    name: 'poll_duration_seconds',
    help: 'How long the latest poll took to read, assess and save.',
    read: ({ pollMs }) => toSeconds(pollMs),
  },
  {
    name: 'problems',
    help: 'Parts of the cluster that could not be read, by kind.',
    read: ({ assessment }) =>
      problem.shape.kind.options.map((kind) => [
        { kind },
        assessment.problems.filter((found) => found.kind === kind).length,
      ]),
  },
];

export const EXPOSURE_GAUGES: Gauge<Exposure>[] = [
  {
    name: 'headroom_seconds',
    help: 'Time until unread data can be deleted if the group stops now.',
    read: (exposure) => toSeconds(exposure.headroomMs),
  },
  {
    name: 'time_to_loss_seconds',
    help: 'Time until unread data can be deleted at the present pace.',
    read: (exposure) => toSeconds(exposure.timeToLossMs),
  },
  {
    name: 'retention_used_ratio',
    help: 'The share of retention that the backlog has used.',
    read: (exposure) => exposure.retentionUsed,
  },
  { name: 'lag_offsets', help: 'Unread offsets that still exist.', read: (exposure) => exposure.lag },
  {
    name: 'lag_seconds',
    help: 'The age of the oldest unread record.',
    read: (exposure) => toSeconds(exposure.lagAgeMs),
  },
  { name: 'lost_offsets', help: 'Unread offsets that are gone.', read: (exposure) => exposure.lost },
];

export const SUBSCRIPTION_GAUGES: Gauge<SubscriptionAssessment>[] = [
  {
    name: 'status',
    help: '1 for the present status, 0 for the others.',
    read: (subscription) => STATUSES.map((status) => [{ status }, subscription.status === status]),
  },
  ...EXPOSURE_GAUGES,
  {
    name: 'dormant',
    help: '1 if it was never seen alive, and was losing data at first sight or appeared later.',
    read: (subscription) => subscription.dormant,
  },
  {
    name: 'commit_expiry_timestamp_seconds',
    help: "When the idle group's commits expire.",
    read: (subscription) => toSeconds(subscription.commitExpiry?.at ?? null),
  },
];

export const CAUSE_GAUGES: Gauge<SubscriptionAssessment>[] = [
  {
    name: 'cause',
    help: '1, with why the reader is behind; absent where no cause was seen.',
    read: ({ cause }) => (cause === null ? null : [[{ cause: cause.kind }, 1]]),
  },
];

export const GROUP_GAUGES: Gauge<GroupAssessment>[] = [
  {
    name: 'state',
    help: "1, with the broker's name for the group's present state.",
    read: ({ state }) => (state === null ? null : [[{ state }, 1]]),
  },
  {
    name: 'members',
    help: 'How many members the group has.',
    read: (group) => group.members?.length ?? null,
  },
];

export const COMMIT_GAUGES: Gauge<SubscriptionPartitionAssessment>[] = [
  { name: 'committed_offset', help: 'The next offset to read.', read: (position) => position.committed },
];

export const LOG_OFFSET_GAUGES: Gauge<TopicPartitionAssessment>[] = [
  { name: 'start_offset', help: 'The oldest offset that still exists.', read: (log) => log.start },
  { name: 'end_offset', help: 'The high watermark: one past the newest record.', read: (log) => log.end },
];

export const LOG_GAUGES: Gauge<TopicAssessment | TopicPartitionAssessment>[] = [
  { name: 'size_bytes', help: "The size of the leader's copy.", read: (log) => log.sizeBytes },
  {
    name: 'segments',
    help: "Segments in the leader's copy, with the source of the count.",
    read: (log) => (log.segmentsSource === null ? null : [[{ source: log.segmentsSource }, log.segments]]),
  },
  {
    name: 'write_bytes_per_second',
    help: 'The recent write rate.',
    read: (log) => log.writeBytesPerSecond,
  },
];

function limited(setting: number | 'unlimited' | undefined): number | null {
  return typeof setting === 'number' ? setting : null;
}

export const TOPIC_GAUGES: Gauge<TopicAssessment>[] = [
  ...LOG_GAUGES,
  { name: 'disk_bytes', help: 'The size of every replica.', read: (topic) => topic.diskBytes },
  {
    name: 'retention_seconds',
    help: 'retention.ms; absent when unlimited.',
    read: (topic) => toSeconds(limited(topic.config?.retentionMs)),
  },
  {
    name: 'retention_bytes',
    help: 'retention.bytes, for each partition; absent when unlimited.',
    read: (topic) => limited(topic.config?.retentionBytes),
  },
];

export const VOLUME_GAUGES: Gauge<VolumeAssessment>[] = [
  { name: 'size_bytes', help: "The volume's capacity.", read: (volume) => volume.totalBytes },
  { name: 'free_bytes', help: 'Usable space that is left.', read: (volume) => volume.freeBytes },
  {
    name: 'time_to_full_seconds',
    help: 'Time until it is full, allowing for what retention will delete.',
    read: (volume) => toSeconds(volume.timeToFullMs),
  },
];
