import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { READ_ONLY_APIS } from '../cluster/connection-pool';
import { ListOffsets, Metadata } from '../messages';
import { formatOf, negotiate } from './api';
import { MAX_ITEMS_PER_MESSAGE, MalformedMessage } from './byte-reader';
import { codecFor } from './codec';
import { array, existsIn, type Field, int8, int16, int64Number, string, struct } from './schema';

const SEEDED = { seed: 9092, numRuns: 25 };

function valuesOf(field: Field, version: number): fc.Arbitrary<unknown> {
  const present = presentValuesOf(field, version);
  return field.nullable ? fc.option(present) : present;
}

function presentValuesOf({ shape }: Field, version: number): fc.Arbitrary<unknown> {
  if (shape.kind === 'array') return fc.array(valuesOf(shape.element, version), { maxLength: 3 });
  if (shape.kind === 'struct') {
    const members = shape.fields
      .filter(([, each]) => !each.hidden)
      .map(([name, each]) => [
        name,
        existsIn(each, version) ? valuesOf(each, version) : fc.constant(each.fallback),
      ]);
    return fc.record(Object.fromEntries(members));
  }
  return {
    bool: fc.boolean(),
    int8: fc.integer({ min: -128, max: 127 }),
    int16: fc.integer({ min: -32_768, max: 32_767 }),
    int32: fc.integer(),
    int64: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
    int64Number: fc.maxSafeInteger(),
    uuid: fc.uint8Array({ minLength: 16, maxLength: 16 }).map((id) => Buffer.from(id).toString('base64url')),
    string: fc.string({ unit: 'binary', maxLength: 60, size: 'max' }),
    bytes: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  }[shape.kind === 'number' ? shape.type : shape.kind];
}

describe.each([...READ_ONLY_APIS])('$name, versions $versions.min to $versions.max', (api) => {
  const versions = Array.from(
    { length: api.versions.max - api.versions.min + 1 },
    (_, index) => api.versions.min + index,
  );

  it('reads back whatever it writes', () => {
    for (const version of versions) {
      for (const message of [api.request, api.response]) {
        const codec = codecFor(message, formatOf(api, version));
        const roundTrips = (value: unknown): void => {
          expect(codec.decode(codec.encode(value))).toEqual(value);
        };
        fc.assert(fc.property(valuesOf(message, version), roundTrips), SEEDED);
      }
    }
  });

  it('refuses a reply that is cut short, and gives a value or a clear error for a damaged one', () => {
    for (const version of versions) {
      const codec = codecFor(api.response, formatOf(api, version));
      const damage = fc.uint8Array({ minLength: 1, maxLength: 8 });
      const survives = fc.property(valuesOf(api.response, version), fc.nat(), damage, (value, at, bytes) => {
        const reply = codec.encode(value);
        expect(() => codec.decode(reply.subarray(0, at % reply.length))).toThrow(MalformedMessage);
        Buffer.from(bytes).copy(reply, at % reply.length);
        try {
          codec.decode(reply);
        } catch (error) {
          expect(error).toBeInstanceOf(MalformedMessage);
        }
      });
      fc.assert(survives, SEEDED);
    }
  });
});

describe('the wire layout', () => {
  const hex = (text: string): Buffer => Buffer.from(text.replaceAll(' ', ''), 'hex');

  it('has plain lengths in old versions, and compact lengths and tags in flexible ones', () => {
    const request = {
      isolationLevel: 1,
      topics: [{ name: 'a', partitions: [{ partition: 2, timestamp: -2 }] }],
    };
    const encode = (version: number): Buffer =>
      codecFor(ListOffsets.request, formatOf(ListOffsets, version)).encode(request);
    expect(encode(1)).toEqual(hex('ffffffff 00000001 0001 61 00000001 00000002 fffffffffffffffe'));
    expect(encode(7)).toEqual(hex('00 ffffffff 01 02 02 61 02 00000002 ffffffff fffffffffffffffe 00 00 00'));
  });

  it('steps over tagged fields that it does not know', () => {
    const codec = codecFor(struct({ inner: struct({ id: int8 }), after: int16 }), {
      version: 0,
      flexible: true,
    });
    expect(codec.decode(hex('01 05 01 ff  07 02 00 02 aabb 09 00  0102 00'))).toEqual({
      inner: { id: 7 },
      after: 258,
    });
  });

  it('forbids auto-creation in every Metadata request, whatever the caller passes', () => {
    const request = { topics: [], allowAutoTopicCreation: true };
    expect(codecFor(Metadata.request, formatOf(Metadata, 4)).encode(request)).toEqual(hex('00000000 00'));
    expect(negotiate(Metadata.versions, { min: 0, max: 3 })).toBeNull();
  });

  it('refuses a list that claims more than there is, or more than the limit', () => {
    const codec = codecFor(array(int8), { version: 0, flexible: false });
    expect(() => codec.decode(hex('7fffffff 00'))).toThrow(/2147483647 items does not fit/);
    const huge = Buffer.alloc(5 + MAX_ITEMS_PER_MESSAGE);
    huge.writeInt32BE(MAX_ITEMS_PER_MESSAGE + 1);
    expect(() => codec.decode(huge)).toThrow(/limit of 5000000 items/);
  });

  it('refuses a name whose length Kafka cannot carry', () => {
    const codec = codecFor(struct({ name: string, time: int64Number }), { version: 0, flexible: false });
    expect(() => codec.encode({ name: 'x'.repeat(40_000), time: 0 })).toThrow(/too long/);
  });
});

it.each([
  [{ min: 0, max: 12 }, 7],
  [{ min: 0, max: 4 }, 4],
  [{ min: 7, max: 9 }, 7],
  [{ min: 8, max: 9 }, null],
  [{ min: 0, max: 1 }, null],
  [undefined, null],
])('negotiates versions 2 to 7 against %j as %s', (theirs, expected) => {
  expect(negotiate({ min: 2, max: 7 }, theirs)).toBe(expected);
});
