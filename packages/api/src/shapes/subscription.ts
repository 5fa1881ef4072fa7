import { z } from 'zod';
import { caveats, outlook, progress, verdict } from './report';
import { figure, instant, offset, optionalText, segmentSource, subscriptionNames, team } from './scalars';

export const exposure = z.object({
  ...verdict,
  ...outlook,
  unreadBytes: figure,
  windowSeconds: figure.describe('How long a record lives here'),
  estimated: z.boolean().describe('The deadline rests on a mean record size'),
  timeToCatchUpSeconds: figure,
  readRecordsPerSecond: figure,
  writeRecordsPerSecond: figure,
  neededRecordsPerSecond: figure.describe('The read rate that stays ahead of deletion'),
});

export const subscription = z
  .object({
    ...subscriptionNames,
    ...exposure.shape,
    members: figure,
    dormant: z.boolean().describe('Its `standing` is `dormant`'),
    retired: z.boolean(),
    firstSeenAt: instant,
    lastProgressAt: instant.nullable(),
    partitionsCovered: z.int().describe("The totals cover this many of the topic's partitions"),
    sizeLimitChecked: z.boolean(),
    ...caveats,
    ...progress,
    commitsExpireAt: instant.nullable(),
    commitExpiryExact: z.boolean().nullable().describe('False if the commits may expire sooner'),
    commitsGoneAt: instant.nullable(),
    lossId: optionalText.describe('The open loss incident'),
    rule: z.object({
      name: z.string(),
      labels: z.record(z.string(), z.string()),
      runbookUrl: optionalText,
      warningSeconds: figure,
      criticalSeconds: figure,
      stalledForSeconds: figure.describe('Null when it is off'),
      maxLagAgeSeconds: figure,
    }),
    team,
  })
  .meta({ id: 'Subscription' });

export const subscriptionRow = subscription.extend({
  sparkline: z
    .array(figure)
    .describe('Retention used over a day at most, in equal steps, oldest first; null is a gap'),
  alertId: optionalText.describe('Its worst open alert'),
  acknowledged: z.boolean(),
  silenced: z.boolean(),
});

export const subscriptionPartition = z
  .object({
    partition: z.int(),
    ...exposure.shape,
    committed: offset.nullable().describe('Null without a commit; the figures then count from the log start'),
    start: offset.nullable(),
    end: offset.nullable(),
    owner: z.object({ clientId: z.string(), host: z.string() }).nullable(),
    blockedByTransaction: z.boolean(),
  })
  .meta({ id: 'SubscriptionPartition' });

export const segmentMap = z
  .object({
    partition: z.int(),
    committed: offset.nullable(),
    source: segmentSource,
    spans: z
      .array(
        z.object({
          from: offset,
          to: offset.describe('Exclusive'),
          segments: z.int().describe('How many segments the span stands for'),
          sizeBytes: figure,
          expiresAt: instant.nullable(),
          active: z.boolean(),
        }),
      )
      .describe('Oldest first'),
  })
  .meta({ id: 'SegmentMap' });

export const group = z.object({
  group: z.string(),
  type: z
    .string()
    .describe('For a Kafka group: `classic`, `consumer`, `streams` or `share`. Else its `readerType`.'),
  source: optionalText.describe('Where its positions come from; null for a Kafka group'),
  state: optionalText,
  error: optionalText,
  members: z
    .array(
      z.object({
        id: z.string(),
        clientId: z.string(),
        host: z.string(),
        assignment: z.array(z.object({ topic: z.string(), partitions: z.array(z.int()) })),
      }),
    )
    .nullable(),
});

export type ApiExposure = z.infer<typeof exposure>;
export type ApiSubscription = z.infer<typeof subscription>;
export type ApiSubscriptionRow = z.infer<typeof subscriptionRow>;
export type ApiSubscriptionPartition = z.infer<typeof subscriptionPartition>;
export type ApiSegmentMap = z.infer<typeof segmentMap>;
export type ApiGroup = z.infer<typeof group>;
