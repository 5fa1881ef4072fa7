/** The bytes of a larger deletion no longer tell how many segments it took. */
const COUNTABLE_SEGMENTS = 4;
/**
 * In segments. A size and its end are read a moment apart, so the ledger can be a batch or two out. With too
 * little allowance, one full segment would pass for two half-empty ones.
 */
const LEDGER_ERROR = 0.2;

/**
 * A segment rolls before the batch that would overfill it, so large batches leave it well short of
 * `segment.bytes`. Past deletions show by how much. One that is measured badly must not sway the count, so this
 * is their median, with two full segments added: it takes three short ones to move it.
 */
export function rolledSegmentBytes(deletionsBytes: readonly number[], segmentBytes: number): number {
  const sizes = [segmentBytes, segmentBytes];
  for (const deletedBytes of deletionsBytes) {
    const count = Math.ceil(deletedBytes / segmentBytes - LEDGER_ERROR);
    if (count < 1 || count > COUNTABLE_SEGMENTS || deletedBytes < (count * segmentBytes) / 2) continue;
    sizes.push(Math.min(deletedBytes / count, segmentBytes));
  }
  return sizes.sort((a, b) => a - b)[Math.floor(sizes.length / 2)] ?? segmentBytes;
}
