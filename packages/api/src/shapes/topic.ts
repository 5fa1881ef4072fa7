import { z } from 'zod';
import { retentionCut } from './advice';
import { reportTopicPartition } from './report';
import { topicReview, withheld } from './review';
import { figure, instant, optionalText, orUnlimited, retentionLimit, segmentSource, team } from './scalars';

const topicConfig = z
  .object({
    retentionMs: orUnlimited,
    retentionBytes: orUnlimited.describe('For each partition'),
    inherited: z.array(retentionLimit).describe('The limits that the topic takes from its broker'),
    segmentBytes: z.number(),
    segmentMs: z.number(),
    deletes: z.boolean(),
    compacts: z.boolean(),
    tiered: z.boolean(),
    source: z.enum(['broker', 'config']),
  })
  .meta({ id: 'TopicConfig', description: "Kafka's settings, in Kafka's units" });

export const topic = z
  .object({
    cluster: z.string(),
    topic: z.string(),
    topicId: z.string(),
    internal: z.boolean(),
    error: optionalText,
    config: topicConfig.or(z.null()),
    partitionCount: z.int(),
    sizeBytes: figure.describe("One copy: the leaders' sizes"),
    diskBytes: figure.describe('Every replica'),
    segments: figure,
    segmentsSource: segmentSource.nullable(),
    writeBytesPerSecond: figure,
    writeRecordsPerSecond: figure,
    oldestRecordAgeSeconds: figure.describe('The retention that the topic really has'),
    readers: z.int().describe('How many groups have commits here'),
    findings: z.array(
      z.object({ kind: z.string(), severity: z.enum(['info', 'warning']), message: z.string() }),
    ),
    team,
  })
  .meta({ id: 'Topic' });

export const topicRow = topic.extend({
  growthBytesPerDay: figure.describe(
    'Past growth of one copy, as in `/trends/topics`; null with too little history',
  ),
  worstLagSeconds: figure.describe('The worst lag age of any reader in the days of evidence'),
  evidenceDays: figure,
  notChecked: z.array(z.string()).describe('The readers that the suggestion does not allow for, as phrases'),
  suggestion: retentionCut.or(z.null()).describe('The worst lag age plus the outage allowance'),
  withheld: withheld.nullable().describe('Why there is no suggestion'),
  ...topicReview.pick({ change: true, diskChangeBytes: true, sizeLimitBinds: true }).shape,
});

export const topicPartition = reportTopicPartition
  .extend({
    leader: figure,
    error: optionalText,
    replicas: z.array(z.object({ broker: z.int(), path: z.string(), sizeBytes: z.number() })),
    writeBytesPerSecond: figure,
    writeRecordsPerSecond: figure,
    oldestRecordAt: instant.nullable(),
    windowSeconds: figure,
  })
  .meta({ id: 'TopicPartition' });

export type ApiTopicConfig = z.infer<typeof topicConfig>;
export type ApiTopic = z.infer<typeof topic>;
export type ApiTopicRow = z.infer<typeof topicRow>;
export type ApiTopicPartition = z.infer<typeof topicPartition>;

const likelyReader = z.enum(['spark', 'mirror-maker']);

export const uncoveredTopic = topic
  .pick({
    cluster: true,
    topic: true,
    team: true,
    config: true,
    sizeBytes: true,
    writeRecordsPerSecond: true,
    oldestRecordAgeSeconds: true,
  })
  .extend({
    likelyReaders: z.array(likelyReader).describe('Those that the cluster shows signs of on this very topic'),
    notChecked: z
      .array(z.string())
      .describe('Who may read it without Tideline knowing how far they are, as phrases'),
  });

export const readerHint = z.object({
  cluster: z.string(),
  readerType: likelyReader,
  topics: z.array(z.string()).describe('None where the cluster does not show which it reads'),
  evidence: z.string(),
});

export type ApiUncoveredTopic = z.infer<typeof uncoveredTopic>;
export type ApiReaderHint = z.infer<typeof readerHint>;
