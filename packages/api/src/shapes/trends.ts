import { z } from 'zod';
import { figure, instant, offset, status, subscriptionNames, timeRange } from './scalars';

const period = z.object({
  ...timeRange,
  daysWithHistory: z.int(),
  watchedSeconds: z.number().describe('How long polls succeeded, on the cluster where that was shortest'),
  partial: z
    .boolean()
    .describe('It was watched for less than 90% of its length, so its figures may be too low'),
  sizeBytes: figure.describe('One copy of every topic, at the end; null where nothing is stored'),
  growthBytes: figure.describe('The sum of those in `/trends/topics`'),
  topicsWithoutGrowth: z.int().describe('Topics that the sum leaves out, as they have too little history'),
  alerts: z.int().describe('Alerts that began in the period'),
  nearMisses: z.int().describe('Runs of days on which a subscription was critical and lost nothing'),
  losses: z.int(),
  lost: offset,
});

export const trends = z.object({
  current: period,
  previous: period,
  stepSeconds: z.number(),
  points: z.array(
    z.object({
      at: instant,
      sizeBytes: figure.describe('At that time'),
      previousSizeBytes: figure.describe('One period earlier'),
      leastHeadroomSeconds: figure.describe('From then until the next point; null with `team`'),
      alerts: z.int().describe('Those that began from then until the next point, like `losses`'),
      losses: z.int(),
    }),
  ),
});

export const groupTrend = z.object({
  ...subscriptionNames,
  topic: z.string().describe("The group's topic with the least time left"),
  leastHeadroomSeconds: figure,
  previousLeastHeadroomSeconds: figure.describe('Null if the group was first seen well into that period'),
  worstRetentionUsed: figure,
  worstStatus: status.nullable(),
});

export const topicTrend = z.object({
  cluster: z.string(),
  topic: z.string(),
  sizeBytes: figure,
  growthBytes: figure.describe('Of one copy, from peak to peak; null with too little history'),
  previousGrowthBytes: figure,
  growthBytesPerDay: figure,
  growthSince: instant.nullable().describe('Set where history covers only the later part of the period'),
  previousGrowthSince: instant.nullable(),
  deleted: z.boolean().describe('In the period'),
});

export const nearMiss = z.object({
  ...subscriptionNames,
  ...timeRange,
  leastHeadroomSeconds: figure,
  worstRetentionUsed: figure,
});

export type ApiNearMiss = z.infer<typeof nearMiss>;
export type ApiTrends = z.infer<typeof trends>;
export type ApiGroupTrend = z.infer<typeof groupTrend>;
export type ApiTopicTrend = z.infer<typeof topicTrend>;
