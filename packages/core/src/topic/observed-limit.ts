import { sizeLimitBytes } from '../log/limits';
import { type PartitionLog, positionOf } from '../log/partition-log';
import type { PartitionView } from '../log/partition-view';
import { timestampAtLeast } from '../log/timeline';
import { leastKnown } from '../math/aggregate';
import { isRecent, type Poll } from '../model/poll';
import { SECOND } from '../text/duration';
import type { TopicView } from './topic-view';

/** The log start moved between two polls. */
export interface Trim {
  records: number;
  afterAt: number;
  /** The newest of the deleted records is dated this or later. */
  lastAtLeast: number | null;
}

/** Call it before the log takes in the new start, which drops the deleted records' timestamps. */
export function trimOf(log: PartitionLog, start: bigint): Trim | null {
  const position = positionOf(log, start);
  if (position <= log.start) return null;
  return {
    records: position - log.start,
    afterAt: log.seenAt,
    lastAtLeast: timestampAtLeast(log.timeline, position - 1),
  };
}

/**
 * Where bytes cannot be counted against the size limit, learns from its deletions how many records it keeps.
 * `mayBePurge` says whether a reader may have moved a partition's start to there.
 */
export function observeSizeLimit(
  topic: TopicView,
  trims: ReadonlyMap<number, Trim>,
  mayBePurge: (partition: number, start: bigint) => boolean,
  poll: Poll,
): void {
  const { logs } = topic.memory;
  const configChanged = topic.configChanges.news.length > 0;
  if (configChanged) for (const log of logs) if (log) log.keptRecords = null;
  if (topic.sizeLimitIsReadable || configChanged) return;
  for (const view of topic.views) {
    const { partition, start } = view.snapshot;
    const trim = trims.get(partition);
    if (trim && start !== null && isRecent(trim.afterAt, poll) && !mayBePurge(partition, start))
      view.log.keptRecords = keptBySize(view, trim) ?? view.log.keptRecords;
  }
  // The limit is the same for each partition, and their records are usually alike.
  const ofTopic = leastKnown(logs, (log) => log?.keptRecords ?? null);
  if (ofTopic !== null)
    for (const view of topic.views) view.useObservedLimit(view.log.keptRecords ?? ofTopic);
}

/** Null where something else may have moved the start. */
function keptBySize(view: PartitionView, { records, afterAt, lastAtLeast }: Trim): number | null {
  const { now, log, config, checks, timeLimitMs } = view;
  const mayHaveExpired = timeLimitMs < Infinity && now - (lastAtLeast ?? -Infinity) >= timeLimitMs;
  if (!config || mayHaveExpired || view.isEmpty) return null;
  const kept = log.end - log.start;
  // So little is left only by a purge, perhaps of a reader that Tideline cannot see.
  if (kept < (2 * (view.recordsPerSecond ?? 0) * (now - afterAt)) / SECOND) return null;
  // The limit was reached at some time since the broker's check before.
  const writtenSince = ((view.recordsPerSecond ?? 0) * (checks.intervalMs + now - afterAt)) / SECOND;
  // It takes one segment beyond what was just written. Far more than that went by DeleteRecords.
  const limitBytes = sizeLimitBytes(config);
  const segmentRecords =
    limitBytes < Infinity ? (kept * config.segmentBytes) / Math.max(limitBytes, 1) : kept;
  if (records - writtenSince > 2 * segmentRecords) return null;
  return Math.ceil(Math.max(kept - writtenSince, kept / 2));
}
