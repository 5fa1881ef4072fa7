import {
  type ClusterOutlook,
  costPerMonth,
  DAY,
  type OutageTotals,
  type ReaderOutage,
  type TopicReview,
} from '@tideline/core';
import type { ApiClusterOutlook, ApiOutageTotals, ApiReaderOutage, ApiTopicReview } from '../shapes/review';
import { presentRetentionCut } from './advice';
import { toInstant, toSeconds } from './units';

export function presentReaderOutage({ survivesMs, ...reader }: ReaderOutage): ApiReaderOutage {
  return { ...reader, survivesSeconds: toSeconds(survivesMs) };
}

export function presentOutageTotals({
  readers,
  weakest,
  failWeekend,
  unknown,
}: OutageTotals): ApiOutageTotals {
  return {
    readers,
    survivesSeconds: toSeconds(weakest?.survivesMs ?? null),
    weakest: weakest && { cluster: weakest.cluster, group: weakest.group, topic: weakest.topic },
    failWeekend,
    unknown,
  };
}

export function presentTopicReview(review: TopicReview): ApiTopicReview {
  const { cluster, team, topic, evidence, advice, pricePerGiBMonth } = review;
  const limit = topic.config && (topic.config.deletes ? topic.config.retentionMs : 'unlimited');
  return {
    cluster,
    topic: topic.topic,
    team,
    retentionSeconds: limit === 'unlimited' ? limit : toSeconds(limit),
    diskBytes: topic.diskBytes,
    costPerMonth: costPerMonth(topic.diskBytes, pricePerGiBMonth),
    worstLagSeconds: toSeconds(evidence.worstLagAgeMs),
    evidenceDays: evidence.observedMs / DAY,
    ...advice,
    suggestion: advice.suggestion && presentRetentionCut(advice.suggestion),
    costChangePerMonth: costPerMonth(advice.diskChangeBytes, pricePerGiBMonth),
  };
}

export function presentClusterOutlook(outlook: ClusterOutlook): ApiClusterOutlook {
  return { ...outlook, fullAt: toInstant(outlook.fullAt), forecastFullAt: toInstant(outlook.forecastFullAt) };
}
