import { ACTIVITIES, type ClusterFacts, type SubscriptionMemory, type TopicMemory } from '@tideline/core';
import { z } from 'zod';
import { readerType, topicConfig } from './current';
import { loss } from './history';
import { flag, limit, number, numberOrNull, offset, text, textOrNull } from './record';

/** A table is one list, row after row. */
const numbers = z.array(number);

export const clusterFacts = z.toZod<ClusterFacts>()(
  z.object({
    clusterId: textOrNull,
    commitRetentionMs: numberOrNull,
    clockBehindMs: number.default(0),
    volumes: z.array(z.object({ broker: number, path: text })),
    disproved: z
      .array(z.object({ reader: text, topic: text, partition: number, offset: text, end: textOrNull }))
      .default([]),
  }),
);

const survey = z.object({ at: number, edge: number, timestamp: numberOrNull }).nullable();

const byteCount = z.object({
  ledger: z.object({ points: numbers, measuredFrom: number }),
  accepted: z.object({ start: number, end: number, sizeBytes: number, leader: numberOrNull }),
  doubting: flag,
  purged: flag.default(false),
  deletionsBytes: numbers,
});

const floor = z.object({
  periodStartedAt: number,
  leastBytes: number,
  previousLeastBytes: numberOrNull,
  bytesPerSecond: numberOrNull,
});

const log = z.object({
  origin: number,
  firstSeenAt: number,
  seenAt: number,
  start: number,
  end: number,
  grewAt: numberOrNull,
  ends: numbers,
  byteCount: byteCount.nullable(),
  rates: z.object({ recent: numbers, sustained: numbers, peaks: numbers }),
  floor: floor.nullable(),
  timeline: numbers,
  rolls: numbers,
  ceiling: z.object({ position: number, timestamp: number }).nullable(),
  oldest: survey,
  newest: survey,
  followsClock: flag,
  keptRecords: numberOrNull.default(null),
  lastDeletion: z.object({ records: number, firstAt: number }).nullable().default(null),
  segmentsGrewFrom: numberOrNull.default(null),
});

export const topicMemory = z.toZod<TopicMemory>()(
  z.object({
    topic: text,
    topicId: text,
    idFromBroker: flag,
    internal: flag,
    listedAt: number,
    config: topicConfig.nullable(),
    raises: z.partialRecord(limit, z.object({ at: number, from: number })),
    reverted: z.object({ at: number, message: text }).nullable(),
    unguarded: z.object({ since: number, told: flag }).nullable().default(null),
    logs: z.array(log.nullable()),
  }),
);

const point = z.object({ position: number, timestamp: number, ceiling: number }).nullable();
const advance = z.object({ at: number, position: number, lagAgeMs: numberOrNull, unreadBytes: numberOrNull });
const dip = z.object({ peakUsed: number, turnedCritical: flag });

const look = z.object({
  at: number,
  commit: offset,
  start: offset,
  end: offset,
  activity: z.enum(ACTIVITIES),
  troubled: flag.default(false),
  limit: limit.nullable(),
  firstUnreadAt: numberOrNull,
});

const cursor = z.object({
  commit: offset,
  uncommitted: z.object({ arrivalsFrom: offset, quietAt: number, counts: flag }).nullable().default(null),
  firstSeenAt: number,
  movedAt: numberOrNull,
  ownedAt: numberOrNull,
  markersEnd: offset.nullable(),
  markersAt: numberOrNull.default(null),
  overtakenAt: numberOrNull.default(null),
  owesSince: numberOrNull.default(null),
  wentBack: z.object({ from: number, times: number }).nullable().default(null),
  reachedEnd: flag.default(false),
  bracket: z.object({ below: point, above: point }),
  progress: z.object({
    advances: z.array(advance),
    waitingSince: number,
    waitsMs: numbers,
    rewoundAt: numberOrNull,
    rewinds: number.default(0),
  }),
  alarm: z.object({
    held: z.enum(['warning', 'critical']).nullable(),
    dip: dip.nullable(),
    pastDips: z.array(dip.and(z.object({ endedAt: number }))),
  }),
  previous: look.nullable(),
});

export const subscriptionMemory = z.toZod<SubscriptionMemory>()(
  z.object({
    group: text,
    topic: text,
    topicId: text,
    firstSeenAt: number,
    readerType,
    outside: z
      .object({ source: text, reportsItself: flag, staleSince: numberOrNull })
      .nullable()
      .default(null),
    unproven: z.enum(['alive', 'idle', 'named', 'dormant']).default('idle'),
    lastProgressAt: numberOrNull,
    lastMemberAt: numberOrNull,
    lastGroupMemberAt: numberOrNull,
    commitsGoneAt: numberOrNull,
    purges: flag.default(false),
    standingStill: flag.nullable(),
    worstLagAge: z.object({ since: number, ms: number, previousMs: number }).nullable(),
    wait: z
      .object({ partition: number, pausedAt: number, since: number, seenAt: number, stalled: flag })
      .nullable()
      .default(null),
    pauses: z.array(z.object({ from: number, to: number })).default([]),
    halts: z.object({ endedAt: number, ms: number }).nullable().default(null),
    writes: z
      .object({
        usual: number,
        measuredMs: number,
        seenAt: number,
        rise: z.object({ at: number, peak: number }).nullable(),
      })
      .nullable()
      .default(null),
    cursors: z.array(cursor.nullable()),
    openLoss: loss.nullable(),
    lossCount: number,
  }),
);
