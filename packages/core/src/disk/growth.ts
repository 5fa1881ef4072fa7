import { countPerSecond } from '../log/counter-history';
import { freesBytesUnforeseen } from '../log/partition-log';
import type { PartitionView } from '../log/partition-view';
import { SECOND } from '../text/duration';
import { holdsFutureRecord } from '../topic/findings';

/**
 * How one replica's size will change. It follows from the writes and the limits, never from past sizes, so
 * neither the sawtooth of whole segments nor a replica that is being copied counts as growth.
 */
export interface Growth {
  bytesPerMs: number;
  /** What is there now expires at this rate, from `expiryStartsInMs` on. */
  expiringBytesPerMs: number;
  expiryStartsInMs: number;
  /** From then on, records expire as fast as they are written. */
  levelsOffInMs: number;
  /** What the size limit leaves room for. */
  roomBytes: number;
}

const NO_EXPIRY = { expiringBytesPerMs: 0, expiryStartsInMs: 0, levelsOffInMs: Infinity };

/** Null while the write rate or the limits are not known. */
export function growthOf(view: PartitionView): Growth | null {
  const { config, log, sizeBytes, timeLimitMs } = view;
  if (!config || sizeBytes === null) return null;
  const roomBytes = Math.max(0, view.sizeLimitBytes - sizeBytes);
  if (freesBytesUnforeseen(config, log)) {
    const bytesPerMs = Math.max(0, log.floor?.bytesPerSecond ?? 0) / SECOND;
    return { ...NO_EXPIRY, bytesPerMs, levelsOffInMs: timeLimitMs, roomBytes };
  }
  const bytesPerSecond = countPerSecond(log.rates.sustained, view.settings.peakSpanMs);
  // In the first minutes one burst would pass for the lasting rate.
  if (bytesPerSecond === null || view.now - log.firstSeenAt < view.settings.recentRateMs) return null;
  const bytesPerMs = bytesPerSecond / SECOND;
  if (timeLimitMs === Infinity) return { ...NO_EXPIRY, bytesPerMs, roomBytes };
  if (holdsFutureRecord(view)) {
    return {
      ...NO_EXPIRY,
      bytesPerMs,
      levelsOffInMs: view.newestPoint.timestamp - view.now + timeLimitMs,
      roomBytes,
    };
  }
  const spanMs = Math.max(view.now - (view.oldestRecordAt ?? view.now), SECOND);
  return {
    bytesPerMs,
    expiringBytesPerMs: sizeBytes / spanMs,
    expiryStartsInMs: Math.max(0, timeLimitMs - spanMs),
    levelsOffInMs: timeLimitMs,
    roomBytes,
  };
}

/** The change in size after so long; negative for a log that is shrinking. */
export function bytesGainedAfter(growth: Growth, afterMs: number): number {
  const elapsedMs = Math.min(afterMs, growth.levelsOffInMs);
  const expired = growth.expiringBytesPerMs * Math.max(0, elapsedMs - growth.expiryStartsInMs);
  return Math.min(growth.bytesPerMs * elapsedMs - expired, growth.roomBytes);
}

/** The most that it gains at any time up to then. It is fastest at first, so that is at a turn or at the end. */
export function mostBytesGainedBy(growth: Growth, byMs: number): number {
  const beforeExpiry = bytesGainedAfter(growth, Math.min(growth.expiryStartsInMs, byMs));
  return Math.max(beforeExpiry, bytesGainedAfter(growth, byMs));
}
