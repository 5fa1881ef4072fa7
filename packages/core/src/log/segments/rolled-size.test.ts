import { expect, test } from 'vitest';
import { rolledSegmentBytes } from './rolled-size';

test.each([
  ['no deletion yet', [], 1000],
  ['large batches', [800, 1600, 2400], 800],
  ['a full segment that was measured a batch too large', [1080], 1000],
  ['errors either way', [1150, 850, 1910], 977.5],
  ['a part of a segment, as DeleteRecords takes', [300], 1000],
  ['more segments than can be counted', [7200], 1000],
])('with segment.bytes at 1,000: %s', (_, deletionsBytes, expected) => {
  expect(rolledSegmentBytes(deletionsBytes, 1000)).toBe(expected);
});
