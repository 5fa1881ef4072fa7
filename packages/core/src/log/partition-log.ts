import type { ForecastSettings } from '../model/settings';
import type { PartitionSnapshot, TopicConfig } from '../model/snapshot';
import { type ByteCount, countBytes, startByteCount } from './byte-count';
import { type CounterHistory, lastStepMs, recordCount } from './counter-history';
import { ledgerTotal } from './ledger';
import { followFloor, type SizeFloor } from './size-floor';
import { dropPointsBefore, type Timeline } from './timeline';
import { emptyWriteRates, recordWrites, type WriteRates } from './write-rates';

/**
 * All that is remembered of one partition, as plain JSON. It counts in positions: offsets less `origin`,
 * which stay exact as numbers however large the offsets are.
 */
export interface PartitionLog {
  origin: number;
  firstSeenAt: number;
  seenAt: number;
  start: number;
  end: number;
  /** The last poll at which the end had moved. */
  grewAt: number | null;
  ends: CounterHistory;
  byteCount: ByteCount | null;
  rates: WriteRates;
  floor: SizeFloor | null;
  timeline: Timeline;
  /** The lookups that found where `segment.ms` rolled the log, apart so that thinning cannot break their chain. */
  rolls: Timeline;
  /** No record before `position` is at or after `timestamp`. */
  ceiling: { position: number; timestamp: number } | null;
  oldest: Survey | null;
  newest: Survey | null;
  /** A lookup found the newest record stamped with the time of its arrival. */
  followsClock: boolean;
  /** How many records a size limit that cannot be read was seen to keep, at the least. */
  keptRecords: number | null;
  /** What the last deletion took, if it fell between two polls in a row. The segment after it was rolled alike. */
  lastDeletion: { records: number; firstAt: number } | null;
  /** The end when `segment.ms` or `segment.bytes` was last raised. Older segments are shorter than those settings say. */
  segmentsGrewFrom: number | null;
}

/** A lookup of one end of the log. */
export interface Survey {
  at: number;
  /** The start or the end at that time. */
  edge: number;
  /** Null if the broker found no record with a timestamp. */
  timestamp: number | null;
}

const LARGEST_PLAIN_OFFSET = 2n ** 52n;
const FLOOR_PERIOD_IN_PEAK_SPANS = 24;

export function positionOf(log: PartitionLog, offset: bigint): number {
  return Number(log.origin === 0 ? offset : offset - BigInt(log.origin));
}

export function offsetOf(log: PartitionLog, position: number): bigint {
  const offset = BigInt(Math.round(position));
  return log.origin === 0 ? offset : BigInt(log.origin) + offset;
}

export function leaderSize({ replicas, leader }: PartitionSnapshot): number | null {
  for (const { broker, sizeBytes } of replicas) if (broker === leader) return sizeBytes;
  return null;
}

function newLog(at: number, start: bigint): PartitionLog {
  return {
    origin: start < LARGEST_PLAIN_OFFSET ? 0 : Number(start),
    firstSeenAt: at,
    seenAt: at,
    start: -Infinity,
    end: Infinity,
    grewAt: null,
    ends: [],
    byteCount: null,
    rates: emptyWriteRates(),
    floor: null,
    ...noTimestamps(),
    keptRecords: null,
    lastDeletion: null,
    segmentsGrewFrom: null,
  };
}

export interface LogObservation {
  at: number;
  start: bigint;
  end: bigint;
  partition: PartitionSnapshot;
  config: TopicConfig | null;
}

export function observeLog(
  known: PartitionLog | null,
  seen: LogObservation,
  settings: ForecastSettings,
): PartitionLog {
  // An end that moved back was truncated: other records will take those offsets.
  const log = known && positionOf(known, seen.end) >= known.end ? known : newLog(seen.at, seen.start);
  const start = positionOf(log, seen.start);
  const end = positionOf(log, seen.end);
  if (start !== log.start) {
    const firstAt = log.oldest?.edge === log.start ? log.oldest.timestamp : null;
    const wasSeen = firstAt !== null && seen.at - log.seenAt < settings.recentRateMs;
    log.lastDeletion = wasSeen && start > log.start ? { records: start - log.start, firstAt } : null;
    dropPointsBefore(log.timeline, start);
    dropPointsBefore(log.rolls, start);
  }
  if (end > log.end) log.grewAt = seen.at;
  log.seenAt = seen.at;
  log.start = start;
  log.end = end;
  recordCount(log.ends, seen.at, end, settings.recentRateMs);
  observeSize(log, seen, settings);
  return log;
}

function observeSize(
  log: PartitionLog,
  { at, partition, config }: LogObservation,
  settings: ForecastSettings,
): void {
  const sizeBytes = leaderSize(partition);
  if (sizeBytes === null) return;
  const sample = { start: log.start, end: log.end, sizeBytes, leader: partition.leader };
  const followsOn = lastStepMs(log.ends) < settings.recentRateMs;
  if (log.byteCount) countBytes(log.byteCount, sample, config, followsOn);
  else log.byteCount = startByteCount(sample);
  if (!log.byteCount.doubting) recordWrites(log.rates, at, ledgerTotal(log.byteCount.ledger), settings);
  if (config && freesBytesUnforeseen(config, log)) {
    log.floor = followFloor(log.floor, at, sizeBytes, FLOOR_PERIOD_IN_PEAK_SPANS * settings.peakSpanMs);
  }
}

type Timestamps = Pick<PartitionLog, 'timeline' | 'rolls' | 'ceiling' | 'oldest' | 'newest' | 'followsClock'>;

export function noTimestamps(): Timestamps {
  return { timeline: [], rolls: [], ceiling: null, oldest: null, newest: null, followsClock: false };
}

/** Compaction, tiering, or an application that purges what it has read: only that moves an unlimited log's start. */
export function freesBytesUnforeseen(config: TopicConfig, log: PartitionLog): boolean {
  const unlimited = config.retentionMs === 'unlimited' && config.retentionBytes === 'unlimited';
  return config.compacts || config.tiered || (unlimited && log.origin + log.start > 0);
}
