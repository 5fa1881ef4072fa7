import type { SegmentSource } from '../../model/snapshot';

/** One segment, or in a long estimated log a run of them. `from` and `to` are positions. */
export interface Segment {
  from: number;
  to: number;
  count: number;
  sizeBytes: number | null;
  /** Its largest timestamp is at least this. */
  lastAtLeast: number | null;
  /** The best guess at its largest timestamp. */
  likelyLastAt: number | null;
}

export interface Layout {
  /** Where the boundaries come from. A JMX count has no boundaries, so those are estimated. */
  source: Exclude<SegmentSource, 'jmx'>;
  /** Oldest first; the last is the active segment. */
  segments: Segment[];
}

/** The index of the segment that holds a position; the active one from the end on; -1 before the first. */
export function segmentIndexAt({ segments }: Layout, position: number): number {
  let index = segments.length - 1;
  while (index >= 0 && (segments[index]?.from ?? 0) > position) index--;
  return index;
}
