import { CAUSE_KINDS, PROBLEM_KINDS, READER_TYPES } from '@tideline/core';
import { z } from 'zod';
import {
  activity,
  figure,
  instant,
  offset,
  optionalText,
  retentionLimit,
  segmentSource,
  status,
  subscriptionNames,
  team,
} from './scalars';

export const problem = z
  .object({
    kind: z.enum(PROBLEM_KINDS),
    input: z.string().describe('What could not be read, such as `sizes` or `groups`'),
    message: z.string(),
    readers: z
      .object({ topic: z.string(), groups: z.array(z.string()) })
      .optional()
      .describe('For `unguarded`: the groups that read a topic without commits'),
  })
  .meta({ id: 'Problem' });

export const reportCluster = z.object({
  cluster: z.string(),
  sampledAt: instant,
  pollSeconds: figure.describe('How long the latest finished poll took to read, assess and save'),
  error: optionalText.describe('Set when nothing could be read, or when the agent has stopped polling'),
  simulated: z.boolean(),
  problems: z.array(problem),
});

export const reportTopicPartition = z.object({
  partition: z.int(),
  start: offset.nullable(),
  end: offset.nullable(),
  sizeBytes: figure.describe("The leader's copy"),
  segments: figure,
  segmentsSource: segmentSource.nullable(),
});

export const verdict = {
  status,
  reason: optionalText.describe('Why the status is what it is; always set for `unknown`'),
  lag: offset.nullable().describe('Unread offsets that still exist'),
  lost: offset.nullable().describe('Unread offsets that are gone'),
  lagSeconds: figure.describe('Lag age: how old the oldest unread record is'),
  limit: retentionLimit.nullable().describe('The limit behind the deadline'),
  earliestLossAt: instant.nullable().describe('The deadline, if the group stops now'),
  expectedLossAt: instant.nullable().describe("The same, with the rest of the segment and the broker's wait"),
};

export const outlook = {
  activity,
  retentionUsed: figure.describe('1 at the limit; it can pass 1 until the whole segment may go'),
  headroomSeconds: figure.describe('The time left until unread data can be deleted, if the group stops now'),
  timeToLossSeconds: figure.describe('The same at the present pace; null if it stays ahead of deletion'),
};

export const cause = z
  .object({
    kind: z.enum(CAUSE_KINDS),
    summary: z.string().describe('One sentence'),
    nextStep: z.string(),
    partitions: z
      .array(z.int())
      .describe('Those that it singles out; none where it concerns the whole reader'),
  })
  .meta({ id: 'Cause' });

export const progress = {
  readerType: z.enum(READER_TYPES),
  staleSince: instant
    .nullable()
    .describe('Since when its source has given no position. The figures then rest on the last that it gave.'),
  cause: cause
    .or(z.null())
    .describe('Why it is behind. Null when it is not, or when nothing that was seen explains it.'),
  stalledSince: instant
    .nullable()
    .describe('Set once it has made no progress for longer than its rule and its habits allow'),
};

export const caveats = {
  standing: z
    .enum(['alive', 'idle', 'named', 'dormant'])
    .describe(
      '`alive`: seen with a member or a moving commit. `idle`: neither, since the first poll. `named`: idle, and a page has named it. `dormant`: neither, and it was losing data at first sight or appeared later.',
    ),
  doubt: z
    .enum(['markers', 'no-commit'])
    .nullable()
    .describe(
      'Why it is only a warning: what is unread may be transaction markers, or old records on a partition without a commit',
    ),
  sizeLimitObserved: z
    .boolean()
    .describe('The size limit is judged by how much the log kept when its start last moved'),
};

const reportSubscription = z.object({
  ...subscriptionNames,
  team,
  ...verdict,
  ...outlook,
  dormant: z.boolean(),
  retired: z.boolean(),
  sizeLimitChecked: z.boolean(),
  ...caveats,
  ...progress,
  partitions: z.array(z.object({ partition: z.int(), committed: offset.nullable(), ...verdict })),
});

export const report = z
  .object({
    sampledAt: instant.nullable().describe("The latest cluster's; null before the first poll"),
    clusters: z.array(reportCluster),
    topics: z.array(
      z.object({ cluster: z.string(), topic: z.string(), team, partitions: z.array(reportTopicPartition) }),
    ),
    subscriptions: z.array(reportSubscription),
    notChecked: z
      .array(z.string())
      .describe(
        'What the statuses do not speak for, as phrases: groups that are not guarded, and size limits',
      ),
  })
  .meta({ id: 'Report' });

export type Report = z.infer<typeof report>;
