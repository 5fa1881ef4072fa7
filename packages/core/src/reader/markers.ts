import type { PartitionView } from '../log/partition-view';
import type { Cursor } from './cursor';
import { stallWaitMs } from './pace';

/** A live reader would have read real records, so more of what it leaves may be aborted ones. */
const MOST_DOUBTED = { live: 100n, stopped: 3n };

export const MAY_BE_MARKERS =
  'What is unread may be only transaction markers or aborted records, which no consumer reads.';

export interface MarkerInput {
  view: PartitionView;
  cursor: Cursor;
  end: bigint;
  mayBeLive: boolean;
  intervalMs: number;
  /** How many offsets a reader can stay short of the end for good; 0 on a cluster without transactions. */
  markerTolerance: number;
}

/** Notes where the unread offsets end, if all of them may be markers or aborted records. */
export function followMarkers(input: MarkerInput, lagAgeMs: number | null): void {
  const { view, cursor, end, markerTolerance, intervalMs } = input;
  const unread = end - cursor.commit;
  if (unread <= 0n && end > 0n && !cursor.uncommitted) cursor.reachedEnd = true;
  // A marker follows a record, so a log's only offset is none.
  if (markerTolerance === 0 || unread <= 0n || end === 1n) return;
  if (unread > MOST_DOUBTED.live && unread > markerTolerance) return;
  // On a topic with a slow trickle the end also stands still, but not for most of the time that the reader does.
  const quietMs = view.now - ((view.log.followsClock ? null : view.log.grewAt) ?? view.newestPoint.timestamp);
  const hasStopped = (view.log.grewAt !== view.now || quietMs > intervalMs) && quietMs >= (lagAgeMs ?? 0) / 2;
  if (!hasStopped && cursor.markersEnd !== end && !view.isEmpty) return;
  cursor.markersEnd = end;
  cursor.markersAt = view.now;
}

/** Nothing on the wire tells a few offsets from those of an aborted transaction, so their loss is never certain. */
export function mayBeAborted(offsets: bigint, markerTolerance: number): boolean {
  return markerTolerance > 0 && offsets <= MOST_DOUBTED.live;
}

/** Such offsets may still be aborted records, but nobody is there to show it by reading past them. */
export function isTooMuchToExcuse(unread: bigint, mayBeLive: boolean): boolean {
  return !mayBeLive && unread > MOST_DOUBTED.stopped;
}

/** The marker that a reader of transactions leaves for as long as nothing follows it. */
export function isUsualGap(cursor: Cursor, from: bigint, to: bigint, markerTolerance: number): boolean {
  return !cursor.reachedEnd && from > 0n && to - from <= markerTolerance;
}

/** Whether they keep the reader off the pager. Once records follow, the reader has the stall wait to read on before the doubt is dropped. */
export function doubtsMarkers({ view, cursor, mayBeLive }: MarkerInput): boolean {
  if (cursor.markersEnd === null || cursor.markersAt === null) return false;
  if (isTooMuchToExcuse(cursor.markersEnd - cursor.commit, mayBeLive)) return false;
  return view.now - cursor.markersAt <= stallWaitMs(0, view.windowMs, view.settings);
}
