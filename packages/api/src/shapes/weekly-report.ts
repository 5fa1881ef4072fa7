import { z } from 'zod';
import { clusterOutlook, notChecked, outageTotals, readerOutage, storageTotals, topicReview } from './review';
import { figure, instant, offset, optionalText, subscriptionNames, timeRange } from './scalars';

/** The return type is inferred from the row's. */
const excerptOf = <Row extends z.ZodType>(row: Row) =>
  z.object({ total: z.int(), items: z.array(row).describe('The first of them') });

const topicNames = { cluster: z.string(), topic: z.string() };

/** Sent reports are kept in this shape, and read through it. So a new field, here or in a row, needs a default. */
export const weeklyReport = z.object({
  team: optionalText.describe('Null for all teams'),
  ...timeRange,
  simulated: z.boolean(),
  outageSeconds: z.number().describe('What the suggested retentions allow for'),
  losses: excerptOf(
    z.object({
      id: z.string(),
      ...subscriptionNames,
      openedAt: instant,
      certainty: z.enum(['certain', 'possible']),
      lost: offset,
    }),
  ).extend({ opened: z.int().describe('Those that opened in the period; the others only grew in it') }),
  nearMisses: excerptOf(z.object({ ...subscriptionNames, from: instant, leastHeadroomSeconds: figure })),
  outages: outageTotals,
  weakestReaders: excerptOf(readerOutage),
  storage: storageTotals,
  growth: excerptOf(z.object({ ...topicNames, sizeBytes: figure, growthBytes: figure })),
  clusters: z.array(clusterOutlook),
  raisesToUndo: excerptOf(
    z.object({ id: z.string(), ...topicNames, change: z.string(), extraBytes: figure, command: z.string() }),
  ),
  savings: excerptOf(topicReview),
  notChecked,
});

export type ApiWeeklyReport = z.infer<typeof weeklyReport>;
