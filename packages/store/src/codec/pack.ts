import { groupBy } from '@tideline/core';
import { ByteWriter, isSmallInteger } from './bytes';
import { FORMATS, wrap } from './envelope';
import { Kind } from './packed-kinds';
import { writeWord } from './words';

type Fields = Record<string, unknown>;

const writer = new ByteWriter();

/**
 * Stores what JSON can, and bigints. A list of objects is laid out by column, so that a thousand partitions name
 * their fields once and a field that they all agree on is written once.
 */
export function pack(value: unknown): Buffer {
  writer.clear();
  writeColumn([value]);
  return wrap(FORMATS.packed, writer.written(), false);
}

function kindOf(value: unknown): number {
  if (typeof value === 'number') return Kind.double;
  if (typeof value === 'string') return Kind.string;
  if (typeof value === 'bigint') return Kind.longBigint;
  if (typeof value === 'boolean') return value ? Kind.true : Kind.false;
  if (typeof value !== 'object') return Kind.absent;
  if (value === null) return Kind.null;
  return Array.isArray(value) ? Kind.array : Kind.object;
}

function writeColumn(values: readonly unknown[]): void {
  if (values.length === 0) return;
  const [first] = values;
  const kind = kindOf(first);
  if (values.length > 1 && kind <= Kind.string && values.every((value) => value === first)) {
    if (kind >= Kind.double) writer.unsigned(Kind.same);
    writeColumn([first]);
  } else if (values.some((value) => kindOf(value) !== kind)) writeMixed(values);
  else if (kind === Kind.double || kind === Kind.longBigint) writeNumbers(kind, values);
  else {
    writer.unsigned(kind);
    if (kind === Kind.array) writeArrays(values as unknown[][]);
    else if (kind === Kind.object) writeObjects(values as Fields[]);
    else if (kind === Kind.string) for (const value of values) writeWord(writer, value as string);
  }
}

/** The kinds' columns follow in the order that they first appear. */
function writeMixed(values: readonly unknown[]): void {
  writer.unsigned(Kind.mixed);
  for (const value of values) writer.unsigned(kindOf(value));
  for (const ofKind of groupBy(values, kindOf).values()) writeColumn(ofKind);
}

function writeNumbers(kind: number, values: readonly unknown[]): void {
  const areSmall = values.every((value) => isSmallInteger(Number(value)));
  const smallKind = kind === Kind.double ? Kind.integer : Kind.bigint;
  writer.unsigned(areSmall ? smallKind : kind);
  let previous = 0;
  for (const value of values) {
    if (areSmall) writer.signed(Number(value) - previous);
    else if (typeof value === 'number') writer.double(value);
    else writer.text(String(value));
    previous = Number(value);
  }
}

function writeArrays(arrays: readonly unknown[][]): void {
  const items: unknown[] = [];
  for (const array of arrays) {
    writer.unsigned(array.length);
    for (const item of array) items.push(item);
  }
  writeColumn(items);
}

/** A column for each key that any of them has. */
function writeObjects(objects: readonly Fields[]): void {
  const columns = new Map<string, unknown[]>();
  objects.forEach((object, row) => {
    for (const key in object) {
      let column = columns.get(key);
      if (!column) {
        column = objects.map(() => undefined);
        columns.set(key, column);
      }
      column[row] = object[key];
    }
  });
  writer.unsigned(columns.size);
  for (const [key, column] of columns) {
    writeWord(writer, key);
    writeColumn(column);
  }
}
