import type { Hold, Raise } from '@tideline/core';
import { HOLD_STATES, RAISE_STATES } from '@tideline/core';
import { z } from 'zod';
import { limitSettings } from './current';
import { flag, json, number, numberOrNull, text, textOrNull } from './record';

const common = {
  id: text,
  cluster: text,
  topic: text,
  topicId: text,
  summary: text,
  openedAt: number,
  endedAt: numberOrNull,
};

const raise = z.toZod<Raise>()(
  z.object({
    ...common,
    state: z.enum(RAISE_STATES),
    original: limitSettings,
    raised: limitSettings,
    neededBy: z.array(text),
    extraBytes: numberOrNull,
    undoCommand: text,
    told: flag,
    permanentBy: textOrNull,
  }),
);

const hold = z.toZod<Hold>()(
  z.object({
    ...common,
    group: text,
    asked: z.object({ author: text, buysMs: number }).nullable(),
    state: z.enum(HOLD_STATES),
    base: limitSettings,
    applied: limitSettings,
    intents: z.array(limitSettings),
    sendFailure: textOrNull,
    obstacle: z
      .object({
        kind: z.enum(['max-retention', 'max-disk', 'disk-unknown', 'refused', 'unseen-reader']),
        message: text,
      })
      .nullable(),
    unseenSends: number,
    heldFor: z.array(text),
    boughtUntil: numberOrNull,
    waitsFor: textOrNull,
    lastsUntil: numberOrNull,
    releaseAskedBy: textOrNull,
  }),
);

export const RAISE = json('Raise', raise);
export const HOLD = json('Hold', hold);
