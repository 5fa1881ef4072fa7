import { z } from 'zod';
import { alert, alertKind } from './alert';
import { instant, optionalText, subscriptionNames } from './scalars';

const patterns = z.union([z.string(), z.array(z.string())]).optional();
const matcher = z.object({
  cluster: patterns,
  topic: patterns,
  group: patterns,
  team: patterns,
});

const decision = {
  id: z.string(),
  match: matcher,
  author: z.string(),
  reason: z.string(),
  createdAt: instant,
};

export const silence = z
  .object({
    ...decision,
    state: z.enum(['scheduled', 'active', 'ended']),
    kind: alertKind.nullable().describe('Null mutes every kind'),
    plannedWork: z.boolean().describe('Breaks, and pages, if a deadline comes before its end'),
    startsAt: instant,
    endsAt: instant,
    expiredAt: instant.nullable().describe('Set when a person ended it early'),
    expiredBy: optionalText,
  })
  .meta({ id: 'Silence' });

export const retirement = z.object(decision).meta({ id: 'Retirement' });

export const listedSilence = silence.extend({
  brokenBy: z.int().describe('How many firing alerts have broken it, and are not held back'),
});

export const coverage = z.object({
  subscriptions: z.array(z.object(subscriptionNames)).describe('The first few, least time left first'),
  subscriptionCount: z.int(),
  alerts: z
    .array(
      alert
        .pick({ id: true, revision: true, cluster: true, group: true, topic: true, volume: true, kind: true })
        .extend({ acknowledged: z.boolean(), breaks: z.boolean().describe('It would break the silence') }),
    )
    .describe('All that are firing, worst first'),
  firstToBreak: alert.or(z.null()),
});

export const change = z.object({
  at: instant,
  author: z.string(),
  address: z.string().describe("The client's; `agent` for a step of a hold"),
  operation: z.string().describe('Its `operationId`, such as `addSilence`'),
  subject: z
    .string()
    .describe(
      'The id of what was made or changed; for an acknowledgement by pattern, the pattern as JSON. A step of a hold adds what happened.',
    ),
});

export type ApiSilence = z.infer<typeof silence>;
export type ApiListedSilence = z.infer<typeof listedSilence>;
export type ApiCoverage = z.infer<typeof coverage>;
export type ApiRetirement = z.infer<typeof retirement>;
