import type { SourceReading } from '@tideline/core';

export type Findings = Omit<SourceReading, 'source'>;

/** Finds readers that keep their positions outside Kafka. */
export interface ReaderSource {
  readonly name: string;
  /** A poll waits no longer for it, where that is less than its own limit. */
  readonly worthWaitingMs?: number;
  /** What it throws becomes the reading's error, so the message must hold no secret. No two reads overlap. */
  read(signal: AbortSignal): Promise<Findings>;
}
