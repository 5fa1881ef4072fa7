/**
 * This folder spells what is stored. `z.toZod` holds each shape equal to the type that it is read as, so a field that
 * core adds or renames is a compile error here. Rows written before must stay readable: give a new field a `.default`,
 * and move a renamed one in a `z.preprocess`. Statuses, kinds and the like come from core's lists, being public names.
 */
import { z } from 'zod';
import { DamagedDataError } from '../codec/bytes';
import { pack } from '../codec/pack';
import { unpack } from '../codec/unpack';

/** Unlike `z.number()`, it takes an infinity, which a packed value can hold. */
export const number = z.custom<number>((value) => typeof value === 'number', 'expected a number');
export const numberOrNull = number.nullable();
export const text = z.string();
export const textOrNull = text.nullable();
export const flag = z.boolean();
export const offset = z.bigint();
export const labels = z.record(text, text);
export const limit = z.enum(['retention.ms', 'retention.bytes']);
export const numberOrUnlimited = z.union([number, z.literal('unlimited')]);

export interface StoredRecord<Value, Stored> {
  write(value: Value): Stored;
  /** Throws a `DamagedDataError` that names the row. */
  read(stored: Stored, row: string | number): Value;
}

/** Compiled when it is first used, as most commands read few shapes. */
export function checker<Value>(shape: z.ZodType<Value>): (value: unknown) => Value {
  let compiled: z.ZodType<Value> | undefined;
  return (value) => {
    compiled ??= z.compile(shape);
    const { success, data, error } = compiled.safeParse(value);
    if (success) return data;
    const [issue] = error.issues;
    throw new DamagedDataError(`${issue?.path.join('.') || 'its value'} is wrong (${issue?.message})`);
  };
}

/** Gives the row's name to any damage that `decode` finds. */
export function inRow<Value>(table: string, row: string | number, decode: () => Value): Value {
  try {
    return decode();
  } catch (error) {
    if (!(error instanceof DamagedDataError || error instanceof SyntaxError)) throw error;
    const fault = error instanceof DamagedDataError ? error.fault : 'it is not JSON';
    throw new DamagedDataError(fault, `Row ${row} of table ${table}`);
  }
}

export function record<Value, Stored>(
  table: string,
  write: (value: Value) => Stored,
  decode: (stored: Stored) => Value,
): StoredRecord<Value, Stored> {
  return { write, read: (stored, row) => inRow(table, row, () => decode(stored)) };
}

/** Its version is the blob's format byte. */
export function packed<Value>(table: string, shape: z.ZodType<Value>): StoredRecord<Value, Uint8Array> {
  const check = checker(shape);
  return record<Value, Uint8Array>(table, pack, (bytes) => check(unpack(bytes)));
}

/** JSON escapes what the databases cannot hold, so its text needs no further care. */
export function json<Value>(table: string, shape: z.ZodType<Value>): StoredRecord<Value, string> {
  const check = checker(shape);
  return record<Value, string>(table, JSON.stringify, (stored) => check(JSON.parse(stored)));
}

const reported = new Set<string>();

/** For a list, which goes on without its damaged rows. Each is logged once, though it is met with every read. */
export function readEach<Row, Value>(
  rows: readonly Row[],
  read: (row: Row) => Value,
  onDamage?: (error: DamagedDataError, row: Row) => void,
): Value[] {
  return rows.flatMap((row) => {
    try {
      return [read(row)];
    } catch (error) {
      if (!(error instanceof DamagedDataError)) throw error;
      if (!reported.has(error.message)) console.warn(`${error.message} It is left out.`);
      reported.add(error.message);
      onDamage?.(error, row);
      return [];
    }
  });
}
