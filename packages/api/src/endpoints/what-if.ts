import { z } from 'zod';
import * as by from '../query/parameters';
import { retentionAnswer, stopAnswer } from '../shapes/advice';
import type { Endpoint } from './endpoint';

export const whatIfEndpoints = {
  whatIfStopped: {
    method: 'GET',
    path: '/what-if/stop',
    summary: 'Can this group stop for a while?',
    query: z.strictObject({
      cluster: by.cluster,
      group: by.name,
      topic: by.name.optional().describe("All of the group's topics by default"),
      from: by.time.prefault('now'),
      to: by.time,
      readSpeed: by.readSpeed
        .optional()
        .describe('How many times the write rate the group can read; what has been seen by default, else 2'),
    }),
    response: stopAnswer,
  },
  whatIfRetention: {
    method: 'GET',
    path: '/what-if/retention',
    summary: 'Who loses data, and how many bytes are saved, if retention changes?',
    query: z
      .strictObject({
        ...by.topic,
        retentionMs: by.retentionTime
          .optional()
          .describe('Milliseconds, a duration such as `3d`, or `unlimited`'),
        retentionBytes: by.retentionSize.optional().describe('Bytes, a size such as `10GiB`, or `unlimited`'),
        deletes: by.flag.optional().describe('Whether `cleanup.policy` will include `delete`'),
      })
      .refine((query) => (query.retentionMs ?? query.retentionBytes ?? query.deletes) !== undefined, {
        error: 'give retentionMs, retentionBytes or both',
      }),
    response: retentionAnswer,
  },
} as const satisfies Record<string, Endpoint>;
