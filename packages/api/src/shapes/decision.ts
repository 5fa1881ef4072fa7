import { z } from 'zod';
import { alertKind } from './alert';
import { instant, optionalText } from './scalars';

const matcher = z.object({
  cluster: z.string().optional(),
  topic: z.string().optional(),
  group: z.string().optional(),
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
export type ApiRetirement = z.infer<typeof retirement>;
