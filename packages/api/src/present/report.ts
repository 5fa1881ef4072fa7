import {
  type ClusterAssessment,
  type ClusterSummary,
  notCheckedIn,
  ownerOf,
  type SubscriptionAssessment,
  type Team,
} from '@tideline/core';
import type { Report } from '../shapes/report';
import * as shapes from '../shapes/report';
import { shaped } from './shaped';
import { presentLog } from './topic';
import { toDecimal, toInstant, toSeconds } from './units';
import { presentOutlook, presentVerdict } from './verdict';

/** A cluster's latest poll. A `ClusterAssessment` fits `assessment`. */
export interface PolledCluster {
  assessment: ClusterSummary & Pick<ClusterAssessment, 'topics' | 'groups' | 'subscriptions'>;
  pollMs: number | null;
}

export function presentReportCluster(
  summary: ClusterSummary,
  pollMs: number | null,
): Report['clusters'][number] {
  return shaped(shapes.reportCluster, {
    ...summary,
    sampledAt: toInstant(summary.sampledAt),
    pollSeconds: toSeconds(pollMs),
  });
}

function presentReportSubscription(
  cluster: string,
  subscription: SubscriptionAssessment,
  teams: readonly Team[],
): Report['subscriptions'][number] {
  return {
    cluster,
    group: subscription.group,
    topic: subscription.topic,
    team: ownerOf(teams, { cluster, group: subscription.group }),
    ...presentVerdict(subscription),
    ...presentOutlook(subscription),
    dormant: subscription.dormant,
    retired: subscription.retired,
    sizeLimitChecked: subscription.sizeLimitChecked,
    standing: subscription.standing,
    doubt: subscription.doubt,
    sizeLimitObserved: subscription.sizeLimitObserved,
    readerType: subscription.readerType,
    staleSince: toInstant(subscription.staleSince),
    cause: subscription.cause,
    stalledSince: toInstant(subscription.stalledSince),
    partitions: subscription.partitions.map((partition) => ({
      partition: partition.partition,
      committed: toDecimal(partition.committed),
      ...presentVerdict(partition),
    })),
  };
}

export function presentReport(clusters: readonly PolledCluster[], teams: readonly Team[]): Report {
  const assessments = clusters.map(({ assessment }) => assessment);
  return {
    sampledAt: toInstant(clusters.length > 0 ? Math.max(...assessments.map((one) => one.sampledAt)) : null),
    clusters: clusters.map(({ assessment, pollMs }) => presentReportCluster(assessment, pollMs)),
    topics: assessments.flatMap(({ cluster, topics }) =>
      topics.map(({ topic, partitions }) => ({
        cluster,
        topic,
        team: ownerOf(teams, { cluster, topic }),
        partitions: partitions.map(presentLog),
      })),
    ),
    subscriptions: assessments.flatMap(({ cluster, subscriptions }) =>
      subscriptions.map((subscription) => presentReportSubscription(cluster, subscription, teams)),
    ),
    notChecked: notCheckedIn(assessments),
  };
}
