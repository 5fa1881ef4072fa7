import type { Limit, TopicConfig, Unlimited } from '../model/snapshot';
import { SECOND } from '../text/duration';

export function limitValue(setting: number | Unlimited): number {
  return setting === 'unlimited' ? Infinity : setting;
}

/** Infinity where time deletes nothing. */
export function timeLimitMs(config: TopicConfig | null): number {
  return config?.deletes ? limitValue(config.retentionMs) : Infinity;
}

/** Infinity where size deletes nothing. */
export function sizeLimitBytes(config: TopicConfig | null): number {
  return config?.deletes ? limitValue(config.retentionBytes) : Infinity;
}

/** Settings that are assumed may leave out a size limit that the service has. */
export function mayLimitSize(config: TopicConfig | null): boolean {
  return sizeLimitBytes(config) < Infinity || config?.source === 'config';
}

/** How long it takes to write so many bytes: no time for none, and for ever without writes. */
export function msToWrite(bytes: number, bytesPerSecond: number | null): number {
  if (bytes <= 0) return 0;
  return bytesPerSecond ? (bytes * SECOND) / bytesPerSecond : Infinity;
}

/** Of two times or durations, one for each limit, which comes first. */
export function bindingLimit(byTime: number, bySize: number): Limit | null {
  if (byTime === Infinity && bySize === Infinity) return null;
  return byTime <= bySize ? 'retention.ms' : 'retention.bytes';
}

/** A limit of zero is used up by anything at all. */
export function shareUsed(amount: number, limit: number): number {
  return amount / Math.max(limit, 1);
}
