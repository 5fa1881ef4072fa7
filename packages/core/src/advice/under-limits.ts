import { msToWrite } from '../log/limits';
import type { SubscriptionInContext } from '../model/advice';
import type { Rule } from '../model/settings';
import type { Lines } from '../reader/lines';
import { linesFor } from '../reader/lines';
import type { Limits } from './disk-cost';

/** How a reader would stand under other limits. Segments are left out, so data may last longer. */
export interface Prospect extends Lines {
  /** Negative once records are past a limit. */
  leftMs: number;
  windowMs: number;
  recordsLost: number;
}

interface Backlog {
  lag: number;
  lagAgeMs: number | null;
  /** In one partition. */
  unreadBytes: number | null;
  peakBytesPerSecond: number | null;
}

/** Null where a figure that one of the limits needs is not known. */
export function prospectOf(backlog: Backlog, { timeMs, sizeBytes }: Limits, rule: Rule): Prospect | null {
  const { lag, lagAgeMs, peakBytesPerSecond } = backlog;
  const unreadBytes = lag === 0 ? 0 : backlog.unreadBytes;
  if ((lagAgeMs === null && timeMs < Infinity) || (unreadBytes === null && sizeBytes < Infinity)) return null;
  const roomBytes = sizeBytes - (unreadBytes ?? 0);
  const bySizeMs =
    roomBytes < 0
      ? -msToWrite(-roomBytes, peakBytesPerSecond || 1)
      : msToWrite(roomBytes, peakBytesPerSecond);
  const keptShare = Math.min(1, lagAgeMs ? timeMs / lagAgeMs : 1, unreadBytes ? sizeBytes / unreadBytes : 1);
  const windowMs = Math.min(timeMs, msToWrite(sizeBytes, peakBytesPerSecond));
  return {
    leftMs: Math.min(timeMs - (lagAgeMs ?? 0), bySizeMs),
    windowMs,
    ...linesFor(rule, windowMs),
    recordsLost: Math.ceil(lag * (1 - keptShare)),
  };
}

/** One for each partition, by the reader's present position; null for one that cannot be judged. */
export function prospectsOf(
  { topic, subscription }: Omit<SubscriptionInContext, 'cluster'>,
  limits: Limits,
  rule: Rule,
): (Prospect | null)[] {
  return subscription.partitions.map(({ partition, status, lag, lagAgeMs, unreadBytes, mayBeMarkers }) => {
    if (lag === null) return null;
    const peakBytesPerSecond = topic.partitions[partition]?.peakBytesPerSecond ?? null;
    // A reader that always stays a marker short of the end has read everything.
    const isMarker = mayBeMarkers && status === 'ok' && lag === 1n;
    const backlog = isMarker
      ? { lag: 0, lagAgeMs: 0, unreadBytes: 0 }
      : { lag: Number(lag), lagAgeMs, unreadBytes };
    return prospectOf({ ...backlog, peakBytesPerSecond }, limits, rule);
  });
}

/** Under its warning line, now or within `withinMs`. */
export function isAtRisk(prospect: Prospect | null, withinMs = 0): boolean {
  return prospect !== null && prospect.leftMs - withinMs <= prospect.warningMs;
}

/** Only the limits that are lower than the present ones: the others can harm nobody. */
export function loweredOf(proposed: Limits, present: Limits): Limits {
  const ifLower = (limit: keyof Limits): number =>
    proposed[limit] < present[limit] ? proposed[limit] : Infinity;
  return { timeMs: ifLower('timeMs'), sizeBytes: ifLower('sizeBytes') };
}
