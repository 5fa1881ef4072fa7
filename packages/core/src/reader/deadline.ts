import { timeOfPassing } from '../log/counter-history';
import { bytesBetween, slackAt } from '../log/ledger';
import { bindingLimit, msToWrite, shareUsed } from '../log/limits';
import { type Bracket, uncertaintyMs } from '../log/lookups/bracket';
import type { PartitionView } from '../log/partition-view';
import { nextCheckAfter } from '../log/retention-checks';
import type { Schedule, ScheduledSegment } from '../log/segments/schedule';
import { segmentIndexAt } from '../log/segments/segment';
import { FUTURE_MARGIN_MS } from '../log/timeline';
import { clamp } from '../math/numbers';
import type { Limit } from '../model/snapshot';
import { SECOND } from '../text/duration';

/** When the record at one position can go, if nobody reads on. Infinity stands for never. */
export interface Deadline {
  lagAgeMs: number | null;
  unreadBytes: number | null;
  /** The earliest time when segments are ignored. */
  bareAt: number;
  earliestAt: number;
  expectedAt: number;
  limit: Limit | null;
  estimated: boolean;
  segment: ScheduledSegment | null;
}

export function forecastDeadline(
  view: PartitionView,
  schedule: Schedule | null,
  position: number,
  bracket: Bracket,
): Deadline {
  const segment = schedule?.segments[segmentIndexAt(schedule, position)] ?? null;
  const deadline =
    position >= view.log.end
      ? caughtUpDeadline(view, segment)
      : laggingDeadline(view, schedule, segment, position, bracket);
  const soonestCheck = nextCheckAfter(view.checks, Math.max(deadline.earliestAt, view.now));
  deadline.expectedAt = Math.max(soonestCheck, segment?.expectedAt ?? soonestCheck);
  return deadline;
}

export function retentionUsed(
  view: PartitionView,
  { lagAgeMs, unreadBytes }: { lagAgeMs: number | null; unreadBytes: number | null },
): number | null {
  if (view.timeLimitMs === Infinity && view.sizeLimitBytes === Infinity) return null;
  return Math.max(
    shareUsed(lagAgeMs ?? 0, view.timeLimitMs),
    shareUsed(unreadBytes ?? 0, view.sizeLimitBytes),
  );
}

function caughtUpDeadline(view: PartitionView, segment: ScheduledSegment | null): Deadline {
  const at = view.now + view.windowMs;
  const limit = view.windowLimit;
  return {
    lagAgeMs: 0,
    unreadBytes: view.ledger ? 0 : null,
    bareAt: at,
    earliestAt: at,
    expectedAt: at,
    limit,
    estimated: limit === 'retention.bytes' && view.rateIsEstimated,
    segment,
  };
}

function laggingDeadline(
  view: PartitionView,
  schedule: Schedule | null,
  segment: ScheduledSegment | null,
  position: number,
  bracket: Bracket,
): Deadline {
  const onDisk = schedule?.source === 'disk' ? segment : null;
  const unreadBytes = unreadBytesAt(view, position, onDisk);
  const byTime = earliestByTime(view, bracket);
  const bySize = earliestBySize(view, position, unreadBytes);
  const bareAt = Math.min(byTime, bySize);
  const measured =
    segment && schedule?.source !== 'estimate' && segment.earliestAt >= bareAt ? segment : null;
  const limit = measured ? measured.limit : bindingLimit(byTime, bySize);
  const meanSized = !onDisk && position < (view.ledger?.measuredFrom ?? -Infinity);
  return {
    lagAgeMs: lagAgeAt(view, position, bracket),
    unreadBytes,
    bareAt,
    earliestAt: measured?.earliestAt ?? bareAt,
    expectedAt: bareAt,
    limit,
    estimated: limit === 'retention.bytes' && (meanSized || view.rateIsEstimated),
    segment,
  };
}

function earliestByTime(view: PartitionView, { below }: Bracket): number {
  if (!below || view.timeLimitMs === Infinity) return Infinity;
  const expiresAt = below.timestamp + view.timeLimitMs;
  if (below.timestamp < view.now + FUTURE_MARGIN_MS) return expiresAt;
  // A record from the future shields what follows it only until the size limit removes it.
  return Math.min(expiresAt, earliestBySize(view, below.position, unreadBytesAt(view, below.position, null)));
}

function earliestBySize(view: PartitionView, position: number, unreadBytes: number | null): number {
  if (view.sizeLimitBytes === Infinity || unreadBytes === null) return Infinity;
  const missingBytes = view.sizeLimitBytes - unreadBytes - (view.ledger ? slackAt(view.ledger, position) : 0);
  return view.now + msToWrite(missingBytes, view.peakBytesPerSecond);
}

function unreadBytesAt(
  view: PartitionView,
  position: number,
  onDisk: ScheduledSegment | null,
): number | null {
  const { ledger, log, observedRecordBytes } = view;
  if (observedRecordBytes !== null) return (log.end - position) * observedRecordBytes;
  if (!ledger || view.config?.tiered) return null;
  if (!onDisk?.sizeBytes)
    return Math.min(bytesBetween(ledger, position, log.end), view.sizeBytes ?? Infinity);
  const wholeBytes = bytesBetween(ledger, onDisk.from, onDisk.to);
  const unreadShare = wholeBytes > 0 ? bytesBetween(ledger, position, onDisk.to) / wholeBytes : 1;
  return onDisk.newerBytes + onDisk.sizeBytes * unreadShare;
}

/** Between lookups, polled end offsets date the commit, but only where timestamps are known to follow the clock. */
function lagAgeAt({ log, now }: PartitionView, position: number, bracket: Bracket): number | null {
  if (!bracket.below) return null;
  const safe = bracket.below.timestamp;
  const doubtMs = uncertaintyMs(bracket, log, position);
  const arrivedAt = log.followsClock && doubtMs > 5 * SECOND ? timeOfPassing(log.ends, position) : null;
  return Math.max(0, now - clamp(arrivedAt ?? safe, safe, safe + doubtMs));
}

/** The other bound: a search that is still coarse must not make a reader seem later than it is. */
export function leastLagAgeMs(
  { log, now }: PartitionView,
  position: number,
  bracket: Bracket,
): number | null {
  if (!bracket.below) return null;
  const latest = bracket.below.timestamp + uncertaintyMs(bracket, log, position);
  const arrivedAt = log.followsClock ? timeOfPassing(log.ends, position) : null;
  return Math.max(0, now - clamp(arrivedAt ?? latest, bracket.below.timestamp, latest));
}
