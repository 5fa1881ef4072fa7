import { type ByteReader, DamagedDataError } from './bytes';
import { FORMATS, unwrap } from './envelope';
import { Kind } from './packed-kinds';
import { readWord } from './words';

/** Repeated values take no bytes, so the input's length does not bound the output. */
const MAX_VALUES = 5_000_000;
const MAX_DEPTH = 64;
const CONSTANTS = [undefined, null, false, true];

export function unpack(bytes: Uint8Array): unknown {
  return new Unpacker(unwrap(FORMATS.packed, bytes)).column(1, 0)[0];
}

class Unpacker {
  private valuesLeft = MAX_VALUES;

  constructor(private readonly reader: ByteReader) {}

  column(count: number, depth: number): unknown[] {
    if (count === 0) return [];
    this.valuesLeft -= count;
    if (this.valuesLeft < 0 || depth > MAX_DEPTH) throw new DamagedDataError('it is too large');
    const { reader } = this;
    const kind = reader.unsigned();
    if (kind < CONSTANTS.length) return repeat(count, () => CONSTANTS[kind]);
    switch (kind) {
      case Kind.integer:
        return this.deltas(count);
      case Kind.bigint:
        return this.deltas(count).map(BigInt);
      case Kind.double:
        return repeat(count, () => reader.double());
      case Kind.longBigint:
        return repeat(count, () => parseBigint(reader.text()));
      case Kind.string:
        return repeat(count, () => readWord(reader));
      case Kind.same:
        return new Array(count).fill(this.column(1, depth + 1)[0]);
      case Kind.mixed:
        return this.mixed(count, depth + 1);
      case Kind.array:
        return this.arrays(count, depth + 1);
      case Kind.object:
        return this.objects(count, depth + 1);
      default:
        throw new DamagedDataError('it holds a kind of value that this version does not know');
    }
  }

  private deltas(count: number): number[] {
    let value = 0;
    return repeat(count, () => {
      value += this.reader.signed();
      return value;
    });
  }

  private mixed(count: number, depth: number): unknown[] {
    const kinds = repeat(count, () => this.reader.unsigned());
    const counts = new Map<number, number>();
    for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const columns = new Map([...counts].map(([kind, size]) => [kind, this.column(size, depth).reverse()]));
    return kinds.map((kind) => columns.get(kind)?.pop());
  }

  private arrays(count: number, depth: number): unknown[] {
    const lengths = repeat(count, () => this.reader.unsigned());
    const total = lengths.reduce((sum, length) => sum + length, 0);
    const items = this.column(total, depth);
    let end = 0;
    return lengths.map((length) => {
      end += length;
      return items.slice(end - length, end);
    });
  }

  private objects(count: number, depth: number): unknown[] {
    const fields = repeat(
      this.reader.count(),
      () => [readWord(this.reader), this.column(count, depth)] as const,
    );
    // In a copy of the template, a field named `__proto__` is already its own.
    const template: Record<string, unknown> = Object.fromEntries(fields.map(([key]) => [key, null]));
    return repeat(count, (index) => {
      const object = { ...template };
      for (const [key, values] of fields) {
        if (values[index] === undefined) delete object[key];
        else object[key] = values[index];
      }
      return object;
    });
  }
}

function repeat<Value>(count: number, make: (index: number) => Value): Value[] {
  const values: Value[] = [];
  for (let index = 0; index < count; index++) values.push(make(index));
  return values;
}

function parseBigint(text: string): bigint {
  if (!/^-?\d{1,100}$/.test(text)) throw new DamagedDataError('an integer is malformed');
  return BigInt(text);
}
