import type { TopicConfig } from '../model/snapshot';
import {
  appendToLedger,
  bytesBetween,
  type Ledger,
  ledgerEnd,
  ledgerTotal,
  openLedger,
  recentRecordBytes,
  trimLedger,
} from './ledger';
import { sizeLimitBytes } from './limits';

export interface SizeSample {
  start: number;
  end: number;
  sizeBytes: number;
  leader: number | null;
}

/** Turns a partition's polled sizes into its ledger. */
export interface ByteCount {
  ledger: Ledger;
  accepted: SizeSample;
  /** The last sample was set aside. */
  doubting: boolean;
  /** A reader purges the log, so its size includes bytes from before its start. */
  purged: boolean;
  /** The bytes that the last few deletions freed, newest first: whole segments, as large as they really get. */
  deletionsBytes: number[];
}

/** Deleted bytes this many times the written ones, with no fall in size, were never freed. */
const UNFREED_FACTOR = 10;
const SUSPECT_FACTOR = 1.5;
const DELETIONS_KEPT = 6;
/** Ledgers are much of the agent's memory, and only a deadline by size needs a fine one. */
const LEDGER_POINTS = { sizeLimited: 40, otherwise: 16 };

export function startByteCount(sample: SizeSample): ByteCount {
  return {
    ledger: openLedger(sample.start, sample.end, sample.sizeBytes),
    accepted: sample,
    doubting: false,
    purged: false,
    deletionsBytes: [],
  };
}

/** Little more than one poll's records are left, and the size limit, which leaves a full log, did not do that. */
function looksPurged(
  before: SizeSample,
  { start, end, sizeBytes }: SizeSample,
  config: TopicConfig | null,
): boolean {
  return end - start < 2 * (end - before.end) && sizeBytes < sizeLimitBytes(config);
}

/**
 * Bytes written are the growth in size plus the ledger's own bytes between the old start and the new.
 * `followsOn` is false after missed polls.
 */
export function countBytes(
  count: ByteCount,
  sample: SizeSample,
  config: TopicConfig | null,
  followsOn: boolean,
): void {
  const { ledger, accepted } = count;
  const likely = (sample.end - ledgerEnd(ledger)) * recentRecordBytes(ledger);
  const growth = sample.sizeBytes - accepted.sizeBytes;
  // A tiered topic's start moves in remote storage, which frees no local bytes.
  // Nor does a purge, until it has passed a whole segment.
  const purged = followsOn && growth > 0 && looksPurged(accepted, sample, config);
  count.purged ||= purged && sample.start > accepted.start;
  const deleted = config?.tiered || purged ? 0 : bytesBetween(ledger, accepted.start, sample.start);

  // Start and size come from two requests. A deletion between them shows in one alone, and the next poll
  // sets that right, so an odd sample waits for a second opinion.
  const odd = growth + deleted < 0 || (deleted > 0 && growth + deleted > likely * SUSPECT_FACTOR);
  if (odd && !count.doubting) {
    count.doubting = true;
    return;
  }

  let written = growth + deleted;
  // Compaction shrinks a log, and a new leader's copy has a size of its own.
  if (written < 0 || sample.leader !== accepted.leader) written = likely;
  // DeleteRecords moves the start at once and frees the bytes later.
  else if (growth >= 0 && deleted > UNFREED_FACTOR * Math.max(growth, likely)) written = growth;
  else if (deleted > 0)
    count.deletionsBytes = [Math.round(deleted)].concat(count.deletionsBytes).slice(0, DELETIONS_KEPT);

  const maxPoints =
    config?.retentionBytes === 'unlimited' ? LEDGER_POINTS.otherwise : LEDGER_POINTS.sizeLimited;
  appendToLedger(ledger, sample.end, ledgerTotal(ledger) + Math.round(written), maxPoints);
  if (sample.start !== accepted.start) trimLedger(ledger, sample.start);
  count.accepted = sample;
  count.doubting = false;
}
