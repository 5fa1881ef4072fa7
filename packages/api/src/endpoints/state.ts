import { ACTIVITIES, STATUSES } from '@tideline/core';
import { z } from 'zod';
import * as by from '../query/parameters';
import { poll, volume, volumeTopic } from '../shapes/cluster';
import { groupDetail, subscriptionDetail, topicDetail } from '../shapes/details';
import { overview, systemStatus } from '../shapes/overview';
import { report } from '../shapes/report';
import { counted, nextCursor, statusCounts } from '../shapes/scalars';
import { subscriptionPartition, subscriptionRow } from '../shapes/subscription';
import { team } from '../shapes/team';
import { readerHint, topicPartition, topicRow, uncoveredTopic } from '../shapes/topic';
import { type Endpoint, listOf } from './endpoint';

const SUBSCRIPTION_SORTS = [
  'urgency',
  'timeLeft',
  'status',
  'headroom',
  'timeToLoss',
  'lag',
  'lagAge',
  'retentionUsed',
  'cluster',
  'group',
  'topic',
] as const;
const TOPIC_SORTS = [
  'size',
  'disk',
  'growth',
  'savings',
  'writeRate',
  'segments',
  'partitions',
  'readers',
  'findings',
  'topic',
] as const;

export const stateEndpoints = {
  getReport: {
    method: 'GET',
    path: '/report',
    summary: 'The latest report, whole',
    query: z.object({ team: by.team }),
    response: report,
  },
  getOverview: {
    method: 'GET',
    path: '/overview',
    summary: 'Counts, freshness and blind spots',
    query: z.strictObject({ cluster: by.name.optional(), team: by.team }),
    response: overview,
  },
  listSubscriptions: {
    method: 'GET',
    path: '/subscriptions',
    summary: 'Subscriptions, with what can still be saved first',
    query: z.strictObject({
      ...by.namesFilter,
      team: by.team,
      match: by.match,
      q: by.search,
      status: by.anyOf(STATUSES).optional(),
      activity: by.anyOf(ACTIVITIES).optional(),
      dormant: by.flag.optional(),
      retired: by.flag.optional(),
      internal: by.flag.optional().describe('Whether the topic is internal'),
      noDeadline: by.flag.optional().describe('Whether it is well, with no limit that threatens it'),
      sort: z.enum(SUBSCRIPTION_SORTS).default('urgency'),
      ...by.sortedPaging,
    }),
    response: z.object({
      subscriptions: z.array(subscriptionRow),
      counts: statusCounts.describe('Under every filter but `status`'),
      ...counted,
    }),
    rows: 'subscriptions',
  },
  getSubscription: {
    method: 'GET',
    path: '/subscription',
    summary: 'One subscription with its partitions, segment maps and remedy',
    query: z.strictObject({
      ...by.subscription,
      buys: by.duration.optional().describe('The time that the remedy should buy'),
      partition: by.partitionNumber.optional().describe('A further partition to give the segment map of'),
    }),
    response: subscriptionDetail,
  },
  listSubscriptionPartitions: {
    path: '/subscription/partitions',
    summary: "A subscription's partitions, worst first",
    query: z.strictObject({ ...by.subscription, ...by.paging }),
    ...listOf('partitions', subscriptionPartition, counted),
  },
  getCommits: {
    method: 'GET',
    path: '/commits',
    summary: 'Last known commits, for `kafka-consumer-groups --reset-offsets --from-file`',
    query: z.strictObject({ ...by.subscription, topic: by.name.optional() }),
    response: z.string(),
    download: 'commits.csv',
  },
  getGroup: {
    method: 'GET',
    path: '/group',
    summary: "A group's state and members",
    query: z.strictObject({ cluster: by.cluster, group: by.name }),
    response: groupDetail,
  },
  listTopics: {
    path: '/topics',
    summary: 'Topics with their growth and a suggested retention',
    query: z.strictObject({
      cluster: by.name.optional(),
      team: by.team,
      q: by.search,
      internal: by.flag.optional(),
      outage: by.outage,
      from: by.time.prefault('now-7d').describe('The start of the period of `growthBytesPerDay`'),
      to: by.time.prefault('now'),
      sort: z.enum(TOPIC_SORTS).default('size'),
      ...by.sortedPaging,
    }),
    ...listOf('topics', topicRow, { outageSeconds: z.number(), ...counted }),
  },
  listUncoveredTopics: {
    path: '/topics/uncovered',
    summary: 'Topics that are written and have no reader that Tideline knows, the busiest first',
    query: z.strictObject({ cluster: by.name.optional(), team: by.team, q: by.search, ...by.sortedPaging }),
    ...listOf('topics', uncoveredTopic, { hints: z.array(readerHint), ...counted }),
  },
  getTopic: {
    method: 'GET',
    path: '/topic',
    summary: 'One topic with its partitions, findings and config history',
    query: z.strictObject(by.topic),
    response: topicDetail,
  },
  listTopicPartitions: {
    path: '/topic/partitions',
    summary: "A topic's partitions",
    query: z.strictObject({ ...by.topic, ...by.paging }),
    ...listOf('partitions', topicPartition, counted),
  },
  listVolumes: {
    path: '/volumes',
    summary: 'Volumes, soonest full first',
    query: z.strictObject({ cluster: by.name.optional(), team: by.team, ...by.paging }),
    ...listOf('volumes', volume, counted),
  },
  listVolumeTopics: {
    path: '/volume/topics',
    summary: 'Every topic on a volume, largest first',
    query: z.strictObject({ ...by.volume, team: by.team, q: by.search, ...by.sortedPaging }),
    ...listOf('topics', volumeTopic, counted),
  },
  listTeams: {
    path: '/teams',
    summary: 'The teams of the config, and what each owns',
    query: z.strictObject(by.paging),
    ...listOf('teams', team, counted),
  },
  getStatus: {
    method: 'GET',
    path: '/status',
    summary: "Tideline's own health: coverage, database and channels",
    query: z.object({ team: by.team.describe('Only its channels') }),
    response: systemStatus,
  },
  listPolls: {
    path: '/polls',
    summary: "A cluster's latest polls, newest first",
    query: z.strictObject({
      cluster: by.cluster,
      failed: by.flag.optional(),
      ...by.rangeFilter,
      ...by.paging,
    }),
    ...listOf('polls', poll, { nextCursor }),
  },
} as const satisfies Record<string, Endpoint>;
