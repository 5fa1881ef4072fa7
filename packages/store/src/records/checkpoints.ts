import {
  type ClusterMemory,
  type MemoryPiece,
  type Milestones,
  milestonesOf,
  piecesOf,
} from '@tideline/core';
import { sameItems } from '../codec/frame';
import type { MemoryRecord } from '../types/writes';
import { encode, keyOf, restoreMemory } from './memory-codec';

/** Writing all memory with every poll would cost more than the poll. */
const POLLS_PER_ROTATION = 20;

/** A cluster's memory, and the part of it to save with each poll: what has passed a milestone, and a share of the rest in turn. */
export class Checkpoints {
  readonly memory: ClusterMemory;
  private readonly saved = new WeakMap<MemoryPiece, { key: string; milestones: Milestones }>();
  private storedKeys: Set<string>;
  private lastKeys: string[] = [];
  private retryKeys = new Set<string>();
  private turn = 0;

  constructor(records: readonly MemoryRecord[]) {
    this.memory = restoreMemory(records);
    this.storedKeys = new Set(records.map(({ key }) => key));
    for (const piece of piecesOf(this.memory))
      this.saved.set(piece, { key: keyOf(piece), milestones: milestonesOf(piece, this.memory) });
  }

  /** `due` goes with each poll's transaction, and `all` at shutdown. */
  take(scope: 'due' | 'all'): MemoryRecord[] {
    const records: MemoryRecord[] = [];
    const liveKeys = new Set<string>();
    for (const [index, piece] of piecesOf(this.memory).entries()) {
      const saved = this.saved.get(piece);
      const key = saved?.key ?? keyOf(piece);
      const milestones = milestonesOf(piece, this.memory);
      liveKeys.add(key);
      const isUrgent =
        !saved ||
        !sameItems(milestones, saved.milestones) ||
        !this.storedKeys.has(key) ||
        this.retryKeys.has(key);
      if (scope === 'due' && !isUrgent && index % POLLS_PER_ROTATION !== this.turn) continue;
      records.push({ key, data: encode(piece) });
      this.saved.set(piece, { key, milestones });
    }
    for (const key of new Set([...this.storedKeys, ...this.retryKeys]))
      if (!liveKeys.has(key)) records.push({ key, data: null });
    this.storedKeys = liveKeys;
    this.lastKeys = records.map(({ key }) => key);
    this.retryKeys = new Set();
    this.turn = (this.turn + 1) % POLLS_PER_ROTATION;
    return records;
  }

  /** The last one taken was not saved, so the next repeats it. */
  failed(): void {
    this.retryKeys = new Set(this.lastKeys);
  }
}
