import { MINUTE, partitionOf } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { Reading } from '../../cluster/reading';
import type { TimeLimit } from '../../cluster/time-limit';
import { SingleFlight } from '../../single-flight';
import { messageOf } from '../../wire/wire-error';
import { download } from '../download';
import { LATE, reportFallback } from '../fallback';
import { type SegmentCount, SegmentCountCollector } from './segment-metric';

export const MAX_SCRAPE_BYTES = 256 * 1024 * 1024;
/** A large broker's exporter can be slower than a poll. Its last counts then serve for this long. */
const STALE_AFTER_MS = 5 * MINUTE;

/** Segment counts from one broker's Prometheus JMX exporter. */
export class JmxSource {
  private readonly flight = new SingleFlight<SegmentCount[] | string>();
  private last: { counts: SegmentCount[]; at: number } | null = null;

  constructor(
    readonly broker: number,
    private readonly url: URL,
    private readonly signal: AbortSignal,
  ) {}

  /** Gives a count to each partition that this broker leads and no better source has measured. */
  async read(reading: Reading, limit: TimeLimit): Promise<void> {
    const scraped = await waitAtMost(
      limit.remainingMs,
      this.flight.run(() => this.scrape()),
    );
    const recent = this.last && performance.now() - this.last.at < STALE_AFTER_MS ? this.last.counts : null;
    const counts = scraped ?? recent ?? LATE;
    if (typeof counts === 'string') {
      reportFallback(reading, `the JMX exporter of broker ${this.broker} (${this.url.host})`, counts);
      return;
    }
    for (const { topic, partition: index, count } of counts) {
      const partition = partitionOf(reading.topics.get(topic), index);
      if (partition?.leader === this.broker) partition.segments ??= { source: 'jmx', count, list: null };
    }
  }

  /** The counts, or why there are none. */
  private async scrape(): Promise<SegmentCount[] | string> {
    const collector = new SegmentCountCollector();
    try {
      await download({ url: this.url, maxBytes: MAX_SCRAPE_BYTES, signal: this.signal }, (text) =>
        collector.add(text),
      );
    } catch (error) {
      this.last = null;
      return messageOf(error);
    }
    const counts = collector.finish();
    this.last = counts.length > 0 ? { counts, at: performance.now() } : null;
    return this.last?.counts ?? 'it exports no NumLogSegments metric';
  }
}
