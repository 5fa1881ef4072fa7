import { expect, test } from 'vitest';
import { rolledSegmentBytes } from './rolled-size';

test.each([
  ['no deletion yet', [], 1000],
  ['large batches', [800, 1600, 2400], 800],
  ['only two short segments', [800, 800], 1000],
  ['full segments that were measured a batch too large', [1080, 1080, 1080], 1000],
  ['errors either way', [1150, 850, 1910], 1000],
  ['a full segment among others that was measured as two short ones', [990, 1250, 990, 990], 990],
  ['parts of segments, as DeleteRecords takes', [300, 300, 300], 1000],
  ['more segments than can be counted', [7200, 7200, 7200], 1000],
])('with segment.bytes at 1,000, %s (%j) means that segments roll at %d', (_, deletionsBytes, expected) => {
  expect(rolledSegmentBytes(deletionsBytes, 1000)).toBe(expected);
});
