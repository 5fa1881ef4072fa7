import { HOLD_STATES, RAISE_STATES } from '@tideline/core';
import { z } from 'zod';
import { figure, instant, optionalText, orUnlimited, retentionLimit } from './scalars';

const limitSettings = z
  .object({
    retentionMs: orUnlimited,
    retentionBytes: orUnlimited,
    inherited: z.array(retentionLimit).describe('The limits that the topic takes from its broker'),
  })
  .meta({ id: 'LimitSettings' });

const common = {
  id: z.string(),
  cluster: z.string(),
  topic: z.string(),
  summary: z.string().describe('Why it is in this state'),
  openedAt: instant,
  endedAt: instant.nullable(),
};

export const raise = z
  .object({
    ...common,
    state: z.enum(RAISE_STATES),
    change: z.string().describe('Such as `retention.ms from 1d to 2d`'),
    original: limitSettings.describe('Before the first of several raises'),
    raised: limitSettings,
    neededBy: z.array(z.string()).describe('Groups; at most 100'),
    extraBytes: figure.describe('What the undo would free, across all replicas; an estimate'),
    undo: z.object({ command: z.string() }),
    permanentBy: optionalText,
  })
  .meta({ id: 'Raise' });

export const hold = z
  .object({
    ...common,
    state: z.enum(HOLD_STATES),
    group: z.string().describe('The group that it was started for'),
    author: optionalText.describe('Null where Tideline started it'),
    buysSeconds: figure,
    base: limitSettings.describe('What a release puts back'),
    applied: limitSettings,
    refusal: optionalText.describe('Why it was not applied, extended or released'),
    lastsUntil: instant.nullable().describe('The deadline under the highest limits that its bounds allow'),
    waitsFor: optionalText.describe('Why a release is not safe'),
    releaseAskedBy: optionalText,
  })
  .meta({ id: 'Hold' });

export type ApiRaise = z.infer<typeof raise>;
export type ApiHold = z.infer<typeof hold>;
