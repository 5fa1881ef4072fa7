import {
  ACTIVITIES,
  CAUSE_KINDS,
  DEFAULT_STALLED_FOR_MS,
  type GroupAssessment,
  PROBLEM_KINDS,
  READER_TYPES,
  STATUSES,
  type SubscriptionAssessment,
  type SubscriptionPartitionAssessment,
  type TopicAssessment,
  type TopicPartitionAssessment,
} from '@tideline/core';
import { z } from 'zod';
import type { ClusterState, Sparkline } from '../types/current';
import { certainty } from './history';
import {
  flag,
  labels,
  limit,
  number,
  numberOrNull,
  numberOrUnlimited,
  offset,
  packed,
  text,
  textOrNull,
} from './record';

const status = z.enum(STATUSES);
const segmentSource = z.enum(['disk', 'wire', 'jmx', 'estimate']);
const offsetOrNull = offset.nullable();

const exposure = {
  status,
  reason: textOrNull,
  activity: z.enum(ACTIVITIES),
  lag: offsetOrNull,
  lost: offsetOrNull,
  lagAgeMs: numberOrNull,
  unreadBytes: numberOrNull,
  retentionUsed: numberOrNull,
  windowMs: numberOrNull,
  headroomMs: numberOrNull,
  bareHeadroomMs: numberOrNull,
  limit: limit.nullable(),
  earliestLossAt: numberOrNull,
  expectedLossAt: numberOrNull,
  estimated: flag,
  timeToLossMs: numberOrNull,
  timeToCatchUpMs: numberOrNull,
  readRecordsPerSecond: numberOrNull,
  writeRecordsPerSecond: numberOrNull,
  neededRecordsPerSecond: numberOrNull,
};

/** 0.1.0 did not store it, and the next poll tells a share group. */
export const readerType = z.enum(READER_TYPES).default('consumer-group');
export const causeKind = z.enum(CAUSE_KINDS);
export const cause = z
  .object({ kind: causeKind, summary: text, nextStep: text, partitions: z.array(number) })
  .nullable()
  .default(null);

const storedSubscription = z
  .toZod<Omit<SubscriptionAssessment, 'partitions'>>()(
    z.object({
      ...exposure,
      group: text,
      topic: text,
      topicId: text,
      readerType,
      staleSince: numberOrNull.default(null),
      firstSeenAt: number,
      lastProgressAt: numberOrNull,
      worstLagAgeMs: numberOrNull,
      members: numberOrNull,
      standing: z.enum(['alive', 'idle', 'named', 'dormant']).default('alive'),
      dormant: flag,
      retired: flag,
      risk: status.exclude(['lost']),
      doubt: z.enum(['markers', 'no-commit']).nullable().default(null),
      cause,
      debt: z.object({ waitMs: number, patienceMs: number, ageMs: number }).nullable().default(null),
      stalledSince: numberOrNull.default(null),
      labels,
      rule: z.object({
        name: text,
        runbookUrl: textOrNull,
        pageDormant: flag,
        stalledForMs: numberOrNull.default(DEFAULT_STALLED_FOR_MS),
        maxLagAgeMs: numberOrNull.default(null),
        pageStalled: flag.default(false),
        pageLagAge: flag.default(false),
        warningMs: numberOrNull,
        criticalMs: numberOrNull,
      }),
      partitionsCovered: number,
      sizeLimitChecked: flag,
      sizeLimitObserved: flag.default(false),
      commitExpiry: z.object({ at: number, exact: flag, retentionMs: number }).nullable(),
      commitsGoneAt: numberOrNull,
      lossId: textOrNull,
      lossCertainty: certainty.nullable().default(null),
    }),
  )
  // 0.1.0 stored no standing.
  .overwrite((stored) => (stored.dormant ? { ...stored, standing: 'dormant' as const } : stored));

/** 0.1.0 kept the labels with the rule. */
const subscription = z.preprocess(
  (stored: { labels?: unknown; rule?: { labels?: unknown } } | null) => ({
    labels: stored?.rule?.labels,
    ...stored,
  }),
  storedSubscription,
);

const span = z.object({
  from: offset,
  to: offset,
  segments: number,
  sizeBytes: numberOrNull,
  expiresAt: numberOrNull,
  active: flag,
});

const subscriptionPartition = z.toZod<SubscriptionPartitionAssessment>()(
  z.object({
    ...exposure,
    partition: number,
    committed: offsetOrNull,
    start: offsetOrNull,
    end: offsetOrNull,
    owner: z.object({ clientId: text, host: text }).nullable(),
    blockedByTransaction: flag,
    mayBeMarkers: flag.default(false),
    segmentMap: z.object({ source: segmentSource, spans: z.array(span) }).nullable(),
  }),
);

export const limitSettings = z.object({
  retentionMs: numberOrUnlimited,
  retentionBytes: numberOrUnlimited,
  inherited: z.array(limit).default([]),
});

export const topicConfig = limitSettings.extend({
  segmentBytes: number,
  segmentMs: number,
  deletes: flag,
  compacts: flag,
  tiered: flag,
  source: z.enum(['broker', 'config']),
});

const finding = z.object({
  kind: z.enum([
    'unlimited-growth',
    'future-timestamps',
    'outlives-retention',
    'no-committed-readers',
    'window-too-short',
    'skewed-partitions',
    'raise-reverted',
  ]),
  severity: z.enum(['info', 'warning']),
  message: text,
});

const logFigures = {
  error: textOrNull,
  sizeBytes: numberOrNull,
  segments: numberOrNull,
  segmentsSource: segmentSource.nullable(),
  writeBytesPerSecond: numberOrNull,
  writeRecordsPerSecond: numberOrNull,
};

const topic = z.toZod<Omit<TopicAssessment, 'partitions'>>()(
  z.object({
    ...logFigures,
    topic: text,
    topicId: text,
    internal: flag,
    config: topicConfig.nullable(),
    diskBytes: numberOrNull,
    oldestRecordAgeMs: numberOrNull,
    heldMs: numberOrNull.default(null),
    sizeWindowMs: numberOrNull.default(null),
    readers: number,
    cutDoubt: z.enum(['readers-unknown', 'reader-behind']).nullable().default('readers-unknown'),
    findings: z.array(finding),
    raisedFrom: limitSettings.nullable().default(null),
    hold: z
      .object({ sentence: text, pagesFor: z.array(text) })
      .nullable()
      .default(null),
  }),
);

const topicPartition = z.toZod<TopicPartitionAssessment>()(
  z.object({
    ...logFigures,
    partition: number,
    leader: numberOrNull,
    start: offsetOrNull,
    end: offsetOrNull,
    replicas: z.array(z.object({ broker: number, path: text, sizeBytes: number })),
    bytesWritten: numberOrNull,
    peakBytesPerSecond: numberOrNull,
    oldestRecordAt: numberOrNull,
    windowMs: numberOrNull,
  }),
);

const assignment = z.array(z.object({ topic: text, partitions: z.array(number) }));

const group = z.toZod<GroupAssessment>()(
  z.object({
    group: text,
    type: text,
    source: textOrNull.default(null),
    state: textOrNull,
    members: z.array(z.object({ id: text, clientId: text, host: text, assignment })).nullable(),
    error: textOrNull,
  }),
);

const problem = z.object({
  kind: z.enum(PROBLEM_KINDS),
  input: z.enum([
    'broker',
    'topics',
    'groups',
    'readers',
    'sizes',
    'volumes',
    'topic-config',
    'broker-config',
    'segments',
    'timestamps',
  ]),
  message: text,
  source: text.optional(),
  readers: z.object({ topic: text, groups: z.array(text) }).optional(),
});

const broker = z.object({
  id: number,
  host: text,
  port: number,
  error: textOrNull,
  retentionCheckIntervalMs: numberOrNull,
  cleanerBackoffMs: numberOrNull,
  commitRetentionMs: numberOrNull,
  defaults: z.partialRecord(limit, numberOrUnlimited).optional(),
});

const volume = z.object({
  broker: number,
  path: text,
  totalBytes: numberOrNull,
  freeBytes: numberOrNull,
  error: textOrNull,
  logBytes: numberOrNull,
  growthBytesPerSecond: numberOrNull,
  timeToFullMs: numberOrNull,
  outlook: z.enum(['filling', 'stable', 'unknown']),
  topics: z.array(z.object({ topic: text, sizeBytes: number, growthBytesPerSecond: numberOrNull })),
});

const cluster = z.toZod<ClusterState>()(
  z.object({
    cluster: text,
    clusterId: textOrNull,
    simulated: flag,
    sampledAt: number,
    error: textOrNull,
    problems: z.array(problem),
    brokers: z.array(broker),
    volumes: z.array(volume),
    tooling: z.object({
      managedBy: z.enum(['kafka-configs', 'rpk', 'strimzi', 'terraform']),
      bootstrap: z.array(text),
      commandConfig: textOrNull,
      namespace: textOrNull,
      holdTopics: z.array(text).default([]),
    }),
    readerHints: z
      .array(
        z.object({ readerType: z.enum(['spark', 'mirror-maker']), topics: z.array(text), evidence: text }),
      )
      .default([]),
    pricePerGiBMonth: numberOrNull.default(null),
    durationMs: number,
    intervalMs: number,
    lastSuccessAt: numberOrNull,
    counts: z.object({ topics: number, partitions: number, groups: number, subscriptions: number }),
    segmentSources: z.partialRecord(segmentSource, number),
  }),
);

const sparkline = z.toZod<Sparkline>()(
  z.object({ from: number, stepMs: number, values: z.array(numberOrNull) }),
);

export const CLUSTER = packed('Cluster', cluster);
export const GROUP = packed('CurrentGroup', group);
export const SUBSCRIPTION = packed('CurrentSubscription', subscription);
export const SUBSCRIPTION_PARTITIONS = packed('CurrentSubscription', z.array(subscriptionPartition));
export const SPARKLINE = packed('CurrentSubscription', sparkline);
export const TOPIC = packed('CurrentTopic', topic);
export const TOPIC_PARTITIONS = packed('CurrentTopic', z.array(topicPartition));
