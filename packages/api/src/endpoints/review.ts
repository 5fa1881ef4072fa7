import { WEEKEND_VERDICTS } from '@tideline/core';
import { z } from 'zod';
import * as by from '../query/parameters';
import {
  clusterOutlook,
  notChecked,
  outageTotals,
  readerOutage,
  storageTotals,
  teamOutage,
  teamStorage,
  topicReview,
} from '../shapes/review';
import { counted, timeRange } from '../shapes/scalars';
import { weeklyReport } from '../shapes/weekly-report';
import { type Endpoint, listOf } from './endpoint';

const scope = { cluster: by.name.optional(), team: by.team };
const { outage } = by;

export const reviewEndpoints = {
  listTeamOutages: {
    path: '/review/outages',
    summary: "How long an outage each team's readers would survive, the shortest first",
    query: z.strictObject({ ...scope, ...by.sortedPaging }),
    ...listOf('teams', teamOutage, { all: outageTotals, notChecked, ...counted }),
  },
  listReaderOutages: {
    path: '/review/readers',
    summary: 'How long an outage each reader would survive, the weakest first',
    query: z.strictObject({
      ...scope,
      q: by.search,
      survivesWeekend: by.anyOf(WEEKEND_VERDICTS).optional(),
      ...by.sortedPaging,
    }),
    ...listOf('readers', readerOutage, counted),
  },
  listTopicReviews: {
    path: '/review/topics',
    summary: 'The retention that each topic needs, and what it adds or saves; the best saving first',
    query: z.strictObject({
      ...scope,
      q: by.search,
      outage,
      change: by.anyOf(topicReview.shape.change.options).optional(),
      ...by.sortedPaging,
    }),
    ...listOf('topics', topicReview, { outageSeconds: z.number(), ...counted }),
  },
  listTeamStorage: {
    path: '/review/teams',
    summary: 'Storage, growth and cost by team, the most disk first',
    query: z.strictObject({
      ...scope,
      outage,
      from: by.time.prefault('now-7d').describe('Growth is counted from here until now'),
      ...by.sortedPaging,
    }),
    ...listOf('teams', teamStorage, { all: storageTotals, ...timeRange, ...counted }),
  },
  listClusterOutlooks: {
    path: '/review/clusters',
    summary: "When each cluster's first volume fills at its long-term trend, the soonest first",
    query: z.strictObject({ cluster: scope.cluster, ...by.sortedPaging }),
    ...listOf('clusters', clusterOutlook, counted),
  },
  getWeeklyReport: {
    method: 'GET',
    path: '/weekly-report',
    summary: 'The report of the last seven days',
    query: z.strictObject({ team: by.team }),
    response: weeklyReport,
  },
  getSentReport: {
    method: 'GET',
    path: '/weekly-report/{id}',
    summary: 'A weekly report as it was sent',
    response: weeklyReport,
  },
} as const satisfies Record<string, Endpoint>;
