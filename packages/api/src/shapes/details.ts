import { z } from 'zod';
import { remedy } from './advice';
import { alert, timelineEntry, told } from './alert';
import { clusterEvent, clusterHealth } from './cluster';
import { retirement, silence } from './decision';
import { delivery } from './delivery';
import { wholeLossIncident } from './loss';
import { instant, optionalText } from './scalars';
import { subscriptionSeries } from './series';
import { group, segmentMap, subscription, subscriptionPartition } from './subscription';
import { topic, topicPartition } from './topic';

export const subscriptionDetail = z.object({
  cluster: clusterHealth,
  summary: z.string().describe('One sentence: what will be lost, when and why'),
  subscription,
  topic,
  partitions: z.array(subscriptionPartition).describe('Worst first'),
  segmentMaps: z.array(segmentMap).describe('Of the three most endangered partitions, and of `partition`'),
  lossAtPaceAt: instant.nullable().describe('When it loses data at the pace of the latest poll'),
  remedy: remedy.or(z.null()),
  mayHold: z.boolean().describe("The agent's config lets Tideline apply the remedy"),
  alerts: z.array(alert).describe('The open ones'),
  silences: z.array(silence).describe('Those that match it and have not ended'),
  retirementId: optionalText,
  retirement: retirement.or(z.null()),
});

export const groupDetail = z.object({
  cluster: clusterHealth,
  group,
  alerts: z.array(alert).describe('The open ones'),
});

export const topicDetail = z.object({
  cluster: clusterHealth,
  topic,
  partitions: z.array(topicPartition),
  configHistory: z.array(clusterEvent).describe('Newest first'),
});

const episodeRecord = z
  .object({
    alerts: z.array(alert),
    losses: z.array(wholeLossIncident),
    timeline: z.array(timelineEntry).describe('Oldest first'),
    silences: z.array(silence),
    deliveries: z.array(delivery),
  })
  .meta({ id: 'IncidentRecord' });

export const alertDetail = episodeRecord.omit({ alerts: true }).extend({ alert, told });
export const lossDetail = episodeRecord.omit({ losses: true }).extend({ loss: wholeLossIncident });

export const postmortem = episodeRecord.extend({
  format: z.literal('tideline-postmortem'),
  version: z.literal(1),
  exportedAt: instant,
  told: told.optional().describe("In an alert's file"),
  history: subscriptionSeries.or(z.null()).describe('Around the incident, as far as it is still stored'),
});

export type ApiSubscriptionDetail = z.infer<typeof subscriptionDetail>;
export type ApiTopicDetail = z.infer<typeof topicDetail>;
export type ApiEpisodeRecord = z.infer<typeof episodeRecord>;
export type ApiAlertDetail = z.infer<typeof alertDetail>;
export type ApiLossDetail = z.infer<typeof lossDetail>;
export type ApiPostmortem = z.infer<typeof postmortem>;
