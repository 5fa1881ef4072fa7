import {
  type Exposure,
  ownerOf,
  type SubscriptionAssessment,
  type SubscriptionPartitionAssessment,
  type Team,
} from '@tideline/core';
import type {
  ApiExposure,
  ApiSegmentMap,
  ApiSubscription,
  ApiSubscriptionPartition,
} from '../shapes/subscription';
import * as shapes from '../shapes/subscription';
import { shaped } from './shaped';
import { toDecimal, toInstant, toSeconds } from './units';
import { presentOutlook, presentVerdict } from './verdict';

function presentExposure(exposure: Exposure): ApiExposure {
  return {
    ...presentVerdict(exposure),
    ...presentOutlook(exposure),
    unreadBytes: exposure.unreadBytes,
    windowSeconds: toSeconds(exposure.windowMs),
    estimated: exposure.estimated,
    timeToCatchUpSeconds: toSeconds(exposure.timeToCatchUpMs),
    readRecordsPerSecond: exposure.readRecordsPerSecond,
    writeRecordsPerSecond: exposure.writeRecordsPerSecond,
    neededRecordsPerSecond: exposure.neededRecordsPerSecond,
  };
}

export function presentSubscription(
  cluster: string,
  subscription: Omit<SubscriptionAssessment, 'partitions'>,
  teams: readonly Team[],
): ApiSubscription {
  const { rule, commitExpiry } = subscription;
  return shaped(shapes.subscription, {
    ...subscription,
    cluster,
    team: ownerOf(teams, { cluster, group: subscription.group }),
    ...presentExposure(subscription),
    firstSeenAt: toInstant(subscription.firstSeenAt),
    lastProgressAt: toInstant(subscription.lastProgressAt),
    staleSince: toInstant(subscription.staleSince),
    stalledSince: toInstant(subscription.stalledSince),
    commitsExpireAt: toInstant(commitExpiry?.at ?? null),
    commitExpiryExact: commitExpiry?.exact ?? null,
    commitsGoneAt: toInstant(subscription.commitsGoneAt),
    rule: {
      name: rule.name,
      labels: subscription.labels,
      runbookUrl: rule.runbookUrl,
      warningSeconds: toSeconds(rule.warningMs),
      criticalSeconds: toSeconds(rule.criticalMs),
      stalledForSeconds: toSeconds(rule.stalledForMs),
      maxLagAgeSeconds: toSeconds(rule.maxLagAgeMs),
    },
  });
}

export function presentSubscriptionPartition(
  partition: SubscriptionPartitionAssessment,
): ApiSubscriptionPartition {
  return {
    partition: partition.partition,
    ...presentExposure(partition),
    committed: toDecimal(partition.committed),
    start: toDecimal(partition.start),
    end: toDecimal(partition.end),
    owner: partition.owner,
    blockedByTransaction: partition.blockedByTransaction,
  };
}

/** The maps of those partitions that have one, in the order given. */
export function presentSegmentMaps(partitions: readonly SubscriptionPartitionAssessment[]): ApiSegmentMap[] {
  return partitions.flatMap(({ partition, committed, segmentMap }) => {
    if (segmentMap === null) return [];
    const spans = segmentMap.spans.map((span) => ({
      ...span,
      from: span.from.toString(),
      to: span.to.toString(),
      expiresAt: toInstant(span.expiresAt),
    }));
    return [{ partition, committed: toDecimal(committed), source: segmentMap.source, spans }];
  });
}
