import { ACTIVITIES, STATUSES } from '@tideline/core';
import { z } from 'zod';

export const instant = z.iso.datetime().describe('RFC 3339, in UTC');
export const offset = z
  .string()
  .regex(/^\d+$/)
  .describe('An offset or a count of offsets, as a decimal string');

/** Null means unknown or "does not apply", never zero. */
export const figure = z.number().nullable();
export const optionalText = z.string().nullable();

export const status = z.enum(STATUSES);
export const statusCounts = z.record(status, z.int());
export const activity = z.enum(ACTIVITIES);
export const retentionLimit = z.enum(['retention.ms', 'retention.bytes']);
export const segmentSource = z
  .enum(['disk', 'wire', 'jmx', 'estimate'])
  .describe(
    'An estimated count can be out by 1 or 10%, and by more where a batch is over a tenth of a segment',
  );
export const orUnlimited = z.union([z.number(), z.literal('unlimited')]);

export const subscriptionNames = { cluster: z.string(), group: z.string(), topic: z.string() };

export const team = optionalText.describe('The owner under the present config');

export const nextCursor = z
  .string()
  .nullable()
  .describe('Pass as `cursor` for the next page; null on the last');
export const counted = { total: z.int().describe('Matches on all pages'), nextCursor };

export const timeRange = { from: instant, to: instant };

export const commit = z.object({ partition: z.int(), offset });
