import { z } from 'zod';
import { LIMITS } from '../limits';
import * as by from '../query/parameters';
import { clusterEvent } from '../shapes/cluster';
import { counted, nextCursor } from '../shapes/scalars';
import { subscriptionSeries, topicSeries, volumeSeries } from '../shapes/series';
import { groupTrend, nearMiss, topicTrend, trends } from '../shapes/trends';
import { type Endpoint, listOf } from './endpoint';

const partitions = z
  .string()
  .transform((text) => (text === '' ? [] : text.split(',')))
  .pipe(z.array(by.partitionNumber).max(LIMITS.chartPartitions))
  .optional()
  .describe('Partition numbers with commas between; the ten largest by default');

const review = {
  cluster: by.name.optional(),
  team: by.team,
  ...by.rangeFilter,
  period: by.duration.optional().describe('In place of `from`: this long before `to`. `7d` by default'),
};

export const historyEndpoints = {
  getSubscriptionSeries: {
    method: 'GET',
    path: '/subscription/series',
    summary: "A subscription's history, with events and alert periods",
    query: z.strictObject({ ...by.subscription, ...by.chart }),
    response: subscriptionSeries,
    rows: 'points',
  },
  getTopicSeries: {
    method: 'GET',
    path: '/topic/series',
    summary: "A topic's history, in total and for some partitions",
    query: z.strictObject({
      ...by.topic,
      partition: by.partitionNumber.optional().describe('Makes `points` those of one partition'),
      partitions,
      ...by.chart,
    }),
    response: topicSeries,
    rows: 'points',
  },
  getVolumeSeries: {
    method: 'GET',
    path: '/volume/series',
    summary: "A volume's history",
    query: z.strictObject({ ...by.volume, ...by.chart }),
    response: volumeSeries,
    rows: 'points',
  },
  listEvents: {
    path: '/events',
    summary: 'Config changes and other events, newest first',
    query: z.strictObject({ ...by.namesFilter, team: by.team, ...by.rangeFilter, ...by.paging }),
    ...listOf('events', clusterEvent, { nextCursor }),
  },
  getTrends: {
    method: 'GET',
    path: '/trends',
    summary: 'Growth, alerts and losses of a period, against the period before',
    query: z.strictObject({
      ...review,
      points: by.wholeNumber(2, LIMITS.points).default(125).describe('At most about this many'),
      format: by.chart.format,
    }),
    response: trends,
    rows: 'points',
  },
  listGroupTrends: {
    path: '/trends/groups',
    summary: "Each group's least time left, least first",
    query: z.strictObject({ ...review, q: by.search, ...by.sortedPaging }),
    ...listOf('groups', groupTrend, counted),
  },
  listTopicTrends: {
    path: '/trends/topics',
    summary: "Each topic's growth, most first",
    query: z.strictObject({ ...review, topic: by.name.optional(), q: by.search, ...by.sortedPaging }),
    ...listOf('topics', topicTrend, counted),
  },
  listNearMisses: {
    path: '/trends/near-misses',
    summary: 'Subscriptions that were critical and lost nothing, least time left first',
    query: z.strictObject({ ...review, q: by.search, ...by.sortedPaging }),
    ...listOf('nearMisses', nearMiss, counted),
  },
} as const satisfies Record<string, Endpoint>;
