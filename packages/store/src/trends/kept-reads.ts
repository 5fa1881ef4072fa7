import { MINUTE } from '@tideline/core';
import { LRUCache } from 'lru-cache';

const WORTH_KEEPING_ROWS = 5000;

/** Sealed history no longer changes, so a large reading of it is kept for a while: tables page and sort through it. */
export class KeptReads<Value> {
  private readonly kept = new LRUCache<string, Promise<Value>>({ max: 32, ttl: 10 * MINUTE });

  /** `rows` is about how many the reading takes. */
  read(key: string, rows: number, read: () => Promise<Value>): Promise<Value> {
    const kept = this.kept.get(key);
    if (kept) return kept;
    const value = read();
    if (rows >= WORTH_KEEPING_ROWS) {
      this.kept.set(key, value);
      value.catch(() => this.kept.delete(key));
    }
    return value;
  }
}
