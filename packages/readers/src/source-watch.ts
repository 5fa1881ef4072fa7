import { formatDuration, MINUTE, type SourceReading } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { ReaderSource } from './source';

export const READ_TIMEOUT_MS = MINUTE;
/** Each turn from quick to slow leaves one poll without a reading, so a source near the limit counts as slow. */
const QUICK_READS = 10;
const POLLS_JUDGED = 20;

/** Reads one source beside the polls, so that a slow one delays none. */
export class SourceWatch {
  private running: Promise<void> | null = null;
  /** Finished, and not yet given to a poll. */
  private unused: SourceReading | null = null;
  private lastError: string | null = null;
  /** How many quick reads it must still show before polls wait for it again. */
  private distrust = 0;
  /** Whether each of the last polls got a reading, oldest first. */
  private answered: boolean[] = [];
  private readonly closing = new AbortController();

  constructor(
    private readonly source: ReaderSource,
    private readonly timeoutMs = READ_TIMEOUT_MS,
  ) {}

  /** Each reading is given once, as an old position must not pass for a new one. */
  async take(atMostMs: number): Promise<SourceReading> {
    const waitMs = Math.min(atMostMs, this.source.worthWaitingMs ?? Infinity);
    this.running ??= this.read(waitMs);
    if (this.distrust === 0 && (await waitAtMost(waitMs, this.running)) === null) this.distrust = QUICK_READS;
    const reading = this.unused ?? this.failed(this.lastError ?? 'it has not answered yet');
    this.unused = null;
    this.answered = [...this.answered, reading.error === null].slice(-POLLS_JUDGED);
    return reading.error === null && this.isFitful()
      ? { ...reading, error: 'it answers only now and then' }
      : reading;
  }

  /** A single good reading would otherwise restart the wait for `blind` again and again. One outage is over when it ends. */
  private isFitful(): boolean {
    const { answered } = this;
    const returns = answered.filter((isGood, index) => isGood && answered[index - 1] === false).length;
    return returns > 1 && answered.filter(Boolean).length <= answered.length / 2;
  }

  close(): void {
    this.closing.abort();
  }

  private async read(waitMs: number): Promise<void> {
    const startedAt = performance.now();
    const timeout = new AbortController();
    const signal = AbortSignal.any([timeout.signal, this.closing.signal]);
    const reading = this.source.read(signal).then(
      (findings) => ({ source: this.source.name, ...findings }),
      (error: unknown) => this.failed(error instanceof Error ? error.message : String(error)),
    );
    const late = this.failed(`no answer within ${formatDuration(this.timeoutMs)}`);
    this.unused = (await waitAtMost(this.timeoutMs, reading, this.closing.signal)) ?? late;
    this.lastError = this.unused.error;
    this.distrust = performance.now() - startedAt > waitMs ? QUICK_READS : Math.max(0, this.distrust - 1);
    timeout.abort();
    // A read that cannot be cut short, as of a dead mount, must not be joined by another in each poll.
    await reading;
    this.running = null;
  }

  private failed(error: string): SourceReading {
    return { source: this.source.name, readers: [], notes: [], error };
  }
}
