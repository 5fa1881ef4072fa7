import { mayLimitSize, msToWrite } from '../log/limits';
import { leaderSize, observeLog, type PartitionLog, positionOf } from '../log/partition-log';
import { PartitionView } from '../log/partition-view';
import { retentionChecks, type SeenDeletion } from '../log/retention-checks';
import { eventAt, type News, type Poll } from '../model/poll';
import type { PartitionSnapshot, TopicConfig, TopicSnapshot } from '../model/snapshot';
import { followConfig } from './config-changes';
import { type Trim, trimOf } from './observed-limit';
import type { TopicMemory } from './topic-memory';
import { TopicView } from './topic-view';

/** Partitions are never removed, so one that is missing from a snapshot still counts. */
export function partitionCountOf({ logs }: TopicMemory, { partitions }: TopicSnapshot): number {
  return partitions.reduce((most, { partition }) => Math.max(most, partition + 1), logs.length);
}

/** Takes a topic's settings and logs into its memory. `deletions` holds the last seen on each broker, and gains this topic's. */
export function followLogs(
  memory: TopicMemory,
  deletions: Map<number, SeenDeletion>,
  snapshot: TopicSnapshot,
  poll: Poll,
): { topic: TopicView; trims: Map<number, Trim>; news: News[] } {
  const { now, policy } = poll;
  const { config, name } = snapshot;
  const configChanges = followConfig(memory, config, poll);
  const news = [...configChanges.news];
  const [before, count] = [memory.logs.length, partitionCountOf(memory, snapshot)];
  if (before > 0 && count > before)
    news.push(
      eventAt(now, 'partitions-added', memory, `The topic grew from ${before} to ${count} partitions.`),
    );
  while (memory.logs.length < count) memory.logs.push(null);

  const trims = new Map<number, Trim>();
  const views: PartitionView[] = [];
  for (const partition of snapshot.partitions) {
    const { start, end, leader } = partition;
    if (start === null || end === null) continue;
    const known = memory.logs[partition.partition] ?? null;
    const isChecked = config?.deletes && !config.compacts && !config.tiered;
    if (known && isChecked && leader !== null && wasTrimmed(known, partition, start))
      deletions.set(leader, { after: known.seenAt, by: now });
    const trim = known && mayLimitSize(config) ? trimOf(known, start) : null;
    if (trim) trims.set(partition.partition, trim);
    // Start and end come from two requests, so a deletion in between can put the start past the end.
    const seen = { at: now, start, end: end > start ? end : start, partition, config };
    const log = observeLog(known, seen, policy.forecast);
    memory.logs[partition.partition] = log;
    const broker = poll.snapshot.brokers.find(({ id }) => id === leader);
    const checks = retentionChecks(config, broker, leader === null ? undefined : deletions.get(leader));
    views.push(new PartitionView(name, partition, config, log, checks, policy.forecast));
  }
  const topic = new TopicView(memory, snapshot, views, configChanges, poll);
  const { smallerSegments } = configChanges;
  for (const [partition, log] of memory.logs.entries()) {
    if (!log || !smallerSegments) continue;
    const view = topic.viewOf(partition);
    if (!view || rollsLater(view, smallerSegments)) log.segmentsGrewFrom = log.end;
  }
  return { topic, trims, news };
}

/** A raise of the setting that never rolled a segment changes nothing. */
function rollsLater(
  { config, peakBytesPerSecond, bytesPerSecond }: PartitionView,
  before: TopicConfig,
): boolean {
  return [peakBytesPerSecond, bytesPerSecond].some((rate) => {
    if (!config || config.tiered || rate === null) return true;
    const spanMs = (of: TopicConfig): number => Math.min(of.segmentMs, msToWrite(of.segmentBytes, rate));
    return spanMs(config) > spanMs(before);
  });
}

/** A retention check moves the start and frees bytes at once; DeleteRecords does only the first. */
function wasTrimmed(known: PartitionLog, partition: PartitionSnapshot, start: bigint): boolean {
  const before = known.byteCount?.accepted;
  const shrank =
    before?.leader === partition.leader && (leaderSize(partition) ?? Infinity) < before.sizeBytes;
  return shrank && positionOf(known, start) > known.start;
}
