import { z } from 'zod';
import { figure, instant, offset, status, subscriptionNames, timeRange } from './scalars';

const period = z.object({
  ...timeRange,
  daysWithHistory: z.int(),
  sizeBytes: figure.describe('One copy of every topic, at the end; null where nothing is stored'),
  growthBytes: figure,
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
      sizeBytes: figure,
      previousSizeBytes: figure.describe('One period earlier'),
      leastHeadroomSeconds: figure,
      alerts: z.int(),
      losses: z.int(),
    }),
  ),
});

export const groupTrend = z.object({
  ...subscriptionNames,
  topic: z.string().describe("The group's topic with the least time left"),
  leastHeadroomSeconds: figure,
  previousLeastHeadroomSeconds: figure,
  worstRetentionUsed: figure,
  worstStatus: status.nullable(),
});

export const topicTrend = z.object({
  cluster: z.string(),
  topic: z.string(),
  sizeBytes: figure,
  growthBytes: figure,
  previousGrowthBytes: figure,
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
