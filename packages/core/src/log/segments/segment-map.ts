import { wholeOrNull } from '../../math/numbers';
import { withoutSpareRoom } from '../../math/spare-room';
import type { SegmentMap, SegmentSpan } from '../../model/subscription';
import { offsetOf, type PartitionLog } from '../partition-log';
import type { Schedule } from './schedule';
import { segmentIndexAt } from './segment';

const MAX_SPANS = 32;

/**
 * The schedule as the dashboard draws it. The commit's segment and the active one always stand alone. An outline has
 * only one run on either side of the commit's.
 */
export function segmentMapOf(
  schedule: Schedule,
  log: PartitionLog,
  position: number,
  detail: 'full' | 'outline',
): SegmentMap {
  const { segments } = schedule;
  const own = segmentIndexAt(schedule, position);
  const last = segments.length - 1;
  const fullRunLength = segments.length <= MAX_SPANS ? 1 : Math.ceil(segments.length / (MAX_SPANS - 3));
  const runLength = detail === 'full' ? fullRunLength : Infinity;
  const spans: SegmentSpan[] = [];
  for (const [index, segment] of segments.entries()) {
    const sizeBytes = wholeOrNull(segment.sizeBytes);
    const run = spans.at(-1);
    if (run && index % runLength !== 0 && index !== own && index !== own + 1 && index !== last) {
      run.to = offsetOf(log, segment.to);
      run.segments += segment.count;
      run.sizeBytes = run.sizeBytes === null || sizeBytes === null ? null : run.sizeBytes + sizeBytes;
      continue;
    }
    spans.push({
      from: run?.to ?? offsetOf(log, segment.from),
      to: offsetOf(log, segment.to),
      segments: segment.count,
      sizeBytes,
      expiresAt: wholeOrNull(segment.expectedAt),
      active: index === last,
    });
  }
  return { source: schedule.source, spans: withoutSpareRoom(spans) };
}
