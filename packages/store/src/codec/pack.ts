import { ByteWriter, isSmallInteger } from './bytes';
import { FORMATS, wrap } from './envelope';
import { Kind } from './packed-kinds';
import { writeWord } from './words';

type Fields = Record<string, unknown>;

const writer = new ByteWriter();
/**
 * A column is a range of this stack, with its members' columns above it. A poll packs 100,000 columns, and a list
 * for each would be much of its garbage.
 */
const cells: unknown[] = [null];
let top = 0;

/**
 * Stores what JSON can, and bigints. A list of objects is laid out by column, so that a thousand partitions name
 * their fields once and a field that they all agree on is written once.
 */
export function pack(value: unknown): Buffer {
  writer.clear();
  top = 0;
  writeOne(value);
  return wrap(FORMATS.packed, writer.written(), false);
}

/** Takes room on the stack, and gives where it begins. */
function claim(count: number): number {
  const start = top;
  top += count;
  while (cells.length < top) cells.push(null);
  return start;
}

/** Frees the stack from `start` on, which must not keep a poll's results alive. */
function release(start: number): void {
  while (top > start) cells[--top] = null;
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

function writeColumn(start: number, end: number): void {
  if (start === end) return;
  const first = cells[start];
  const kind = kindOf(first);
  let index = start + 1;
  if (kind <= Kind.string) while (index < end && cells[index] === first) index++;
  if (index === end) {
    if (end - start > 1 && kind >= Kind.double) writer.unsigned(Kind.same);
    writeOne(first);
    return;
  }
  while (index < end && kindOf(cells[index]) === kind) index++;
  if (index === end) writeOfKind(kind, start, end);
  else writeMixed(start, end);
}

/** A column of one, which for the commonest kinds needs no stack. */
function writeOne(value: unknown): void {
  const kind = kindOf(value);
  if (kind < Kind.double) writer.unsigned(kind);
  else if (typeof value === 'string') {
    writer.unsigned(kind);
    writeWord(writer, value);
  } else if (typeof value === 'number' && isSmallInteger(value)) {
    writer.unsigned(Kind.integer);
    writer.signed(value);
  } else if (kind === Kind.object) {
    const fields = value as Fields;
    writer.unsigned(kind);
    writer.unsigned(Object.keys(fields).length);
    for (const key in fields) {
      writeWord(writer, key);
      writeOne(fields[key]);
    }
  } else {
    const start = claim(1);
    cells[start] = value;
    writeOfKind(kind, start, top);
    release(start);
  }
}

function writeOfKind(kind: number, start: number, end: number): void {
  if (kind === Kind.double) writeNumbers(start, end);
  else if (kind === Kind.longBigint) writeBigints(start, end);
  else {
    writer.unsigned(kind);
    if (kind === Kind.array) writeArrays(start, end);
    else if (kind === Kind.object) writeObjects(start, end);
    else if (kind === Kind.string)
      for (let index = start; index < end; index++) writeWord(writer, cells[index] as string);
  }
}

/** The kinds' columns follow in the order that they first appear. */
function writeMixed(start: number, end: number): void {
  writer.unsigned(Kind.mixed);
  for (let index = start; index < end; index++) writer.unsigned(kindOf(cells[index]));
  let kindsWritten = 0;
  for (let first = start; first < end; first++) {
    const kind = kindOf(cells[first]);
    if (kindsWritten & (1 << kind)) continue;
    kindsWritten |= 1 << kind;
    const column = top;
    for (let index = first; index < end; index++) {
      if (kindOf(cells[index]) === kind) cells[claim(1)] = cells[index];
    }
    writeColumn(column, top);
    release(column);
  }
}

/** Writes nothing and gives false unless all are small integers. */
function writeDeltas(kind: number, start: number, end: number): boolean {
  const lengthBefore = writer.size;
  writer.unsigned(kind);
  let previous = 0;
  for (let index = start; index < end; index++) {
    const value = Number(cells[index]);
    if (!isSmallInteger(value)) {
      writer.cutTo(lengthBefore);
      return false;
    }
    writer.signed(value - previous);
    previous = value;
  }
  return true;
}

function writeNumbers(start: number, end: number): void {
  if (writeDeltas(Kind.integer, start, end)) return;
  writer.unsigned(Kind.double);
  for (let index = start; index < end; index++) writer.double(cells[index] as number);
}

function writeBigints(start: number, end: number): void {
  if (writeDeltas(Kind.bigint, start, end)) return;
  writer.unsigned(Kind.longBigint);
  for (let index = start; index < end; index++) writer.text(String(cells[index]));
}

function writeArrays(start: number, end: number): void {
  const items = top;
  for (let index = start; index < end; index++) {
    const array = cells[index] as unknown[];
    writer.unsigned(array.length);
    const first = claim(array.length);
    for (let item = 0; item < array.length; item++) cells[first + item] = array[item];
  }
  writeColumn(items, top);
  release(items);
}

/** False unless every object has just these keys, in this order. `for…in` is by far the quickest way to their values. */
function stackAlike(start: number, count: number, keys: readonly string[]): boolean {
  const columns = claim(keys.length * count);
  for (let row = 0; row < count; row++) {
    const object = cells[start + row] as Fields;
    let column = 0;
    for (const key in object) {
      if (column === keys.length || key !== keys[column]) return false;
      cells[columns + column++ * count + row] = object[key];
    }
    if (column < keys.length) return false;
  }
  return true;
}

/** Gives the keys that any of them has. */
function stackUnlike(objects: readonly Fields[]): string[] {
  const keys = [...new Set(objects.flatMap(Object.keys))];
  for (const key of keys) {
    for (const object of objects) cells[claim(1)] = Object.hasOwn(object, key) ? object[key] : undefined;
  }
  return keys;
}

function writeObjects(start: number, end: number): void {
  const count = end - start;
  const columns = top;
  let keys = Object.keys(cells[start] as Fields);
  if (!stackAlike(start, count, keys)) {
    release(columns);
    keys = stackUnlike(cells.slice(start, end) as Fields[]);
  }
  writer.unsigned(keys.length);
  let column = columns;
  for (const key of keys) {
    writeWord(writer, key);
    writeColumn(column, column + count);
    column += count;
  }
  release(columns);
}
