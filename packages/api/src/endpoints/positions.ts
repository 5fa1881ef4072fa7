import { formatCount } from '@tideline/core';
import { z } from 'zod';
import { LIMITS } from '../limits';
import * as by from '../query/parameters';
import { position, pushedPosition } from '../shapes/position';
import { counted } from '../shapes/scalars';
import { type Endpoint, listOf } from './endpoint';

const LARGEST_OFFSET = 2n ** 63n - 1n;
const OFFSET_FORM = 'expected a decimal string such as "1200", from 0 to 2^63 - 1';
const PARTITION_FORM = 'expected a whole number from 0';

const cluster = by.name.optional().describe('By default the only cluster, or else `default`');

const reader = z
  .string()
  .refine(
    (name) => name.length <= LIMITS.readerNameLength && /^(?!\s)[^\p{Cc}\p{Cs}]+(?<!\s)$/u.test(name),
    `expected 1 to ${LIMITS.readerNameLength} characters, with no control character, and no space at either end`,
  )
  .describe('Shown as `group`. No consumer group or configured reader may have this name.');

const givenPosition = z.strictObject({
  topic: z.string().min(1).max(249),
  partition: z
    .int(PARTITION_FORM)
    .min(0, PARTITION_FORM)
    .max(2 ** 31 - 1),
  offset: z
    .string(OFFSET_FORM)
    .refine((text) => /^\d{1,19}$/.test(text) && BigInt(text) <= LARGEST_OFFSET, OFFSET_FORM)
    .transform((text) => BigInt(text))
    .describe('The next offset to read, as a decimal string'),
});

const positions = z
  .array(givenPosition)
  .min(1, 'expected at least one position')
  .max(
    LIMITS.pushedPositions,
    `expected at most ${formatCount(LIMITS.pushedPositions, 'position')}; push the rest apart`,
  )
  .superRefine((given, context) => {
    const seen = new Set<string>();
    for (const [index, { topic, partition }] of given.entries()) {
      const key = `${topic} ${partition}`;
      if (seen.has(key))
        context.addIssue({ code: 'custom', path: [index], message: 'this partition is given twice' });
      seen.add(key);
    }
  });

export const positionEndpoints = {
  pushPositions: {
    method: 'PUT',
    path: '/positions',
    summary: 'Say how far a reader that commits nothing to Kafka has read; its other partitions stay',
    access: 'pusher',
    body: z.strictObject({ cluster, reader, positions }),
    response: z.object({
      cluster: z.string(),
      reader: z.string(),
      stored: z.int(),
      unconfirmed: z
        .array(position)
        .describe('Stored, but past the last end seen; the next poll checks them'),
    }),
  },
  listPositions: {
    path: '/positions',
    summary: 'Pushed positions as they are stored',
    query: z.strictObject({
      cluster: by.name.optional(),
      reader: by.name.optional(),
      team: by.team,
      topic: by.name.optional(),
      ...by.paging,
    }),
    ...listOf('positions', pushedPosition, counted),
  },
  removePositions: {
    method: 'DELETE',
    path: '/positions',
    summary: "Delete a pushed reader's positions and retire it, on every topic or on one",
    query: z.strictObject({ cluster, reader, topic: by.name.optional(), author: by.author }),
    response: z.object({ removed: z.array(pushedPosition) }),
  },
} as const satisfies Record<string, Endpoint>;
