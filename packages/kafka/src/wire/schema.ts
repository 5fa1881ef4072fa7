/** The vocabulary in which Kafka's messages are described as data, for the one codec to read and write. */

type Shape =
  | { kind: 'bool' }
  | { kind: 'uuid' }
  | { kind: 'number'; type: 'int8' | 'int16' | 'int32' | 'int64' | 'int64Number' }
  | { kind: 'string'; lengthType: 'int16' }
  | { kind: 'bytes'; lengthType: 'int32' }
  | { kind: 'array'; lengthType: 'int32'; element: Field }
  | { kind: 'struct'; fields: [string, Field][] };

export interface Field<Value = unknown, Hidden extends boolean = boolean> {
  readonly shape: Shape;
  readonly nullable: boolean;
  readonly since: number;
  readonly until: number;
  /** What a version without the field reads as, and what is written for a hidden field. */
  readonly fallback: Value;
  /** A hidden field is on the wire but not in our values. */
  readonly hidden: Hidden;
}

export type Fields = Readonly<Record<string, Field>>;

export type Struct<Of extends Fields> = {
  [Name in keyof Of as Of[Name]['hidden'] extends true ? never : Name]: Of[Name]['fallback'];
};

function field<Value>(shape: Shape, fallback: Value): Field<Value, false> {
  return { shape, nullable: false, since: 0, until: Number.POSITIVE_INFINITY, fallback, hidden: false };
}

export const ZERO_UUID = 'AAAAAAAAAAAAAAAAAAAAAA';

export const bool = field<boolean>({ kind: 'bool' }, false);
export const int8 = field<number>({ kind: 'number', type: 'int8' }, 0);
export const int16 = field<number>({ kind: 'number', type: 'int16' }, 0);
export const int32 = field<number>({ kind: 'number', type: 'int32' }, 0);
export const int64 = field<bigint>({ kind: 'number', type: 'int64' }, 0n);
/** For times and sizes, which need no exactness beyond 2^53. */
export const int64Number = field<number>({ kind: 'number', type: 'int64Number' }, 0);
/** In base64url, as Kafka prints it. */
export const uuid = field<string>({ kind: 'uuid' }, ZERO_UUID);
export const string = field<string>({ kind: 'string', lengthType: 'int16' }, '');
export const bytes = field<Buffer>({ kind: 'bytes', lengthType: 'int32' }, Buffer.alloc(0));

export function array<Element>(element: Field<Element, false>): Field<readonly Element[], false> {
  return field<readonly Element[]>({ kind: 'array', lengthType: 'int32', element }, []);
}

/** The order of the keys is the order on the wire. */
export function struct<Of extends Fields>(fields: Of): Field<Struct<Of>, false> {
  const visible = Object.entries(fields).filter(([, each]) => !each.hidden);
  const fallback = Object.fromEntries(visible.map(([name, each]) => [name, each.fallback]));
  return field({ kind: 'struct', fields: Object.entries(fields) }, fallback as Struct<Of>);
}

export function structs<Of extends Fields>(fields: Of): Field<readonly Struct<Of>[], false> {
  return array(struct(fields));
}

export function nullable<Value>(inner: Field<Value, false>): Field<Value | null, false> {
  return { ...inner, nullable: true, fallback: null };
}

export function since<Value, Hidden extends boolean>(
  version: number,
  inner: Field<Value, Hidden>,
  fallback: NoInfer<Value> = inner.fallback,
): Field<Value, Hidden> {
  return { ...inner, since: version, fallback };
}

export function until<Value, Hidden extends boolean>(
  version: number,
  inner: Field<Value, Hidden>,
): Field<Value, Hidden> {
  return { ...inner, until: version };
}

/** A field that is always sent with one value, which no caller can change. */
export function fixed<Value>(inner: Field<Value, false>, value: NoInfer<Value>): Field<Value, true> {
  return { ...inner, fallback: value, hidden: true };
}

/** A field that is dropped when read, and sent empty. */
export function unused<Value>(inner: Field<Value, false>): Field<Value, true> {
  return { ...inner, hidden: true };
}

export function existsIn(each: Field, version: number): boolean {
  return version >= each.since && version <= each.until;
}

/** How one version of a message is laid out. Flexible versions have compact lengths and tagged fields. */
export interface Format {
  version: number;
  flexible: boolean;
}
