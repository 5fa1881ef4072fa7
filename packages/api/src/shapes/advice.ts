import { RETENTION_VERDICTS } from '@tideline/core';
import { z } from 'zod';
import { figure, instant, offset, optionalText, orUnlimited, retentionLimit } from './scalars';

export const remedy = z
  .object({
    buysSeconds: z.number(),
    changes: z
      .array(z.object({ setting: retentionLimit, from: orUnlimited, to: z.number() }))
      .describe("In the setting's own unit: milliseconds or bytes"),
    command: z.string(),
    repositoryLines: optionalText.describe('For a topic that is managed as code: the lines to change there'),
    diskCost: z
      .array(
        z.object({
          broker: z.int(),
          extraBytes: z.number(),
          freeBytes: figure,
          fits: z.boolean().nullable(),
        }),
      )
      .nullable(),
    undo: z.object({ command: z.string(), safeWhen: z.string() }),
    notes: z.array(z.string()),
  })
  .meta({ id: 'Remedy' });

export const retentionCut = z
  .object({
    topic: z.string(),
    retentionSeconds: z.number(),
    bytesSaved: figure.describe('Across all replicas; an estimate'),
    command: z.string(),
  })
  .meta({ id: 'RetentionCut' });

const stopVerdict = z.enum(['safe', 'unsafe', 'unknown']);

export const stopAnswer = z.object({
  cluster: z.string(),
  group: z.string(),
  from: instant,
  to: instant,
  verdict: stopVerdict,
  summary: z.string(),
  topics: z.array(
    z.object({
      topic: z.string(),
      verdict: stopVerdict,
      reason: z.string(),
      trafficBasis: z.enum(['last-week', 'present-rate', 'none']),
      lossAt: instant.nullable(),
      limit: retentionLimit.nullable(),
      marginSeconds: figure.describe('The time left when the group returns'),
      backlogBytes: figure,
      readSpeed: z.number(),
      caughtUpAt: instant.nullable(),
      remedy: remedy.or(z.null()),
    }),
  ),
  commitsExpireAt: instant.nullable(),
  volumesAtRisk: z.array(z.object({ broker: z.int(), path: z.string() })),
});

export const retentionAnswer = z.object({
  cluster: z.string(),
  topic: z.string(),
  verdict: z
    .enum(RETENTION_VERDICTS)
    .describe('The worst of its groups; `unknown` for a cut whose readers are not all known'),
  summary: z.string(),
  bytesSaved: figure.describe('Across all replicas; an estimate'),
  groups: z.array(
    z.object({
      group: z.string(),
      verdict: z.enum(RETENTION_VERDICTS),
      reason: z.string(),
      lookedBackTo: instant.describe('The start of the history that was looked at'),
      lossDays: z.array(z.iso.date()).describe('The UTC days on which it would have lost data'),
      headroomSeconds: figure,
      recordsLost: offset.nullable().describe('An estimate, at its present or its worst past lag'),
    }),
  ),
  command: optionalText,
});

export type ApiRemedy = z.infer<typeof remedy>;
export type ApiRetentionCut = z.infer<typeof retentionCut>;
export type ApiStopAnswer = z.infer<typeof stopAnswer>;
export type ApiRetentionAnswer = z.infer<typeof retentionAnswer>;
