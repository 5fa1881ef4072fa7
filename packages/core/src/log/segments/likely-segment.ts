import { recentRecordBytes } from '../ledger';
import { msToWrite } from '../limits';
import type { PartitionView } from '../partition-view';
import { firstAtOrAfter, likelyTimestamp } from '../timeline';
import type { ScheduledSegment } from './schedule';

export type ClosedSegment = Pick<ScheduledSegment, 'to' | 'deletableAt'>;

/**
 * For a log whose segments have no schedule, as on a tiered topic: the oldest segment, if it rolled by the topic's
 * settings and its records are as large as the latest. Null if their size is not known, or it is still active.
 */
export function likelyOldestSegment(view: PartitionView): ClosedSegment | null {
  const { config, log, oldestRecordAt, newestPoint, now } = view;
  const recordBytes = recordBytesOf(view);
  if (!config || oldestRecordAt === null || !recordBytes) return null;
  const roll = firstAtOrAfter(log.timeline, oldestRecordAt + config.segmentMs + 1, newestPoint);
  const to = Math.min(log.start + Math.ceil(config.segmentBytes / recordBytes), roll?.position ?? Infinity);
  if (to >= log.end) return null;
  const byTime = (likelyTimestamp(log.timeline, to - 1, newestPoint) ?? oldestRecordAt) + view.timeLimitMs;
  const bySize = now + msToWrite(view.sizeLimitBytes - (log.end - to) * recordBytes, view.peakBytesPerSecond);
  return { to, deletableAt: Math.min(byTime, bySize) };
}

function recordBytesOf({ observedRecordBytes, countsInRecords, ledger, log }: PartitionView): number | null {
  if (observedRecordBytes !== null) return countsInRecords ? null : observedRecordBytes;
  // A tiered topic's size leaves out its remote records, so only what was seen to arrive tells.
  return ledger && log.end > ledger.measuredFrom ? recentRecordBytes(ledger) : null;
}
