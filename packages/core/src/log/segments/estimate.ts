import type { TopicConfig } from '../../model/snapshot';
import { bytesBetween, positionAfter } from '../ledger';
import { msToWrite } from '../limits';
import type { PartitionView } from '../partition-view';
import {
  firstAtOrAfter,
  likelyTimestamp,
  pointCount,
  type TimelinePoint,
  timestampAtLeast,
} from '../timeline';
import { rolledSegmentBytes } from './rolled-size';

export interface Boundary {
  position: number;
  /** How many segments lie between the boundary before and this one. */
  count: number;
}

/** Segments are walked one by one this far, and then in strides, so that a long log stays cheap. */
const SINGLE_STEPS = 96;
const STRIDES = 96;
const MAX_ROLL_POINTS = 40;

/** The ends of the closed segments, walked from the start by the broker's two rules for rolling. */
export function estimateBoundaries(
  view: PartitionView,
  config: TopicConfig,
  newest: TimelinePoint,
): Boundary[] {
  const { log, ledger } = view;
  const boundaries: Boundary[] = [];
  let position = log.start;
  // A deletion ends at a roll, whose timestamp is then known before the new start has been looked up.
  let firstAt = timestampAtLeast(log.rolls, log.start) ?? view.oldestRecordAt;
  let stride = 1;
  const segmentBytes = fullSegmentBytes(view, config);
  while (boundaries.length < SINGLE_STEPS + 2 * STRIDES) {
    if (boundaries.length === SINGLE_STEPS) stride = strideFor(view, config, position, firstAt);
    const bySize = ledger ? Math.round(positionAfter(ledger, position, segmentBytes * stride)) : Infinity;
    const roll = firstAt === null ? null : findRoll(view, firstAt + config.segmentMs * stride + 1, newest);
    const next = Math.max(position + 1, Math.min(bySize, roll?.position ?? Infinity));
    if (next >= log.end) break;
    boundaries.push({ position: next, count: Math.min(stride, next - position) });
    firstAt =
      roll?.position === next ? roll.timestamp : (likelyTimestamp(log.timeline, next, newest) ?? firstAt);
    position = next;
  }
  return boundaries;
}

/**
 * The time to ask for next, to find exactly where `segment.ms` rolled the log. Interpolation alone would
 * count segments in every pause of a bursty producer. Null once the chain is whole, or size rolls first.
 */
export function nextRollLookup(view: PartitionView): number | null {
  const { log, ledger, config } = view;
  if (!config || config.tiered || view.snapshot.segments?.list || log.oldest?.edge !== log.start) return null;
  if (pointCount(log.rolls) >= MAX_ROLL_POINTS) return null;
  const newest = view.newestPoint;
  let position = log.start;
  for (let firstAt = view.oldestRecordAt; firstAt !== null; ) {
    const rollsAt = firstAt + config.segmentMs + 1;
    const roll = firstAtOrAfter(log.rolls, rollsAt, newest);
    if (!roll) return null;
    if (!roll.exact)
      return log.ceiling?.position === log.end && log.ceiling.timestamp <= rollsAt ? null : rollsAt;
    if (ledger && bytesBetween(ledger, position, roll.position) > config.segmentBytes) return null;
    position = roll.position;
    firstAt = roll.timestamp;
  }
  return null;
}

/** Deletions tell the size at which segments roll only where size rather than time has been rolling them. */
function fullSegmentBytes(
  { log, bytesPerSecond }: PartitionView,
  { segmentBytes, segmentMs }: TopicConfig,
): number {
  if (!log.byteCount || msToWrite(segmentBytes, bytesPerSecond) >= segmentMs) return segmentBytes;
  return rolledSegmentBytes(log.byteCount.deletionsBytes, segmentBytes);
}

function findRoll(
  { log }: PartitionView,
  rollsAt: number,
  newest: TimelinePoint,
): { position: number; timestamp: number } | null {
  const known = firstAtOrAfter(log.rolls, rollsAt, newest);
  return known?.exact ? known : firstAtOrAfter(log.timeline, rollsAt, newest);
}

function strideFor(
  view: PartitionView,
  config: TopicConfig,
  position: number,
  firstAt: number | null,
): number {
  const bySize = view.ledger ? bytesBetween(view.ledger, position, view.log.end) / config.segmentBytes : 0;
  const byTime = firstAt === null ? 0 : (view.newestPoint.timestamp - firstAt) / config.segmentMs;
  return Math.max(1, Math.ceil((bySize + byTime) / STRIDES));
}
