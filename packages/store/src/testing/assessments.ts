import {
  type ClusterAssessment,
  DAY,
  type Exposure,
  HOUR,
  type LossIncident,
  type SubscriptionAssessment,
  type TopicAssessment,
  type TopicPartitionAssessment,
} from '@tideline/core';

/** Plain, healthy values for the store's tests, which override what they are about. */

export function aPartition(
  partition: number,
  fields: Partial<TopicPartitionAssessment> = {},
): TopicPartitionAssessment {
  return {
    partition,
    leader: 1,
    error: null,
    start: 100n,
    end: 9100n,
    sizeBytes: 1000,
    replicas: [{ broker: 1, path: '/data', sizeBytes: 1000 }],
    bytesWritten: 0,
    segments: 3,
    segmentsSource: 'disk',
    writeBytesPerSecond: 12.5,
    peakBytesPerSecond: 20,
    writeRecordsPerSecond: 0.25,
    oldestRecordAt: null,
    windowMs: DAY,
    ...fields,
  };
}

export function aTopic(topic: string, fields: Partial<TopicAssessment> = {}): TopicAssessment {
  return {
    topic,
    topicId: 'first',
    internal: false,
    error: null,
    config: {
      retentionMs: DAY,
      retentionBytes: 'unlimited',
      inherited: [],
      segmentBytes: 1 << 20,
      segmentMs: HOUR,
      deletes: true,
      compacts: false,
      tiered: false,
      source: 'broker',
    },
    sizeBytes: 2000,
    diskBytes: 2000,
    segments: 6,
    segmentsSource: 'disk',
    writeBytesPerSecond: 25,
    writeRecordsPerSecond: 0.5,
    oldestRecordAgeMs: HOUR,
    heldMs: HOUR,
    sizeWindowMs: null,
    cutDoubt: null,
    readers: 1,
    findings: [],
    raisedFrom: null,
    hold: null,
    partitions: [aPartition(0), aPartition(1)],
    ...fields,
  };
}

const HEALTHY: Exposure = {
  status: 'ok',
  reason: null,
  activity: 'keeping-up',
  lag: 10n,
  lost: 0n,
  lagAgeMs: 1000,
  unreadBytes: 500,
  retentionUsed: 0.01,
  windowMs: DAY,
  headroomMs: 23 * HOUR,
  bareHeadroomMs: 23 * HOUR,
  limit: 'retention.ms',
  earliestLossAt: null,
  expectedLossAt: null,
  estimated: false,
  timeToLossMs: null,
  timeToCatchUpMs: null,
  readRecordsPerSecond: 0.5,
  writeRecordsPerSecond: 0.5,
  neededRecordsPerSecond: null,
};

export function aSubscription(
  group: string,
  topic: string,
  fields: Partial<SubscriptionAssessment> = {},
  committed = 9090n,
): SubscriptionAssessment {
  const span = { from: 100n, to: 9100n, segments: 1, sizeBytes: 1000, expiresAt: null, active: true };
  return {
    ...HEALTHY,
    group,
    topic,
    topicId: 'first',
    readerType: 'consumer-group',
    staleSince: null,
    firstSeenAt: 0,
    lastProgressAt: null,
    members: 1,
    dormant: false,
    retired: false,
    risk: 'ok',
    labels: {},
    cause: null,
    debt: null,
    stalledSince: null,
    rule: {
      name: 'default',
      runbookUrl: null,
      pageDormant: false,
      stalledForMs: HOUR,
      maxLagAgeMs: null,
      pageStalled: false,
      pageLagAge: false,
      warningMs: HOUR,
      criticalMs: null,
    },
    partitionsCovered: 2,
    sizeLimitChecked: true,
    sizeLimitObserved: false,
    standing: 'alive',
    doubt: null,
    commitExpiry: null,
    commitsGoneAt: null,
    worstLagAgeMs: null,
    lossId: null,
    lossCertainty: null,
    partitions: [0, 1].map((partition) => ({
      ...HEALTHY,
      partition,
      committed,
      start: 100n,
      end: 9100n,
      owner: partition === 0 ? { clientId: 'reader', host: '/10.0.0.1' } : null,
      blockedByTransaction: false,
      mayBeMarkers: false,
      segmentMap: partition === 0 ? { source: 'disk', spans: [span] } : null,
    })),
    ...fields,
  };
}

export function anAssessment(sampledAt: number, fields: Partial<ClusterAssessment> = {}): ClusterAssessment {
  const subscriptions = fields.subscriptions ?? [aSubscription('billing', 'orders')];
  const names = (field: 'group' | 'topic'): string[] => [
    ...new Set(subscriptions.map((each) => each[field])),
  ];
  return {
    cluster: 'main',
    clusterId: 'cluster-id',
    simulated: false,
    sampledAt,
    error: null,
    problems: [],
    brokers: [],
    volumes: [
      {
        broker: 1,
        path: '/data',
        totalBytes: 1e12,
        freeBytes: 4e11,
        error: null,
        logBytes: 2000,
        growthBytesPerSecond: 0,
        timeToFullMs: null,
        outlook: 'stable',
        topics: [],
      },
    ],
    tooling: {
      managedBy: 'kafka-configs',
      bootstrap: ['kafka:9092'],
      commandConfig: null,
      namespace: null,
      holdTopics: [],
    },
    readerHints: [],
    pricePerGiBMonth: null,
    topics: names('topic').map((topic) => aTopic(topic)),
    groups: names('group').map((group) => ({
      group,
      type: 'classic',
      source: null,
      state: 'Stable',
      members: [],
      error: null,
    })),
    subscriptions,
    losses: [],
    events: [],
    limitChanges: [],
    notices: [],
    ...fields,
  };
}

export function aLoss(id: string, openedAt: number, fields: Partial<LossIncident> = {}): LossIncident {
  const range = {
    partition: 0,
    from: 10n,
    to: 100n,
    detectedAt: openedAt,
    recordsFrom: null,
    recordsTo: null,
  };
  return {
    id,
    cluster: 'main',
    group: 'billing',
    topic: 'orders',
    topicId: 'first',
    openedAt,
    updatedAt: openedAt,
    closedAt: null,
    atFirstSight: false,
    certainty: 'certain',
    markersOnly: false,
    ranges: [{ ...range, cause: 'retention.ms', certainty: 'certain' }],
    commitsBefore: [{ partition: 0, offset: 10n }],
    ...fields,
  };
}
