import type { TopicConfig } from '@tideline/core';
import { firstPassing, offsetAt, type Run, timestampIn, type WriteHistory } from './write-history';

export interface Segment {
  base: number;
  bytes: number;
  firstTimestamp: number;
  largestTimestamp: number;
}

function emptySegment(base: number): Segment {
  return { base, bytes: 0, firstTimestamp: Number.NaN, largestTimestamp: Number.NEGATIVE_INFINITY };
}

/** One partition's segments, rolled and deleted as the broker does it when each batch holds one record. */
export class PartitionLog {
  start = 0;
  end = 0;
  bytes = 0;
  /** How many of the last offsets hold markers or aborted records, which no consumer is given. */
  unreadable = 0;
  /** Where a transaction is open. No reader gets past it. */
  openFrom: number | null = null;
  #active = emptySegment(0);
  /** Oldest first; the last is the active one. */
  readonly segments: Segment[] = [this.#active];

  constructor(
    readonly weight: number,
    readonly leader: number,
    readonly history: WriteHistory,
  ) {}

  get readableEnd(): number {
    return this.end - this.unreadable;
  }

  /** Appends what `run` has added since the last call. */
  append(run: Run, recordBytes: number, config: TopicConfig): void {
    const target = offsetAt(run.recordsAfter, this.weight);
    while (this.end < target) {
      const active = this.#active;
      if (active.bytes === 0) active.firstTimestamp = timestampIn(run, this.weight, this.end);
      const room = Math.floor((config.segmentBytes - active.bytes) / recordBytes);
      let upTo = Math.min(target, this.end + Math.max(room, active.bytes === 0 ? 1 : 0));
      const rollsAfter = active.firstTimestamp + config.segmentMs;
      if (timestampIn(run, this.weight, upTo - 1) > rollsAfter) {
        upTo = firstPassing(this.end, upTo, (offset) => timestampIn(run, this.weight, offset) > rollsAfter);
      }
      if (upTo > this.end) {
        active.bytes += (upTo - this.end) * recordBytes;
        active.largestTimestamp = Math.max(active.largestTimestamp, timestampIn(run, this.weight, upTo - 1));
        this.bytes += (upTo - this.end) * recordBytes;
        this.end = upTo;
      }
      if (upTo < target) this.#roll();
    }
  }

  /** Frees the segments that lie wholly below the log start. */
  deleteBelowStart(): void {
    while ((this.segments[1]?.base ?? Number.POSITIVE_INFINITY) <= this.start) this.#deleteOldest();
  }

  /** A segment goes when the newer ones alone hold `retentionBytes`. */
  deleteBySize(retentionBytes: number): void {
    while (this.bytes > 0 && this.bytes - this.#oldest.bytes >= retentionBytes) this.#deleteOldest();
  }

  /** Stops at the first segment that survives, so one future timestamp shields all later segments. */
  deleteByTime(now: number, retentionMs: number): void {
    while (this.bytes > 0 && now - this.#oldest.largestTimestamp > retentionMs) this.#deleteOldest();
  }

  get #oldest(): Segment {
    return this.segments[0] ?? this.#active;
  }

  #deleteOldest(): void {
    if (this.segments.length === 1) this.#roll();
    this.bytes -= this.#oldest.bytes;
    this.segments.shift();
    this.start = Math.max(this.start, this.#oldest.base);
  }

  #roll(): void {
    this.#active = emptySegment(this.end);
    this.segments.push(this.#active);
  }
}
