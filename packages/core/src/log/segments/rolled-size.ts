/** The bytes of a larger deletion no longer tell how many segments it took. */
const COUNTABLE_SEGMENTS = 4;
/**
 * In segments. A size and its end are read a moment apart, so the ledger can be a batch or two out. With too
 * little allowance, one full segment would pass for two half-empty ones.
 */
const LEDGER_ERROR = 0.2;

/**
 * A segment rolls before the batch that would overfill it, so large batches leave it well short of
 * `segment.bytes`. Past deletions show by how much.
 */
export function rolledSegmentBytes(deletionsBytes: readonly number[], segmentBytes: number): number {
  let bytes = 0;
  let segments = 0;
  for (const deletedBytes of deletionsBytes) {
    const count = Math.ceil(deletedBytes / segmentBytes - LEDGER_ERROR);
    if (count < 1 || count > COUNTABLE_SEGMENTS || deletedBytes < (count * segmentBytes) / 2) continue;
    bytes += deletedBytes;
    segments += count;
  }
  return segments > 0 ? Math.min(bytes / segments, segmentBytes) : segmentBytes;
}
