import { msToWrite, sizeLimitBytes, timeLimitMs } from '../log/limits';
import { freesBytesUnforeseen } from '../log/partition-log';
import type { PartitionView } from '../log/partition-view';
import { FUTURE_MARGIN_MS, latestTimestamp } from '../log/timeline';
import { leastKnown, mostKnown } from '../math/aggregate';
import type { Finding, TopicAssessment } from '../model/assessment';
import type { TopicConfig } from '../model/snapshot';
import { formatBytes } from '../text/bytes';
import { DAY, formatDuration, SECOND } from '../text/duration';

export interface FindingInput {
  topic: TopicAssessment;
  config: TopicConfig;
  views: readonly PartitionView[];
  /** The reader that commits least often. */
  slowestCommitter: { group: string; intervalMs: number } | null;
  /** False when some groups could not be read or are filtered out, so that readers may be missing. */
  allGroupsKnown: boolean;
}

const OUTLIVES_FACTOR = 1.5;
/** The default warning line is half the window, so under three commit intervals a healthy group comes close. */
const COMMITS_PER_WINDOW = 3;
const SKEW_FACTOR = 3;
const SKEW_FLOOR_BYTES = 1024 * 1024;

export function findingsOf(input: FindingInput): Finding[] {
  if (input.topic.internal) return [];
  const checks = [futureTimestamps, windowTooShort, unlimitedGrowth, outlivesRetention, skew, noReaders];
  return checks.map((check) => check(input)).filter((finding) => finding !== null);
}

export function holdsFutureRecord({ log, now, isEmpty }: PartitionView): boolean {
  return !isEmpty && latestTimestamp(log.timeline) > now + FUTURE_MARGIN_MS;
}

function futureTimestamps({ config, views }: FindingInput): Finding | null {
  const blocked = timeLimitMs(config) === Infinity ? [] : views.filter(holdsFutureRecord);
  const aheadMs = mostKnown(blocked, (view) => view.newestPoint.timestamp - view.now);
  if (aheadMs === null) return null;
  const where =
    blocked.length === 1
      ? `Partition ${blocked[0]?.snapshot.partition} holds`
      : `${blocked.length} partitions hold`;
  return {
    kind: 'future-timestamps',
    severity: 'warning',
    message: `${where} a record dated up to ${formatDuration(aheadMs)} ahead. It blocks time retention for its segment and every later one, so the disk will grow.`,
  };
}

function windowTooShort({ views, slowestCommitter }: FindingInput): Finding | null {
  if (!slowestCommitter) return null;
  const windowMs = leastKnown(views, (view) => view.windowMs) ?? Infinity;
  if (windowMs >= COMMITS_PER_WINDOW * slowestCommitter.intervalMs) return null;
  const { group, intervalMs } = slowestCommitter;
  return {
    kind: 'window-too-short',
    severity: 'warning',
    message: `Records live ${formatDuration(windowMs)} here, and ${group} commits every ${formatDuration(intervalMs)}. One or two missed commits would lose data.`,
  };
}

function unlimitedGrowth({ topic, config, views }: FindingInput): Finding | null {
  if (config.compacts || timeLimitMs(config) < Infinity || sizeLimitBytes(config) < Infinity) return null;
  if (!topic.writeRecordsPerSecond || views.some((view) => freesBytesUnforeseen(config, view.log)))
    return null;
  const perDay =
    topic.writeBytesPerSecond && ` by about ${formatBytes((topic.writeBytesPerSecond * DAY) / SECOND)} a day`;
  return {
    kind: 'unlimited-growth',
    severity: 'warning',
    message: `Retention is unlimited and the topic grows${perDay || ''}. Nothing will ever be deleted.`,
  };
}

/** A segment's first record waits for the segment to fill, and then for a window. */
function longestLifeInWindows({ config, windowMs, bytesPerSecond }: PartitionView): number | null {
  if (!config) return null;
  const fillsInMs = Math.min(config.segmentMs, msToWrite(config.segmentBytes, bytesPerSecond));
  return (windowMs + fillsInMs) / Math.max(windowMs, 1);
}

function outlivesRetention({ topic, config, views }: FindingInput): Finding | null {
  if (config.tiered || !topic.writeRecordsPerSecond || views.some(holdsFutureRecord)) return null;
  const limitMs = timeLimitMs(config);
  const limitBytes = sizeLimitBytes(config);
  const slow = views.filter((view) => view.recordsPerSecond && view.windowLimit !== null);
  const worst = mostKnown(slow, longestLifeInWindows);
  if (worst === null || worst <= OUTLIVES_FACTOR) return null;
  const bySize = slow.some((view) => view.windowLimit === 'retention.bytes');
  const message = bySize
    ? `segment.bytes is ${formatBytes(config.segmentBytes)} against a retention.bytes of ${formatBytes(limitBytes)}. Only whole segments are deleted, so a partition can hold ${formatBytes(limitBytes * worst)}. Lower segment.bytes to hold it closer.`
    : `Segments roll so slowly that a record can live ${formatDuration(limitMs * worst)} against a retention.ms of ${formatDuration(limitMs)}. Lower segment.ms to hold it closer.`;
  return { kind: 'outlives-retention', severity: 'info', message };
}

function skew({ topic }: FindingInput): Finding | null {
  if (topic.sizeBytes === null || topic.partitions.length < 2) return null;
  const largestBytes = mostKnown(topic.partitions, ({ sizeBytes }) => sizeBytes) ?? 0;
  const othersBytes = (topic.sizeBytes - largestBytes) / (topic.partitions.length - 1);
  if (largestBytes < SKEW_FLOOR_BYTES || largestBytes <= SKEW_FACTOR * othersBytes) return null;
  const largest = topic.partitions.find((partition) => partition.sizeBytes === largestBytes);
  return {
    kind: 'skewed-partitions',
    severity: 'info',
    message: `Partition ${largest?.partition} holds ${formatBytes(largestBytes)}, and the others ${formatBytes(othersBytes)} on average. A size limit applies to each partition, so the busiest has the shortest window.`,
  };
}

function noReaders({ topic, allGroupsKnown }: FindingInput): Finding | null {
  if (topic.readers > 0 || !allGroupsKnown) return null;
  return {
    kind: 'no-committed-readers',
    severity: 'info',
    message:
      'Tideline knows no reader here, so it guards none. Spark and MirrorMaker commit nothing to Kafka: the Coverage page says how to add them.',
  };
}
