import type { Limit } from '../../model/snapshot';
import { slackAt } from '../ledger';
import { bindingLimit, msToWrite } from '../limits';
import type { PartitionView } from '../partition-view';
import { nextCheckAfter } from '../retention-checks';
import { likelyTimestamp, type TimelinePoint } from '../timeline';
import { layoutOf } from './layout';
import type { Layout, Segment } from './segment';

export interface ScheduledSegment extends Segment {
  /** The bytes in all later segments. */
  newerBytes: number;
  /** Not deletable before this, if the boundaries are right and writes stay under the peak rate. */
  earliestAt: number;
  limit: Limit | null;
  /** When it becomes deletable at the recent write rate; Infinity for never. */
  deletableAt: number;
  /** The check that then deletes it. */
  expectedAt: number;
}

export interface Schedule extends Layout {
  segments: ScheduledSegment[];
}

/**
 * Replays the broker's rules. Size deletes a segment once the newer ones alone hold `retention.bytes`. Time
 * deletes it once its largest timestamp is `retention.ms` old, but never before the segments ahead of it.
 */
export function scheduleOf(view: PartitionView): Schedule | null {
  const newest = view.newestPoint;
  const layout = layoutOf(view, newest);
  if (!layout) return null;
  const { now, timeLimitMs, sizeLimitBytes, bytesPerSecond, peakBytesPerSecond, ledger } = view;
  let newerBytes = 0;
  for (const { sizeBytes } of layout.segments) newerBytes += sizeBytes ?? 0;
  let earliestAt = -Infinity;
  let deletableAt = -Infinity;

  const segments: ScheduledSegment[] = [];
  for (const segment of layout.segments) {
    const active = segments.length === layout.segments.length - 1;
    newerBytes = active ? 0 : newerBytes - (segment.sizeBytes ?? 0);
    const missingBytes = sizeLimitBytes - newerBytes;
    const slackBytes =
      ledger && sizeLimitBytes < Infinity && layout.source !== 'disk' ? slackAt(ledger, segment.to) : 0;

    const earliestByTime = Math.max(earliestAt, expiry(segment.lastAtLeast, timeLimitMs));
    const earliestBySize = now + msToWrite(missingBytes - slackBytes, peakBytesPerSecond);
    earliestAt = Math.min(earliestByTime, earliestBySize);

    const rollsInMs = active ? msUntilRoll(view, segment, newest) : 0;
    const lastAt = segment.likelyLastAt ?? (active ? now : null);
    deletableAt = Math.min(
      Math.max(deletableAt, expiry(lastAt, timeLimitMs) + rollsInMs),
      now + rollsInMs + msToWrite(missingBytes, bytesPerSecond),
    );
    const { from, to, count, sizeBytes, lastAtLeast, likelyLastAt } = segment;
    segments.push({
      from,
      to,
      count,
      sizeBytes,
      lastAtLeast,
      likelyLastAt,
      newerBytes,
      earliestAt,
      limit: bindingLimit(earliestByTime, earliestBySize),
      deletableAt,
      expectedAt: nextCheckAfter(view.checks, Math.max(deletableAt, now)),
    });
  }
  return { source: layout.source, segments };
}

/** A segment of unknown age could go at any time. */
function expiry(lastAt: number | null, timeLimitMs: number): number {
  return timeLimitMs === Infinity ? Infinity : (lastAt ?? -Infinity) + timeLimitMs;
}

/** How long the active segment goes on taking records. An idle one takes none, and expires as it is. */
function msUntilRoll(view: PartitionView, active: Segment, newest: TimelinePoint): number {
  const { config } = view;
  if (!config || !view.recordsPerSecond) return 0;
  // A burst still shows in the recent rate, but writers that have been silent this long will not be back in time.
  const silenceMs = view.now - (view.log.grewAt ?? Math.min(active.likelyLastAt ?? view.now, view.now));
  if (silenceMs > 0 && silenceMs >= expiry(active.likelyLastAt ?? view.now, view.timeLimitMs) - view.now)
    return 0;
  const firstAt = likelyTimestamp(view.log.timeline, active.from, newest);
  const spanMs = firstAt === null ? 0 : (active.likelyLastAt ?? firstAt) - firstAt;
  const bySize = msToWrite(config.segmentBytes - (active.sizeBytes ?? 0), view.bytesPerSecond);
  return Math.max(0, Math.min(config.segmentMs - spanMs, bySize));
}
