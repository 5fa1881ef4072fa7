import { ledgerTotal } from '../log/ledger';
import { leaderSize } from '../log/partition-log';
import type { PartitionView } from '../log/partition-view';
import { leastKnown, sumIfAllKnown, sumKnown } from '../math/aggregate';
import { wholeOrNull } from '../math/numbers';
import type { TopicAssessment, TopicPartitionAssessment } from '../model/assessment';
import type { SegmentSource } from '../model/snapshot';
import { HOUR } from '../text/duration';
import type { TopicView } from './topic-view';

const WEAKEST_SOURCE_FIRST: readonly SegmentSource[] = ['estimate', 'jmx', 'wire', 'disk'];

/** The topic's own figures; its findings and doubts are added once its readers have been assessed. */
export function assessTopic(view: TopicView, readers: number, now: number): TopicAssessment {
  const { topic, topicId, internal } = view.memory;
  const partitions: TopicPartitionAssessment[] = [];
  for (const partition of view.partitions.keys()) partitions.push(assessPartition(view, partition));
  const oldestAt = leastKnown(partitions, ({ oldestRecordAt }) => oldestRecordAt);
  const oldestRecordAgeMs = oldestAt === null ? null : Math.max(0, now - oldestAt);
  return {
    topic,
    topicId,
    internal,
    error: view.snapshot.error ?? view.snapshot.configError,
    config: view.snapshot.config,
    sizeBytes: sumIfAllKnown(partitions, ({ sizeBytes }) => sizeBytes),
    diskBytes: sumIfAllKnown(partitions, ({ replicas }) => sumKnown(replicas, ({ sizeBytes }) => sizeBytes)),
    segments: sumIfAllKnown(partitions, ({ segments }) => segments),
    segmentsSource:
      WEAKEST_SOURCE_FIRST.find((source) =>
        partitions.some((partition) => partition.segmentsSource === source),
      ) ?? null,
    writeBytesPerSecond: sumIfAllKnown(partitions, ({ writeBytesPerSecond }) => writeBytesPerSecond),
    writeRecordsPerSecond: sumIfAllKnown(partitions, ({ writeRecordsPerSecond }) => writeRecordsPerSecond),
    oldestRecordAgeMs,
    heldMs: oldestRecordAgeMs && heldMsOf(partitions, oldestRecordAgeMs, now),
    sizeWindowMs: wholeOrNull(leastKnown(view.views, ({ sizeWindowMs }) => sizeWindowMs)),
    readers,
    cutDoubt: null,
    findings: [],
    raisedFrom: null,
    hold: null,
    partitions,
  };
}

function heldMsOf(partitions: readonly TopicPartitionAssessment[], oldestMs: number, now: number): number {
  // A record that came a moment ago to an empty partition is no rate.
  const leastMs = Math.min(HOUR, oldestMs);
  const sizeBytes = sumKnown(partitions, (one) => one.sizeBytes);
  const bytesPerMs = sumKnown(partitions, (one) => {
    const ageMs = one.oldestRecordAt === null ? oldestMs : Math.max(now - one.oldestRecordAt, leastMs);
    return one.sizeBytes && one.sizeBytes / ageMs;
  });
  return sizeBytes && bytesPerMs ? Math.round(sizeBytes / bytesPerMs) : oldestMs;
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
    segments: listing?.count ?? (estimate && sumKnown(estimate.segments, ({ count }) => count)),
    segmentsSource: listing?.source ?? estimate?.source ?? null,
    writeBytesPerSecond: rateOrIdle(view, view?.bytesPerSecond),
    peakBytesPerSecond: view?.countsInRecords ? null : rateOrIdle(view, view?.peakBytesPerSecond),
    writeRecordsPerSecond: rateOrIdle(view, view?.recordsPerSecond),
    oldestRecordAt: view?.oldestRecordAt ?? null,
    windowMs: wholeOrNull(view?.windowMs ?? null),
  };
}
