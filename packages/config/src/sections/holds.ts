import type { HoldSettings } from '@tideline/core';
import { SECOND } from '@tideline/core';
import { z } from 'zod';
import type { ReadContext } from '../fields';
import { duration, filePath, percentage, secret, wordList } from '../fields';

export function holdsSection(where: ReadContext): z.ZodType<HoldSettings> {
  return z
    .strictObject({
      commandConfig: filePath(where)
        .optional()
        .describe('The client file of the login that may alter topics'),
      properties: z
        .record(z.string(), secret(where))
        .default({})
        .describe('The same keys as in commandConfig; these win'),
      topics: wordList(z.string())
        .refine((patterns) => patterns.length > 0, 'must name a topic; "*" is every one')
        .describe('Patterns of the only topics that may be held'),
      automatic: z.boolean().default(false).describe('Tideline starts, extends and releases holds by itself'),
      maxRetention: duration(SECOND).prefault('14d').describe('No hold keeps a record for longer'),
      maxDiskUsed: percentage.prefault('80%').describe('No hold is forecast to fill a volume further'),
    })
    .transform(({ commandConfig = null, maxRetention, ...given }) => ({
      ...given,
      commandConfig,
      maxRetentionMs: maxRetention,
    }));
}
