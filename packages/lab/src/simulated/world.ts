import { DAY, MINUTE, SECOND } from '@tideline/core';
import type { SimulatedClusterOptions, TrueDeletion, TrueLoss } from './specs';
import { randomAt } from './traffic';

export const CLEANER_BACKOFF_MS = 15 * SECOND;

/** What the parts of a simulated cluster share: its settings, its clock and its ground truth. */
export class World {
  readonly options: Required<SimulatedClusterOptions>;
  readonly deletions: TrueDeletion[] = [];
  readonly losses: TrueLoss[] = [];
  now: number;
  hadTransactions = false;
  readonly #phases: number[];
  #draws = 0;

  constructor(options: SimulatedClusterOptions) {
    this.options = {
      seed: 1,
      brokers: 1,
      retentionCheckIntervalMs: 5 * MINUTE,
      commitRetentionMs: 7 * DAY,
      resolutionMs: MINUTE,
      segments: 'withheld',
      volumeBytes: 2 ** 50,
      showsBrokers: true,
      keepTruth: true,
      ...options,
    };
    this.now = options.startAt;
    this.#phases = Array.from({ length: this.options.brokers }, () => this.random());
  }

  random(): number {
    return randomAt(this.options.seed, this.#draws++);
  }

  /** An id in Kafka's form: 22 characters. */
  newId(): string {
    return Array.from({ length: 22 }, () => Math.floor(this.random() * 36).toString(36)).join('');
  }

  /** The instant at which schedules are read for the time `at`. */
  scheduleTime(at: number): number {
    return at - ((at - this.options.startAt) % this.options.resolutionMs);
  }

  /** Each broker runs its periodic tasks in a phase of its own. */
  nextCheckAfter(at: number, broker: number, intervalMs: number): number {
    const first = this.options.startAt + Math.floor((this.#phases[broker - 1] ?? 0) * intervalMs);
    return first + (Math.floor((at - first) / intervalMs) + 1) * intervalMs;
  }
}
