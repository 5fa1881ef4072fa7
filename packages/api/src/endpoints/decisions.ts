import { DELIVERY_STATES } from '@tideline/core';
import { z } from 'zod';
import { LIMITS } from '../limits';
import * as by from '../query/parameters';
import { alert, alertKind, severity } from '../shapes/alert';
import { change, coverage, listedSilence, retirement, silence } from '../shapes/decision';
import { channel, delivery } from '../shapes/delivery';
import { counted, nextCursor } from '../shapes/scalars';
import { type Endpoint, listOf } from './endpoint';

const pattern = by.name.min(1);
const patterns = z.union([pattern, z.array(pattern).min(1).max(100)], {
  error: 'must be a pattern, or a list of 1 to 100',
});
const inQuery = by.name
  .transform(listOrText)
  .pipe(patterns)
  .optional()
  .describe('A pattern, or a JSON list of them');

function listOrText(text: string): string | string[] {
  try {
    return text.startsWith('["') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

const match = z
  .strictObject({ cluster: patterns, topic: patterns, group: patterns, team: patterns })
  .partial()
  .refine(
    (given) => Object.keys(given).length > 0,
    'name a cluster, a topic, a group or a team; * matches any',
  )
  .describe(
    'A pattern or a list of them for each part, all of which must match: `*` is any run, `?` one character, and `\\` makes the next literal',
  );

const reason = z.string().trim().min(1, 'must not be empty').max(1000);
const note = z.string().trim().max(1000).default('');
const revision = z.int().min(0).describe("The alert's `revision` as the person saw it");
const { author, requestId } = by;

export const decisionEndpoints = {
  acknowledgeAlert: {
    method: 'POST',
    path: '/alerts/{id}/acknowledgement',
    summary: 'Stop repeats until the alert gets worse; this closes a loss',
    body: z.strictObject({ revision: revision.optional(), note, author }),
    response: z.object({ alert }),
  },
  acknowledgeAlerts: {
    method: 'POST',
    path: '/acknowledgements',
    summary: 'Acknowledge the alerts that match and are firing now; later or worse ones are not covered',
    body: z.strictObject({
      match,
      kind: alertKind.nullable().default(null),
      severity: severity.optional(),
      note,
      author,
    }),
    response: z.object({ count: z.int().describe('Leaves out those that were acknowledged already') }),
  },
  acknowledgeSeenAlerts: {
    method: 'POST',
    path: '/acknowledgements/seen',
    summary: 'Acknowledge a list of alerts, each only if it has not got worse since it was seen',
    body: z.strictObject({
      alerts: z
        .array(z.strictObject({ id: z.string().max(200), revision }))
        .min(1)
        .max(LIMITS.pageSize),
      note,
      author,
    }),
    response: z.object({
      count: z.int().describe('Leaves out those that were acknowledged already, or have ended'),
      outOfDate: z.array(z.string()).describe('The ids of those that got worse, and were left as they are'),
    }),
  },
  getCoverage: {
    method: 'GET',
    path: '/coverage',
    summary: 'What a silence or a retirement with these patterns would cover now',
    query: z.strictObject({
      cluster: inQuery,
      group: inQuery,
      topic: inQuery,
      team: inQuery,
      kind: alertKind.optional().describe("A silence's, like the next two"),
      plannedWork: by.flag.default(true),
      endsAt: by.time.optional().describe("A silence's end, to learn which alerts would break it"),
    }),
    response: coverage,
  },
  listSilences: {
    path: '/silences',
    summary: 'Silences that are active or scheduled, or those that have ended',
    query: z.strictObject({ ended: by.flag.default(false), team: by.team, ...by.paging }),
    ...listOf('silences', listedSilence, { nextCursor }),
  },
  addSilence: {
    method: 'POST',
    path: '/silences',
    summary: 'Mute the alerts that match',
    body: z.strictObject({
      match,
      kind: alertKind.nullable().default(null),
      plannedWork: z
        .boolean()
        .default(true)
        .describe('Breaks, and pages, if a deadline comes before its end'),
      startsAt: by.time.prefault('now'),
      endsAt: by.time,
      reason,
      author,
      requestId,
    }),
    response: z.object({ silence }),
    status: 201,
  },
  endSilence: {
    method: 'DELETE',
    path: '/silences/{id}',
    summary: 'End a silence now; it stays on record',
    query: z.strictObject({ author }),
    response: z.object({ silence }),
  },
  listRetirements: {
    path: '/retirements',
    summary: 'Subscriptions that were abandoned on purpose',
    query: z.strictObject({ team: by.team, ...by.paging }),
    ...listOf('retirements', retirement, counted),
  },
  addRetirement: {
    method: 'POST',
    path: '/retirements',
    summary: 'Retire the subscriptions that match, from the next poll; one returns if its commit moves',
    body: z.strictObject({ match, reason, author, requestId }),
    response: z.object({ retirement }),
    status: 201,
  },
  removeRetirement: {
    method: 'DELETE',
    path: '/retirements/{id}',
    summary: 'Undo a retirement',
    query: z.strictObject({ author }),
    response: z.object({ id: z.string() }),
  },
  listChanges: {
    path: '/changes',
    summary: 'Who changed what through this API, and each step of a hold, newest first',
    access: 'operator',
    query: z.strictObject(by.paging),
    ...listOf('changes', change, { nextCursor }),
  },
  listChannels: {
    path: '/channels',
    summary: 'Notification channels and their health',
    query: z.strictObject({ team: by.team, ...by.paging }),
    ...listOf('channels', channel, counted),
  },
  testChannel: {
    method: 'POST',
    path: '/channels/test',
    summary: 'Have the agent send a test message; the delivery shows how it went',
    body: z.strictObject({ channel: z.string().max(256), author }),
    response: z.object({ delivery }),
    status: 202,
  },
  listDeliveries: {
    path: '/deliveries',
    summary: 'The delivery log, newest first',
    query: z.strictObject({
      channel: by.name.optional(),
      team: by.team,
      state: z.enum(DELIVERY_STATES).optional(),
      failing: by.flag.optional().describe('Failed for good, or being retried'),
      ...by.paging,
    }),
    ...listOf('deliveries', delivery, { nextCursor }),
  },
  getDelivery: {
    method: 'GET',
    path: '/deliveries/{id}',
    summary: 'One delivery',
    response: z.object({ delivery }),
  },
} as const satisfies Record<string, Endpoint>;
