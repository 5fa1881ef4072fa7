import { ALERT_STATES } from '@tideline/core';
import { z } from 'zod';
import * as by from '../query/parameters';
import { alert, alertKind, severity } from '../shapes/alert';
import { alertDetail, lossDetail, postmortem } from '../shapes/details';
import { loss, lossIncident } from '../shapes/loss';
import { nextCursor } from '../shapes/scalars';
import { type Endpoint, listOf } from './endpoint';

const lossQuery = z.strictObject({
  ...by.namesFilter,
  team: by.team,
  q: by.search,
  state: lossIncident.shape.state.optional(),
  ...by.rangeFilter,
  ...by.paging,
});

export const episodeEndpoints = {
  listAlerts: {
    path: '/alerts',
    summary: 'Alerts, open and past, newest first',
    query: z.strictObject({
      ...by.namesFilter,
      team: by.team,
      match: by.match,
      q: by.search,
      state: z
        .enum([...ALERT_STATES, 'open'])
        .optional()
        .describe('`open` is pending or firing'),
      kind: alertKind.optional(),
      severity: severity.optional().describe('Of an open alert, the present one; of a past one, its peak'),
      sort: z
        .enum(['newest', 'urgency'])
        .default('newest')
        .describe('`urgency` puts what can still be saved first, and needs an open `state`'),
      ...by.rangeFilter,
      ...by.paging,
    }),
    ...listOf('alerts', alert, { nextCursor }),
  },
  getAlert: {
    method: 'GET',
    path: '/alerts/{id}',
    summary: 'One alert with its timeline',
    query: z.strictObject({ format: by.chart.format }),
    response: alertDetail,
    rows: 'timeline',
  },
  exportAlert: {
    method: 'GET',
    path: '/alerts/{id}/export',
    summary: 'All that is known of an alert, as one file for a postmortem',
    response: postmortem,
    download: 'tideline-alert-{id}.json',
  },
  listLosses: {
    path: '/losses',
    summary: 'Runs of lost offsets, newest incident first',
    query: lossQuery,
    ...listOf('losses', loss, { nextCursor }),
  },
  listLossIncidents: {
    path: '/loss-incidents',
    summary: 'Losses summed up, one for each incident of a subscription, newest first',
    query: lossQuery,
    ...listOf('incidents', lossIncident, { nextCursor }),
  },
  getLossIncident: {
    method: 'GET',
    path: '/loss-incidents/{id}',
    summary: 'One loss incident with its ranges and timeline',
    query: z.strictObject({ format: by.chart.format }),
    response: lossDetail,
    rows: 'timeline',
  },
  exportLossIncident: {
    method: 'GET',
    path: '/loss-incidents/{id}/export',
    summary: 'All that is known of a loss, as one file for a postmortem',
    response: postmortem,
    download: 'tideline-loss-{id}.json',
  },
  getCommitsBeforeLoss: {
    method: 'GET',
    path: '/loss-incidents/{id}/commits',
    summary: 'The commits from before a loss, for `kafka-consumer-groups --reset-offsets --from-file`',
    response: z.string(),
    download: 'commits-{id}.csv',
  },
} as const satisfies Record<string, Endpoint>;
