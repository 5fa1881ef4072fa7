import type { ClusterEvent, LossIncident } from '@tideline/core';
import { z } from 'zod';
import { flag, limit, number, numberOrNull, offset, packed, text, textOrNull } from './record';

export const certainty = z.enum(['certain', 'possible']);

export const loss = z.toZod<LossIncident>()(
  z.object({
    id: text,
    cluster: text,
    group: text,
    topic: text,
    topicId: text,
    openedAt: number,
    updatedAt: number,
    closedAt: numberOrNull,
    atFirstSight: flag,
    certainty,
    markersOnly: flag,
    ranges: z.array(
      z.object({
        partition: number,
        from: offset,
        to: offset,
        cause: z.enum([...limit.options, 'records-deleted', 'topic-deleted', 'skipped-by-reset', 'unknown']),
        certainty,
        detectedAt: number,
        recordsFrom: numberOrNull,
        recordsTo: numberOrNull,
      }),
    ),
    commitsBefore: z.array(z.object({ partition: number, offset })),
  }),
);

const event = z.toZod<ClusterEvent>()(
  z.object({
    kind: z.enum([
      'config-changed',
      'raise-reverted',
      'topic-deleted',
      'topic-recreated',
      'partitions-added',
      'group-stopped',
      'group-resumed',
      'members-changed',
      'commit-rewound',
      'commits-gone',
    ]),
    at: number,
    topic: text,
    group: textOrNull,
    message: text,
    change: z.object({ setting: text, from: text, to: text }).nullable(),
  }),
);

export const LOSS = packed('Loss', loss);
export const EVENT = packed('Event', event);
