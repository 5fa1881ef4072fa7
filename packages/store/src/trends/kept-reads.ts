import { MINUTE } from '@tideline/core';

const WORTH_KEEPING_ROWS = 5000;
const KEEP_MS = 10 * MINUTE;
const MAX_KEPT = 32;

/** Sealed history no longer changes, so a large reading of it is kept for a while: tables page and sort through it. */
export class KeptReads<Value> {
  private readonly kept = new Map<string, { until: number; value: Promise<Value> }>();

  /** `rows` is about how many the reading takes. */
  read(key: string, rows: number, read: () => Promise<Value>): Promise<Value> {
    const now = performance.now();
    for (const [other, { until }] of this.kept) if (until < now) this.kept.delete(other);
    const kept = this.kept.get(key);
    if (kept) return kept.value;
    const value = read();
    if (rows >= WORTH_KEEPING_ROWS && this.kept.size < MAX_KEPT) {
      this.kept.set(key, { until: now + KEEP_MS, value });
      value.catch(() => this.kept.delete(key));
    }
    return value;
  }
}
