import { WEEKEND_VERDICTS, WITHHELD_REASONS, type WithheldReason } from '@tideline/core';
import { z } from 'zod';
import { retentionCut } from './advice';
import { figure, instant, orUnlimited, subscriptionNames, team } from './scalars';

export const withheld = z.enum(Object.keys(WITHHELD_REASONS) as WithheldReason[]);
const money = figure.describe("In the currency of the cluster's `pricePerGiBMonth`; null without one");

export const notChecked = z.array(z.string()).describe('What good news does not speak for, as phrases');

export const readerOutage = z
  .object({
    ...subscriptionNames,
    topic: z.string().describe('Where it has the least time'),
    team,
    survivesSeconds: figure.describe(
      'Its time left if it stopped now; null if unknown, or with `yes` unlimited',
    ),
    survivesWeekend: z.enum(WEEKEND_VERDICTS).describe('Of 62 hours'),
  })
  .meta({ id: 'ReaderOutage' });

export const outageTotals = z.object({
  readers: z.int().describe('Dormant and retired ones aside'),
  survivesSeconds: figure.describe('The least among those that are known; null if none has a deadline'),
  weakest: z.object(subscriptionNames).or(z.null()),
  failWeekend: z.int(),
  unknown: z.int(),
});

export const teamOutage = z.object({ team, ...outageTotals.shape });

export const topicReview = z
  .object({
    cluster: z.string(),
    topic: z.string(),
    team,
    retentionSeconds: orUnlimited.nullable().describe('The present time limit'),
    diskBytes: figure.describe('Every replica'),
    costPerMonth: money,
    worstLagSeconds: figure,
    evidenceDays: z.number(),
    change: z.enum(['cut', 'raise', 'keep', 'none']),
    withheld: withheld.nullable().describe('Why the change is `none`'),
    suggestion: retentionCut.or(z.null()).describe('The worst lag age plus the outage'),
    diskChangeBytes: figure.describe('Every replica; negative for a saving'),
    costChangePerMonth: money,
    sizeLimitBinds: z.boolean().describe('`retention.bytes` would delete sooner, so the command raises it'),
  })
  .meta({ id: 'TopicReview' });

const diskChange = z.object({
  topics: z.int(),
  unknown: z.int().describe('How many of them the sums lack'),
  bytes: figure,
  costPerMonth: money,
});

export const storageTotals = z.object({
  topics: z.int(),
  sizeBytes: figure.describe('One copy'),
  diskBytes: figure.describe('Every replica'),
  growthBytes: figure.describe('Of one copy, in the period'),
  costPerMonth: money,
  cuts: diskChange.describe('What the suggested cuts save'),
  raises: diskChange.describe('What the suggested raises add'),
  missing: z
    .object({ size: z.int(), growth: z.int(), price: z.int() })
    .describe('How many topics the sums lack, for want of each'),
  withheld: z.array(z.object({ reason: withheld, topics: z.int() })).describe('Topics with no suggestion'),
});

export const teamStorage = z.object({ team, ...storageTotals.shape });

export const clusterOutlook = z
  .object({
    cluster: z.string(),
    outlook: z.enum(['filling', 'stable', 'unknown']).describe('At the trend of the last four weeks'),
    fullAt: instant.nullable(),
    forecastFullAt: instant.nullable().describe('By the present writes and limits instead, as in `/volumes`'),
    volume: z
      .object({ broker: z.int(), path: z.string(), totalBytes: figure, freeBytes: figure })
      .or(z.null())
      .describe('The one that fills first, or else grows fastest'),
    bytesPerDay: figure.describe("That volume's trend"),
    volumes: z.int(),
    unknownVolumes: z.int(),
  })
  .meta({ id: 'ClusterOutlook' });

export type ApiReaderOutage = z.infer<typeof readerOutage>;
export type ApiOutageTotals = z.infer<typeof outageTotals>;
export type ApiTeamOutage = z.infer<typeof teamOutage>;
export type ApiTopicReview = z.infer<typeof topicReview>;
export type ApiStorageTotals = z.infer<typeof storageTotals>;
export type ApiTeamStorage = z.infer<typeof teamStorage>;
export type ApiClusterOutlook = z.infer<typeof clusterOutlook>;
