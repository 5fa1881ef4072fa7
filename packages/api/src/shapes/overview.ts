import { z } from 'zod';
import { clusterHealth } from './cluster';
import { channel } from './delivery';
import { problem } from './report';
import { figure, instant, optionalText, segmentSource, statusCounts } from './scalars';

export const overview = z.object({
  now: instant.describe("The server's clock"),
  verdict: z
    .enum(['no-data', 'attention', 'unknown', 'all-clear'])
    .describe('`all-clear` needs fresh data from every cluster, with nothing unknown and no open alert'),
  notChecked: z
    .array(z.string())
    .describe('With `all-clear`, what it does not speak for, as phrases; otherwise empty'),
  clusters: z.array(clusterHealth),
  counts: statusCounts.describe('Subscriptions that are neither dormant nor retired'),
  dormantCounts: statusCounts,
  retired: z.int(),
  stalled: z.int().describe('Those counted as `ok` that have stalled, far from their deadline'),
  noDeadline: z.int().describe('Those of `counts` that are well, with no limit that threatens them'),
  openAlerts: z.int().describe('Those that are firing'),
  openLosses: z.int(),
  activeSilences: z.int(),
  failingChannels: z.array(z.string()),
  blindSpots: z.array(
    z.object({
      cluster: z.string(),
      kind: z.enum([...problem.shape.kind.options, 'stale']),
      message: z.string(),
      readers: problem.shape.readers,
    }),
  ),
});

const clusterStatus = clusterHealth.extend({
  clusterId: optionalText,
  lastSuccessAt: instant.nullable(),
  agent: optionalText.describe('The agent that holds the cluster'),
  brokers: z.array(z.object({ id: z.int(), host: z.string(), port: z.int(), error: optionalText })),
  topics: z.int(),
  partitions: z.int(),
  subscriptions: z.int(),
  unknownSubscriptions: z.int(),
  segmentSources: z.record(segmentSource, z.int()).describe('How many topics rest on each source'),
});

export const systemStatus = z.object({
  now: instant,
  clusters: z.array(clusterStatus),
  awaitedClusters: z.array(z.string()).describe('In the config, and not polled yet'),
  database: z.object({ kind: z.enum(['sqlite', 'postgresql']), sizeBytes: figure, maxBytes: figure }),
  channels: z.array(channel),
});

export type ApiOverview = z.infer<typeof overview>;
export type ApiClusterStatus = z.infer<typeof clusterStatus>;
export type ApiStatus = z.infer<typeof systemStatus>;
