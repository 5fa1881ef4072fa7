import { crc32, deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fromStoredText, toStoredText } from '../database/text';
import { readPageToken } from '../read/page-token';
import { ByteWriter, DamagedDataError, unlessDamaged } from './bytes';
import { FORMATS, wrap } from './envelope';
import { type Frame, mergeFrames, splitIntoBlocks } from './frame';
import { decodeFrame, encodeFrame } from './frame-codec';
import { pack } from './pack';
import { Kind } from './packed-kinds';
import { unpack } from './unpack';

const RUNS = { seed: 20260302, numRuns: 500 };

const text = fc.string({
  unit: fc.oneof(
    fc.constantFrom('\0', '\uffff', '0', '\ud83d', '\ude00'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  ),
});
const nearPowerOfTwo = fc.tuple(
  fc.integer({ min: 0, max: 53 }),
  fc.integer({ min: -1, max: 1 }),
  fc.constantFrom(1, -1),
);
const number = fc
  .oneof(
    fc.integer(),
    fc.maxSafeInteger(),
    fc.double(),
    nearPowerOfTwo.map(([power, off, sign]) => sign * (2 ** power + off)),
  )
  .filter((value) => !Object.is(value, -0));

function ascending(max: number): fc.Arbitrary<number[]> {
  return fc
    .uniqueArray(fc.nat({ max }), { minLength: 1, maxLength: 8 })
    .map((list) => list.sort((a, b) => a - b));
}

const frame: fc.Arbitrary<Frame> = fc
  .tuple(
    ascending(2e9),
    ascending(60),
    fc.uniqueArray(fc.oneof(text, fc.constant('end')), { minLength: 1, maxLength: 3 }),
  )
  .chain(([times, partitions, columns]) => {
    const length = times.length * partitions.length * columns.length;
    const values = fc.array(number, { minLength: length, maxLength: length });
    return values.map((list) => ({
      times,
      intervals: times.map((at) => at % 7),
      partitions,
      columns,
      values: list,
    }));
  });

const { value } = fc.letrec((self) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      number,
      text,
      fc.boolean(),
      fc.constantFrom(null, 'ok', 7n),
      fc.bigInt(),
      fc.integer().map(BigInt),
    ),
    fc.array(self('value')),
    fc.array(fc.record({ lag: self('value'), other: fc.constant(1.5) }, { noNullPrototype: true })),
    fc.dictionary(fc.oneof(text, fc.constantFrom('__proto__', 'constructor', 'lag')), self('value'), {
      noNullPrototype: true,
    }),
  ),
}));

function plain(merged: Frame): Frame {
  return { ...merged, values: [...merged.values] };
}

/** Changes bytes inside a valid checksum, so that the decoder itself meets them. */
function mutations(valid: fc.Arbitrary<Buffer>): fc.Arbitrary<Buffer> {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat({ max: 255 })), { minLength: 1, maxLength: 4 });
  return fc.tuple(valid, edits).map(([bytes, changes]) => withChecksum(bytes.subarray(0, -4), changes));
}

function withChecksum(bytes: Uint8Array, changes: [number, number][] = []): Buffer {
  const changed = Buffer.concat([bytes], bytes.length + 4);
  for (const [position, byte] of changes) changed[position % bytes.length] = byte;
  changed.writeUInt32LE(crc32(changed.subarray(0, -4)), bytes.length);
  return changed;
}

function varints(...numbers: number[]): Buffer {
  const writer = new ByteWriter();
  for (const each of numbers) writer.unsigned(each);
  return writer.written();
}

describe('frames', () => {
  test('come back exactly, whole or by partition', () => {
    fc.assert(
      fc.property(frame, (original) => {
        expect(decodeFrame(encodeFrame(original))).toEqual(original);
        for (const block of splitIntoBlocks(original).values()) {
          expect(decodeFrame(encodeFrame(original), new Set(block.partitions))).toEqual(block);
        }
      }),
      RUNS,
    );
  });

  test('split into blocks and merge back', () => {
    fc.assert(
      fc.property(frame, (original) => {
        expect(plain(mergeFrames([...splitIntoBlocks(original).values()].reverse()))).toEqual(original);
      }),
      RUNS,
    );
  });

  test('any one changed byte is noticed', () => {
    fc.assert(
      fc.property(frame, fc.nat(), fc.integer({ min: 1, max: 255 }), (original, position, flip) => {
        const bytes = encodeFrame(original);
        bytes[position % bytes.length]! ^= flip;
        expect(() => decodeFrame(bytes)).toThrow(DamagedDataError);
      }),
      RUNS,
    );
  });

  test('any bytes give a frame of the size that it claims, or a clear error', () => {
    const noise = fc.uint8Array().map((bytes) => wrap(FORMATS.frame, Buffer.from(bytes), false));
    fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), noise, mutations(frame.map(encodeFrame))), (bytes) => {
        const read = unlessDamaged(() => decodeFrame(bytes));
        if (read)
          expect(read.values).toHaveLength(read.times.length * read.partitions.length * read.columns.length);
      }),
      RUNS,
    );
  });

  test('a later format and a deflate bomb are refused', () => {
    expect(() => decodeFrame(withChecksum(Buffer.from([9, 0, 1])))).toThrow('does not know its format');
    const bomb = Buffer.concat([Buffer.from([FORMATS.frame, 1]), deflateRawSync(Buffer.alloc(40_000_000))]);
    expect(() => decodeFrame(withChecksum(bomb))).toThrow('does not inflate');
  });
});

describe('packed values', () => {
  test('come back exactly', () => {
    fc.assert(
      fc.property(value, (original) => void expect(unpack(pack(original))).toEqual(original)),
      RUNS,
    );
  });

  test('any bytes give a value or a clear error', () => {
    const kinds = fc
      .array(fc.nat({ max: 13 }), { size: 'medium' })
      .map((codes) => wrap(FORMATS.packed, Buffer.from(codes), false));
    fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), kinds, mutations(value.map(pack))), (bytes) => {
        expect(() => unlessDamaged(() => unpack(bytes))).not.toThrow();
      }),
      { ...RUNS, numRuns: 2000 },
    );
  });

  test('a few bytes cannot ask for a huge list or deep nesting', () => {
    for (const codes of [[Kind.array, 2 ** 40, Kind.null], Array(500).fill(Kind.same)]) {
      expect(() => unpack(wrap(FORMATS.packed, varints(...codes), false))).toThrow('too large');
    }
  });
});

test('stored text holds no NUL, survives UTF-8, and comes back exactly', () => {
  fc.assert(
    fc.property(text, (original) => {
      expect(toStoredText(original)).not.toContain('\0');
      expect(fromStoredText(Buffer.from(toStoredText(original)).toString())).toBe(original);
    }),
    RUNS,
  );
});

test('any page token gives a position or a clear error', () => {
  const near = fc.tuple(number, text).map((parts) => Buffer.from(parts.join(' ')).toString('base64url'));
  fc.assert(
    fc.property(fc.oneof(text, near), (token) => {
      try {
        expect(Number.isSafeInteger(readPageToken(token)?.at)).toBe(true);
      } catch (error) {
        expect(String(error)).toContain('cursor is not valid');
      }
    }),
    RUNS,
  );
});
