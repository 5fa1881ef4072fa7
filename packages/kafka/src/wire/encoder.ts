import type { ByteWriter } from './byte-writer';
import { existsIn, type Field, type Format } from './schema';

/** The value's type follows from the field's shape, which the compiler cannot see. */
type Encoder = (writer: ByteWriter, value: never) => void;

const MAX_STRING_BYTES = 0x7fff;

const NUMBERS = {
  int8: (writer, value) => writer.int8(value),
  int16: (writer, value) => writer.int16(value),
  int32: (writer, value) => writer.int32(value),
  int64: (writer, value) => writer.int64(value),
  int64Number: (writer, value) => writer.int64Number(value),
} satisfies Record<string, Encoder>;

export function encoderFor({ shape, nullable }: Field, format: Format): Encoder {
  if (shape.kind === 'bool') return (writer, value) => writer.int8(value ? 1 : 0);
  if (shape.kind === 'number') return NUMBERS[shape.type];
  if (shape.kind === 'uuid') return (writer, value) => writer.bytes(Buffer.from(value, 'base64url'));
  if (shape.kind === 'struct') {
    const writeStruct = structEncoder(shape.fields, format);
    return (writer, value) => {
      if (nullable) writer.int8(value === null ? -1 : 1);
      if (value !== null) writeStruct(writer, value);
    };
  }

  const writeElement = shape.kind === 'array' ? encoderFor(shape.element, format) : null;
  return (writer, value) => {
    const content = (typeof value === 'string' ? Buffer.from(value) : value) as Buffer | never[] | null;
    const length = content?.length ?? -1;
    if (shape.kind === 'string' && length > MAX_STRING_BYTES)
      throw new RangeError(`A name of ${length} bytes is too long for Kafka`);
    if (format.flexible) writer.unsignedVarint(length + 1);
    else writer[shape.lengthType](length);
    if (Buffer.isBuffer(content)) writer.bytes(content);
    else if (writeElement) for (const item of content ?? []) writeElement(writer, item);
  };
}

function structEncoder(fields: [string, Field][], format: Format): Encoder {
  const steps = fields
    .filter(([, field]) => existsIn(field, format.version))
    .map(([name, field]) => ({ name, field, write: encoderFor(field, format) }));
  return (writer, struct) => {
    for (const { name, field, write } of steps)
      write(writer, field.hidden ? (field.fallback as never) : struct[name]);
    if (format.flexible) writer.unsignedVarint(0);
  };
}
