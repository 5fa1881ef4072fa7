import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseClassicAssignment } from './assignments';

it('reads a consumer’s assignment of any version, and ignores its user data', () => {
  const bytes = Buffer.from(
    '0003' + '00000001' + '000161' + '00000002' + '0000000500000001' + '00000002beef',
    'hex',
  );
  expect(parseClassicAssignment(bytes)).toEqual([{ topic: 'a', partitions: [1, 5] }]);
});

it('gives a list for any bytes', () => {
  expect(parseClassicAssignment(Buffer.from('{"error":0,"master":"sr-1"}'))).toEqual([]);
  const sparse = fc.array(fc.oneof(fc.constant(0), fc.nat(3), fc.nat(255)), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(sparse, (bytes) => Array.isArray(parseClassicAssignment(Buffer.from(bytes)))),
    { seed: 5, numRuns: 1000 },
  );
});
