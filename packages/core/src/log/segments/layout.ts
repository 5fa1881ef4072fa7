import type { MeasuredSegment } from '../../model/snapshot';
import { bytesBetween } from '../ledger';
import { positionOf } from '../partition-log';
import type { PartitionView } from '../partition-view';
import { likelyTimestamp, type TimelinePoint, timestampAtLeast } from '../timeline';
import { estimateBoundaries } from './estimate';
import type { Layout, Segment } from './segment';

/** A partition's segments from the best source at hand. Null where not even an estimate can be made. */
export function layoutOf(view: PartitionView, newest: TimelinePoint): Layout | null {
  const { config, log } = view;
  // A tiered topic's listing leaves out the remote segments, which are the ones that retention deletes.
  if (!config || config.tiered) return null;
  const listing = view.snapshot.segments;
  if (listing?.list?.length && listing.source !== 'jmx') {
    return { source: listing.source, segments: measuredSegments(view, listing.list, newest) };
  }
  if (!view.isEmpty && !view.ledger && view.oldestRecordAt === null) return null;

  const segments: Segment[] = [];
  let from = log.start;
  for (const { position, count } of estimateBoundaries(view, config, newest)) {
    segments.push(describeSpan(view, from, position, count, newest));
    from = position;
  }
  segments.push(describeSpan(view, from, log.end, 1, newest));
  return { source: 'estimate', segments };
}

function measuredSegments(
  view: PartitionView,
  list: readonly MeasuredSegment[],
  newest: TimelinePoint,
): Segment[] {
  const { log } = view;
  return list.map((measured, index) => {
    const from = positionOf(log, measured.baseOffset);
    const next = list[index + 1];
    const to = next ? positionOf(log, next.baseOffset) : Math.max(from, log.end);
    const segment = describeSpan(view, from, to, 1, newest);
    segment.sizeBytes = measured.sizeBytes ?? segment.sizeBytes;
    segment.lastAtLeast = measured.largestTimestamp ?? segment.lastAtLeast;
    segment.likelyLastAt = measured.largestTimestamp ?? segment.likelyLastAt;
    return segment;
  });
}

function describeSpan(
  view: PartitionView,
  from: number,
  to: number,
  count: number,
  newest: TimelinePoint,
): Segment {
  const { timeline } = view.log;
  return {
    from,
    to,
    count,
    sizeBytes: view.ledger ? bytesBetween(view.ledger, from, to) : null,
    lastAtLeast: timestampAtLeast(timeline, to - 1),
    likelyLastAt: likelyTimestamp(timeline, to - 1, newest),
  };
}
