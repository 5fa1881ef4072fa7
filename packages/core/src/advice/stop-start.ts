import type { StopQuestion, StopSubject } from '../model/advice';
import { isStandingStill } from '../reader/cursor';
import { usualLag } from './rhythm';

/** When a group reads its last record before the stop, and how far behind it then is. */
export interface StopStart {
  at: number;
  lagAgeMs: number;
  /** The stop begins where the group stands now, so the deadline on its page is the answer. */
  isNow: boolean;
  /** It is between two runs of a batch then, and has committed nothing since the last. */
  isBatch: boolean;
}

export function stopStart(
  { cluster, from, now }: StopQuestion,
  { subscription, past }: StopSubject,
): StopStart {
  const { activity, readRecordsPerSecond, writeRecordsPerSecond } = subscription;
  const lagAgeMs = subscription.lagAgeMs ?? 0;
  const usual = from > now ? usualLag(subscription, past, cluster.sampledAt, from) : null;
  if (usual && (usual.runsBefore || !isStandingStill(activity)) && activity !== 'falling-behind')
    return { at: from, lagAgeMs: usual.lagAgeMs, isNow: false, isBatch: true };
  if (from <= now || isStandingStill(activity))
    return { at: cluster.sampledAt, lagAgeMs, isNow: true, isBatch: false };
  const readShare =
    activity === 'falling-behind' ? (readRecordsPerSecond ?? 0) / (writeRecordsPerSecond || 1) : 1;
  const slippedMs = Math.max(0, 1 - readShare) * (from - cluster.sampledAt);
  return { at: from, lagAgeMs: lagAgeMs + slippedMs, isNow: false, isBatch: false };
}
