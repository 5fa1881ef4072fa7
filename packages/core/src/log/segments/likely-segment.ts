import { bytesBetween } from '../ledger';
import { msToWrite } from '../limits';
import type { PartitionView } from '../partition-view';
import { firstAtOrAfter, likelyTimestamp } from '../timeline';
import type { ScheduledSegment } from './schedule';

export type SegmentEnd = Pick<ScheduledSegment, 'to' | 'deletableAt'>;

/**
 * A position's segment, if the old segments are like the one that was deleted last. Today's settings and record
 * sizes may not be those that they were rolled by. Null before a deletion has been seen, and in the active segment.
 */
export function segmentLikeTheLast(view: PartitionView, position: number): SegmentEnd | null {
  const { config, log, ledger, oldestRecordAt, observedRecordBytes, newestPoint, now } = view;
  if (!config || !log.lastDeletion || oldestRecordAt === null) return null;
  const { records, firstAt } = log.lastDeletion;
  const rolledByTime = oldestRecordAt - firstAt >= config.segmentMs;
  const to = rolledByTime
    ? firstAtOrAfter(log.timeline, oldestRecordAt + config.segmentMs + 1, newestPoint)?.position
    : position + records - ((position - log.start) % records);
  if (to === undefined || to <= position || to >= log.end) return null;

  const byTime = (likelyTimestamp(log.timeline, to - 1, newestPoint) ?? oldestRecordAt) + view.timeLimitMs;
  const newerBytes =
    observedRecordBytes === null
      ? ledger && bytesBetween(ledger, to, log.end)
      : (log.end - to) * observedRecordBytes;
  const bySize = now + msToWrite(view.sizeLimitBytes - (newerBytes ?? 0), view.peakBytesPerSecond);
  return { to, deletableAt: Math.min(byTime, bySize) };
}
