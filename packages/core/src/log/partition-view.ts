import type { ForecastSettings } from '../model/settings';
import type { Limit, PartitionSnapshot, TopicConfig } from '../model/snapshot';
import { SECOND } from '../text/duration';
import { countPerSecond } from './counter-history';
import type { Ledger } from './ledger';
import { bindingLimit, msToWrite, sizeLimitBytes, timeLimitMs } from './limits';
import { leaderSize, type PartitionLog } from './partition-log';
import type { RetentionChecks } from './retention-checks';
import { latestTimestamp, type TimelinePoint } from './timeline';
import { busiestBytesPerSecond } from './write-rates';

/** Writes come in batches, so even a steady rate is measured a little high or low. */
const RATE_MARGIN = 1.02;

/** A readable partition during one poll: its snapshot, its memory, and the figures that follow from both. */
export class PartitionView {
  readonly sizeBytes: number | null;
  /** Null where the sizes were not read. */
  readonly ledger: Ledger | null;
  readonly timeLimitMs: number;
  /** Infinity also where the limit cannot be checked: no sizes or a tiered topic, and nothing observed. */
  sizeLimitBytes: number;
  /** Where the limit is only observed: the record size that makes it hold as many records as it was seen to. */
  observedRecordBytes: number | null = null;
  /** Why a timestamp lookup failed in this poll. */
  lookupError: string | null = null;

  private readonly measuredRecordsPerSecond: number | null;
  private readonly measuredBytesPerSecond: number | null;
  private readonly measuredPeakBytesPerSecond: number;

  constructor(
    readonly topic: string,
    readonly snapshot: PartitionSnapshot,
    readonly config: TopicConfig | null,
    readonly log: PartitionLog,
    readonly checks: RetentionChecks,
    readonly settings: ForecastSettings,
  ) {
    this.sizeBytes = leaderSize(snapshot);
    this.ledger = this.sizeBytes === null ? null : (log.byteCount?.ledger ?? null);
    this.timeLimitMs = timeLimitMs(config);
    this.sizeLimitBytes = this.ledger && !config?.tiered ? sizeLimitBytes(config) : Infinity;
    this.measuredRecordsPerSecond = countPerSecond(log.ends, settings.recentRateMs);
    this.measuredBytesPerSecond = countPerSecond(log.rates.recent, settings.recentRateMs);
    this.measuredPeakBytesPerSecond =
      RATE_MARGIN * Math.max(this.measuredBytesPerSecond ?? 0, busiestBytesPerSecond(log.rates));
  }

  useObservedLimit(keptRecords: number): void {
    const limitBytes = sizeLimitBytes(this.config);
    this.sizeLimitBytes = limitBytes < Infinity ? limitBytes : keptRecords;
    this.observedRecordBytes = this.sizeLimitBytes / keptRecords;
  }

  /** An observed limit whose size is not known: a record then stands for a byte, which is no figure to show. */
  get countsInRecords(): boolean {
    return this.observedRecordBytes !== null && sizeLimitBytes(this.config) === Infinity;
  }

  /** The bytes that count against the size limit. */
  get limitedBytes(): number | null {
    const { observedRecordBytes, log } = this;
    return observedRecordBytes === null ? this.sizeBytes : (log.end - log.start) * observedRecordBytes;
  }

  get now(): number {
    return this.log.seenAt;
  }

  get isEmpty(): boolean {
    return this.log.start >= this.log.end;
  }

  /** The last known; it is too old for a few polls after a deletion. */
  get oldestRecordAt(): number | null {
    return this.isEmpty ? null : (this.log.oldest?.timestamp ?? null);
  }

  /** The best guess at the last record. */
  get newestPoint(): TimelinePoint {
    const { newest, followsClock, grewAt, end, timeline } = this.log;
    const known = Math.max(newest?.timestamp ?? -Infinity, latestTimestamp(timeline));
    const current = newest?.edge === end && newest.timestamp !== null;
    const byArrival = (followsClock && !current) || known === -Infinity;
    const timestamp = byArrival ? Math.max(known, grewAt ?? this.now) : known;
    return { position: end - 1, timestamp, ceiling: timestamp };
  }

  get recordsPerSecond(): number | null {
    return this.measuredRecordsPerSecond ?? this.unwatchedPerSecond(this.log.end - this.log.start);
  }

  get bytesPerSecond(): number | null {
    if (this.sizeBytes === null) return null;
    return this.measuredBytesPerSecond ?? this.unwatchedPerSecond(this.sizeBytes);
  }

  /** Never under the log's own mean: writers that pause have not gone, and a nearly full backlog is still at risk. */
  get peakBytesPerSecond(): number | null {
    if (this.observedRecordBytes !== null) {
      const mean = this.meanPerSecond(this.log.end - this.log.start) ?? 0;
      return RATE_MARGIN * Math.max(this.recordsPerSecond ?? 0, mean) * this.observedRecordBytes;
    }
    if (this.sizeBytes === null) return null;
    const mean = this.log.byteCount?.purged ? null : this.meanPerSecond(this.sizeBytes);
    if (mean === null && this.measuredBytesPerSecond === null) return null;
    return Math.max(this.measuredPeakBytesPerSecond, mean ?? 0);
  }

  get rateIsEstimated(): boolean {
    return this.peakBytesPerSecond !== this.measuredPeakBytesPerSecond;
  }

  get windowMs(): number {
    return Math.min(this.timeLimitMs, this.sizeWindowMs);
  }

  get windowLimit(): Limit | null {
    return bindingLimit(this.timeLimitMs, this.sizeWindowMs);
  }

  get sizeWindowMs(): number {
    return this.sizeLimitBytes === Infinity
      ? Infinity
      : msToWrite(this.sizeLimitBytes, this.peakBytesPerSecond);
  }

  /** The recent rate before there are two polls to measure it by. */
  private unwatchedPerSecond(amount: number): number | null {
    const newestAt = this.log.newest?.timestamp ?? this.now;
    return this.now - newestAt > this.settings.recentRateMs ? 0 : this.meanPerSecond(amount);
  }

  private meanPerSecond(amount: number): number | null {
    const oldestAt = this.oldestRecordAt;
    if (oldestAt === null) return null;
    // Records from the future say nothing of when they were written, but it was not before they were first seen.
    const spanMs = this.now - (oldestAt > this.now ? this.log.firstSeenAt : oldestAt);
    return (amount * SECOND) / Math.max(spanMs, SECOND);
  }
}
