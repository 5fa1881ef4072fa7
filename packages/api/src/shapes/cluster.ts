import { z } from 'zod';
import { reportCluster } from './report';
import { figure, instant, optionalText } from './scalars';

export const clusterHealth = reportCluster
  .extend({
    intervalSeconds: z.number(),
    freshness: z
      .enum(['fresh', 'unreachable', 'stale'])
      .describe('`unreachable`: the agent polls but reads nothing. `stale`: no agent is polling.'),
  })
  .meta({ id: 'ClusterHealth' });

const forecast = figure.describe('A forecast, from the present writes and limits');

export const volumeTopic = z.object({
  topic: z.string(),
  sizeBytes: z.number().describe('Its replicas on this volume'),
  growthBytesPerSecond: forecast,
});

export const volume = z
  .object({
    cluster: z.string(),
    broker: z.int(),
    path: z.string(),
    totalBytes: figure,
    freeBytes: figure,
    used: figure.describe('From 0 to 1'),
    logBytes: figure.describe('The watched replicas on this volume; with `team`, only its own'),
    growthBytesPerSecond: forecast,
    timeToFullSeconds: figure,
    outlook: z.enum(['filling', 'stable', 'unknown']),
    error: optionalText,
    topics: z.array(volumeTopic).describe('The ten that will grow most; `/volume/topics` lists all'),
  })
  .meta({ id: 'Volume' });

export const clusterEvent = z
  .object({
    cluster: z.string(),
    kind: z.string().describe('Such as `config-changed`, `topic-recreated` or `group-stopped`'),
    at: instant,
    topic: z.string(),
    group: optionalText,
    message: z.string(),
    change: z.object({ setting: z.string(), from: z.string(), to: z.string() }).nullable(),
  })
  .meta({ id: 'Event' });

export const poll = z.object({ cluster: z.string(), at: instant, pollSeconds: figure, error: optionalText });

export type ApiClusterHealth = z.infer<typeof clusterHealth>;
export type ApiVolume = z.infer<typeof volume>;
export type ApiEvent = z.infer<typeof clusterEvent>;
export type ApiPoll = z.infer<typeof poll>;
