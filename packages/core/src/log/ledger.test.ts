import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countBytes, startByteCount } from './byte-count';
import { appendToLedger, bytesBetween, ledgerTotal, openLedger, slackAt } from './ledger';

test('however it was thinned, the ledger never understates the bytes after a polled offset', () => {
  const poll = fc.record({
    records: fc.integer({ min: 1, max: 500 }),
    recordBytes: fc.integer({ min: 10, max: 9000 }),
  });
  const neverUnderstates = (polls) => {
    const ledger = openLedger(0, 0, 0);
    const truth = [{ end: 0, bytes: 0 }];
    for (const { records, recordBytes } of polls) {
      const { end, bytes } = truth.at(-1)!;
      truth.push({ end: end + records, bytes: bytes + records * recordBytes });
      appendToLedger(ledger, end + records, bytes + records * recordBytes, 16);
    }
    const last = truth.at(-1)!;
    expect(ledger.points).toHaveLength(16 * 3);
    for (const { end, bytes } of truth) {
      expect(bytesBetween(ledger, end, last.end) + slackAt(ledger, end) + 0.01).toBeGreaterThanOrEqual(
        last.bytes - bytes,
      );
    }
  };
  fc.assert(fc.property(fc.array(poll, { minLength: 40, maxLength: 200 }), neverUnderstates), {
    seed: 3,
    numRuns: 60,
  });
});

// Each poll writes 10 records of 100 bytes to a log that begins with 1,000 of them.
test.each([
  [
    'a deletion',
    [
      [500, 51_000],
      [500, 52_000],
      [500, 53_000],
    ],
  ],
  [
    'a deletion that the size shows first',
    [
      [0, 51_000],
      [500, 52_000],
      [500, 53_000],
    ],
  ],
  [
    'a deletion that the start shows first',
    [
      [500, 101_000],
      [500, 52_000],
      [500, 53_000],
    ],
  ],
  [
    'DeleteRecords, whose bytes stay',
    [
      [500, 101_000],
      [500, 102_000],
      [500, 103_000],
    ],
  ],
  [
    'compaction',
    [
      [0, 30_000],
      [0, 31_000],
      [0, 32_000],
    ],
  ],
])('bytes written stay right through %s', (_, samples) => {
  const count = startByteCount({ start: 0, end: 1000, sizeBytes: 100_000, leader: 1 });
  samples.forEach(([start, sizeBytes], poll) => {
    countBytes(count, { start, end: 1010 + 10 * poll, sizeBytes, leader: 1 }, null, false);
  });
  expect(ledgerTotal(count.ledger)).toBe(3000);
});
