/**
 * A span of even writing. Counts are for a partition of weight 1; every partition of a topic scales the same
 * runs by its own weight, so no record is stored and a topic's history costs the same at any width.
 */
export interface Run {
  startedAt: number;
  recordsBefore: number;
  recordsAfter: number;
  /** 0 for records written in one instant. */
  msPerRecord: number;
  backdateMs: number;
}

/** Keeps 299.99999999 records, from rounding in a sum of rates, from counting as 299. */
export const ROUNDING_SLACK = 1e-6;

export function offsetAt(records: number, weight: number): number {
  return Math.floor(records * weight + ROUNDING_SLACK);
}

export function timestampIn(run: Run, weight: number, offset: number): number {
  const elapsedMs = ((offset + 1) / weight - run.recordsBefore) * run.msPerRecord;
  return run.startedAt + Math.floor(elapsedMs + ROUNDING_SLACK) - run.backdateMs;
}

/** The first integer in [low, high) that passes a test which all later ones pass too; else `high`. */
export function firstPassing(low: number, high: number, passes: (value: number) => boolean): number {
  let [from, to] = [low, high];
  while (from < to) {
    const middle = Math.floor((from + to) / 2);
    if (passes(middle)) to = middle;
    else from = middle + 1;
  }
  return from;
}

/** When each of a topic's records was written, and how it is dated. */
export class WriteHistory {
  records = 0;
  /** As `records` was when the step that is being played began. */
  recordsBeforeStep = 0;
  readonly #runs: Run[] = [];
  #writtenUntil = Number.NaN;
  #inOrder = true;

  /** Adds `rate` records a second from `from` to `to`, and returns the run that holds them. */
  addSpan(from: number, to: number, rate: number, backdateMs: number): Run {
    const last = this.#runs.at(-1);
    const msPerRecord = 1000 / rate;
    const continues = this.#writtenUntil === from && last?.msPerRecord === msPerRecord;
    const run =
      continues && last.backdateMs === backdateMs ? last : this.#begin(from, msPerRecord, backdateMs);
    run.recordsAfter = run.recordsBefore + (rate * (to - run.startedAt)) / 1000;
    this.records = run.recordsAfter;
    this.#writtenUntil = to;
    return run;
  }

  addBurst(at: number, count: number, backdateMs: number): Run {
    const run = this.#begin(at, 0, backdateMs);
    run.recordsAfter += count;
    this.records = run.recordsAfter;
    return run;
  }

  /** The first record from `fromOffset` on that is dated `timestamp` or later. */
  find(weight: number, fromOffset: number, timestamp: number): { offset: number; timestamp: number } | null {
    const runs = this.#runs;
    const mayHoldIt = (index: number): boolean => {
      const run = runs[index] as Run;
      const endsAt =
        run.startedAt + (run.recordsAfter - run.recordsBefore) * run.msPerRecord - run.backdateMs;
      return offsetAt(run.recordsAfter, weight) > fromOffset && (!this.#inOrder || endsAt + 1 >= timestamp);
    };
    for (let index = firstPassing(0, runs.length, mayHoldIt); index < runs.length; index++) {
      const run = runs[index] as Run;
      const first = Math.max(fromOffset, offsetAt(run.recordsBefore, weight));
      const end = offsetAt(run.recordsAfter, weight);
      if (first >= end || timestampIn(run, weight, end - 1) < timestamp) continue;
      const offset = firstPassing(
        first,
        end,
        (candidate) => timestampIn(run, weight, candidate) >= timestamp,
      );
      return { offset, timestamp: timestampIn(run, weight, offset) };
    }
    return null;
  }

  forgetBefore(records: number): void {
    const kept = this.#runs.findIndex((run) => run.recordsAfter >= records);
    if (kept > 0) this.#runs.splice(0, kept);
  }

  #begin(startedAt: number, msPerRecord: number, backdateMs: number): Run {
    if (backdateMs > (this.#runs.at(-1)?.backdateMs ?? backdateMs)) this.#inOrder = false;
    const run = {
      startedAt,
      recordsBefore: this.records,
      recordsAfter: this.records,
      msPerRecord,
      backdateMs,
    };
    this.#runs.push(run);
    return run;
  }
}
