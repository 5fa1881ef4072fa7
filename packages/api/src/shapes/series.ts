import { z } from 'zod';
import { alertPeriod } from './alert';
import { clusterEvent } from './cluster';
import { figure, instant, offset, status, timeRange } from './scalars';

const ranges = z.array(z.object(timeRange));

const frame = {
  ...timeRange,
  stepSeconds: z.number().describe("A point holds its step's worst values; one of nulls is a gap"),
  damaged: ranges.describe('Stored history behind `points` that could not be decoded'),
  alertPeriods: z.array(alertPeriod),
};

const subscriptionPoint = z.object({
  at: instant,
  status: status.nullable(),
  committed: offset.nullable().describe("The sum of the partitions' commits"),
  lag: offset.nullable(),
  lost: offset.nullable(),
  unreadBytes: figure,
  lagSeconds: figure,
  headroomSeconds: figure,
  windowSeconds: figure,
  retentionUsed: figure,
  readRecordsPerSecond: figure,
  writeRecordsPerSecond: figure,
});

export const subscriptionSeries = z.object({
  ...frame,
  points: z.array(subscriptionPoint),
  events: z.array(clusterEvent),
});

const partitionPoint = z.object({
  at: instant,
  sizeBytes: figure,
  segments: figure,
  writeBytesPerSecond: figure,
});

const topicPoint = partitionPoint.extend({
  writeRecordsPerSecond: figure,
  diskBytes: figure,
  largestPartitionBytes: figure,
  oldestRecordAgeSeconds: figure,
  retentionSeconds: figure.describe('Null when unlimited'),
  retentionBytes: figure.describe('For each partition; null when unlimited'),
  partitionCount: figure,
});

export const topicSeries = z.object({
  ...frame,
  points: z.array(topicPoint).describe('The whole topic'),
  partitions: z.array(z.object({ partition: z.int(), points: z.array(partitionPoint) })),
  damagedInPartitions: ranges.describe('Stored history behind `partitions` that could not be decoded'),
  events: z.array(clusterEvent),
});

const volumePoint = z.object({
  at: instant,
  usedBytes: figure,
  totalBytes: figure,
  timeToFullSeconds: figure,
});

export const volumeSeries = z.object({ ...frame, points: z.array(volumePoint) });

export type ApiSubscriptionSeries = z.infer<typeof subscriptionSeries>;
export type ApiPartitionPoint = z.infer<typeof partitionPoint>;
export type ApiTopicPoint = z.infer<typeof topicPoint>;
export type ApiTopicSeries = z.infer<typeof topicSeries>;
export type ApiVolumeSeries = z.infer<typeof volumeSeries>;
