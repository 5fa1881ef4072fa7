import {
  ACTIVITIES,
  STATUSES,
  type SubscriptionAssessment,
  type TopicAssessment,
  URGENCIES,
  urgencyOf,
} from '@tideline/core';
import type { SqlRow } from '../database/bulk';
import {
  SPARKLINE,
  SUBSCRIPTION,
  SUBSCRIPTION_PARTITIONS,
  TOPIC,
  TOPIC_PARTITIONS,
} from '../records/current';
import type { Series } from './live-series';

function sortable(value: number | bigint | null): number | null {
  return value !== null && Number.isFinite(Number(value)) ? Number(value) : null;
}

export function currentSubscriptionRow(
  series: Series,
  subscription: SubscriptionAssessment,
  internal: boolean,
): SqlRow {
  const { partitions } = subscription;
  const summary = { ...subscription, partitions: undefined };
  return {
    seriesId: series.id,
    status: STATUSES.indexOf(summary.status),
    activity: ACTIVITIES.indexOf(summary.activity),
    dormant: summary.dormant,
    retired: summary.retired,
    internal,
    urgency: URGENCIES.indexOf(urgencyOf(subscription)),
    deadlineAt: sortable(summary.earliestLossAt),
    headroomMs: sortable(summary.headroomMs),
    timeToLossMs: sortable(summary.timeToLossMs),
    lag: sortable(summary.lag),
    lagAgeMs: sortable(summary.lagAgeMs),
    retentionUsed: sortable(summary.retentionUsed),
    hourStatus: series.hour.hourStatus,
    hourHeadroomMs: series.hour.hourHeadroomMs,
    hourRetentionUsed: series.hour.hourRetentionUsed,
    hourLagAgeMs: series.hour.hourLagAgeMs,
    partitionCount: partitions.length,
    recent: series.sparkline && SPARKLINE.write(series.sparkline),
    summary: SUBSCRIPTION.write(summary),
    partitions: SUBSCRIPTION_PARTITIONS.write(partitions),
  };
}

export function currentTopicRow(series: Series, topic: TopicAssessment): SqlRow {
  const { partitions } = topic;
  const summary = { ...topic, partitions: undefined };
  return {
    seriesId: series.id,
    internal: summary.internal,
    sizeBytes: sortable(summary.sizeBytes),
    diskBytes: sortable(summary.diskBytes),
    writeBytesPerSecond: sortable(summary.writeBytesPerSecond),
    segments: sortable(summary.segments),
    readers: summary.readers,
    findings: summary.findings.length,
    partitionCount: partitions.length,
    summary: TOPIC.write(summary),
    partitions: TOPIC_PARTITIONS.write(partitions),
  };
}
