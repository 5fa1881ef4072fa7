import { ownerOf, type Team, type TopicAssessment, type TopicPartitionAssessment } from '@tideline/core';
import type { z } from 'zod';
import type { reportTopicPartition } from '../shapes/report';
import type { ApiTopic, ApiTopicPartition } from '../shapes/topic';
import * as shapes from '../shapes/topic';
import { shaped } from './shaped';
import { toDecimal, toInstant, toSeconds } from './units';

export function presentTopic(
  cluster: string,
  topic: Omit<TopicAssessment, 'partitions'>,
  partitionCount: number,
  teams: readonly Team[],
): ApiTopic {
  return shaped(shapes.topic, {
    ...topic,
    cluster,
    team: ownerOf(teams, { cluster, topic: topic.topic }),
    partitionCount,
    oldestRecordAgeSeconds: toSeconds(topic.oldestRecordAgeMs),
  });
}

export function presentLog(partition: TopicPartitionAssessment): z.infer<typeof reportTopicPartition> {
  return {
    partition: partition.partition,
    start: toDecimal(partition.start),
    end: toDecimal(partition.end),
    sizeBytes: partition.sizeBytes,
    segments: partition.segments,
    segmentsSource: partition.segmentsSource,
  };
}

export function presentTopicPartition(partition: TopicPartitionAssessment): ApiTopicPartition {
  return shaped(shapes.topicPartition, {
    ...partition,
    ...presentLog(partition),
    oldestRecordAt: toInstant(partition.oldestRecordAt),
    windowSeconds: toSeconds(partition.windowMs),
  });
}
