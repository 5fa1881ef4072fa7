import type { TruePosition } from '@tideline/lab';
import { batchesIn } from './record-batch';
import type { TrueLog } from './true-log';

/** Where one reader stands on one partition. */
export class Place {
  /** The next offset that it fetches. */
  position = 0;
  /** What it would commit: the offset after its last record, which is short of the markers that follow. */
  reached = 0;
  /** Where it began, and so goes back to after a crash if it has no commit. */
  origin = 0;
  /** The last that the broker accepted. */
  commit: number | null = null;
  /** Set when its offset was moved by hand, until the broker has accepted that. */
  mustCommit = false;
  isOutOfRange = false;

  constructor(readonly log: TrueLog) {}

  moveTo(offset: number): void {
    this.position = offset;
    this.reached = offset;
    this.isOutOfRange = false;
  }

  /** What it had fetched and not committed was not dealt with, and is read again. */
  dropUncommitted(): void {
    if (!this.mustCommit) this.moveTo(this.commit ?? this.origin);
  }

  /** Takes at most so many records of a fetch. A topic has one producer, so an aborted run ends at the next marker. */
  read(records: Buffer, abortedFrom: readonly number[], most: number): void {
    let left = most;
    let markerAt = -1;
    for (const { from, to, isMarker } of batchesIn(records)) {
      if (isMarker) markerAt = from;
      if (isMarker || abortedFrom.some((first) => markerAt < first && first <= from)) {
        this.position = to;
        continue;
      }
      if (left === 0) return;
      const first = Math.max(from, this.position);
      const count = Math.min(left, to - first);
      left -= count;
      this.moveTo(first + count);
      if (this.position < to) return;
    }
  }

  truth(): TruePosition {
    const { position, commit, log } = this;
    const { topic, partition, start, end } = log;
    const oldestUnreadAt = log.recordsIn(Math.max(position, start), Infinity)?.oldestAt ?? null;
    return { topic, partition, start, end, position, commit, oldestUnreadAt };
  }
}
