import type { PartitionView } from '../forecast/partition-view';
import { ledgerTotal } from '../log/ledger';
import { leaderSize } from '../log/partition-log';
import { plusIfBothKnown, sumKnown } from '../math/aggregate';
import { wholeOrNull } from '../math/numbers';
import type { TopicAssessment, TopicPartitionAssessment } from '../model/assessment';
import type { ReplicaSnapshot, SegmentSource } from '../model/snapshot';
import type { Segment } from '../segments/segment';
import type { TopicView } from './topic-view';

const WEAKEST_SOURCE_FIRST: readonly SegmentSource[] = ['estimate', 'jmx', 'wire', 'disk'];

/** The topic's own figures; its findings are added once its readers have been assessed. */
export function assessTopic(view: TopicView, readers: number, now: number): TopicAssessment {
  const { topic, topicId, internal } = view.memory;
  const partitions = view.partitions.map((_, partition) => assessPartition(view, partition));
  const none = partitions.length === 0 ? null : 0;
  const total: TopicAssessment = {
    topic,
    topicId,
    internal,
    error: view.snapshot.error ?? view.snapshot.configError,
    config: view.snapshot.config,
    sizeBytes: none,
    diskBytes: none,
    segments: none,
    segmentsSource:
      WEAKEST_SOURCE_FIRST.find((source) =>
        partitions.some((partition) => partition.segmentsSource === source),
      ) ?? null,
    writeBytesPerSecond: none,
    writeRecordsPerSecond: none,
    oldestRecordAgeMs: null,
    readers,
    findings: [],
    partitions,
  };
  for (const partition of partitions) addPartition(total, partition, now);
  return total;
}

function sizeOf(replica: ReplicaSnapshot): number {
  return replica.sizeBytes;
}

function countOf(segment: Segment): number {
  return segment.count;
}

function addPartition(total: TopicAssessment, part: TopicPartitionAssessment, now: number): void {
  total.sizeBytes = plusIfBothKnown(total.sizeBytes, part.sizeBytes);
  total.diskBytes = plusIfBothKnown(total.diskBytes, sumKnown(part.replicas, sizeOf));
  total.segments = plusIfBothKnown(total.segments, part.segments);
  total.writeBytesPerSecond = plusIfBothKnown(total.writeBytesPerSecond, part.writeBytesPerSecond);
  total.writeRecordsPerSecond = plusIfBothKnown(total.writeRecordsPerSecond, part.writeRecordsPerSecond);
  if (part.oldestRecordAt === null) return;
  total.oldestRecordAgeMs = Math.max(total.oldestRecordAgeMs ?? 0, now - part.oldestRecordAt);
}

/** An empty log that nobody has been seen to write to has no rate to measure, which here means none. */
function rateOrIdle(view: PartitionView | null, rate: number | null | undefined): number | null {
  return rate ?? (view?.isEmpty && view.sizeBytes === 0 ? 0 : null);
}

function assessPartition(topic: TopicView, partition: number): TopicPartitionAssessment {
  const snapshot = topic.partitions[partition];
  const view = topic.viewOf(partition);
  const listing = snapshot?.segments;
  const estimate = view && !listing ? topic.scheduleOf(view) : null;
  return {
    partition,
    leader: snapshot?.leader ?? null,
    error: view ? null : topic.whyUnreadable(partition),
    start: snapshot?.start ?? null,
    end: snapshot?.end ?? null,
    sizeBytes: snapshot ? leaderSize(snapshot) : null,
    replicas: snapshot?.replicas ?? [],
    bytesWritten: view?.ledger ? ledgerTotal(view.ledger) : null,
    segments: listing?.count ?? (estimate && sumKnown(estimate.segments, countOf)),
    segmentsSource: listing?.source ?? estimate?.source ?? null,
    writeBytesPerSecond: rateOrIdle(view, view?.bytesPerSecond),
    peakBytesPerSecond: view?.countsInRecords ? null : rateOrIdle(view, view?.peakBytesPerSecond),
    writeRecordsPerSecond: rateOrIdle(view, view?.recordsPerSecond),
    oldestRecordAt: view?.oldestRecordAt ?? null,
    windowMs: wholeOrNull(view?.windowMs ?? null),
  };
}
