import type { ByteWriter } from './byte-writer';
import { existsIn, type Field, type Fields, type Format } from './schema';

/** The value's type follows from the field's shape, which the compiler cannot see. */
type Write = (writer: ByteWriter, value: never) => void;

const MAX_STRING_BYTES = 0x7fff;

/** Turns a description into a function once, so that no version is compared while a request is written. */
export function encoderOf(field: Field, format: Format): Write {
  const write = presentEncoderOf(field, format);
  if (!field.nullable) return write;
  return (writer, value) => {
    if (field.shape.kind === 'struct') writer.int8(value === null ? -1 : 1);
    else if (value === null) writeLength(writer, field, format, -1);
    if (value !== null) write(writer, value);
  };
}

function presentEncoderOf(field: Field, format: Format): Write {
  const { shape } = field;
  switch (shape.kind) {
    case 'bool':
      return (writer, value) => writer.int8(value ? 1 : 0);
    case 'int8':
      return (writer, value) => writer.int8(value);
    case 'int16':
      return (writer, value) => writer.int16(value);
    case 'int32':
      return (writer, value) => writer.int32(value);
    case 'int64':
      return (writer, value) => writer.int64(value);
    case 'int64-number':
      return (writer, value) => writer.int64Number(value);
    case 'uuid':
      return (writer, value) => writer.bytes(Buffer.from(value, 'base64url'));
    case 'string':
      return (writer, text: string) => {
        const length = Buffer.byteLength(text);
        if (length > MAX_STRING_BYTES)
          throw new RangeError(`A name of ${length} bytes is too long for Kafka`);
        writeLength(writer, field, format, length);
        writer.text(text, length);
      };
    case 'bytes':
      return (writer, bytes: Buffer) => {
        writeLength(writer, field, format, bytes.length);
        writer.bytes(bytes);
      };
    case 'array': {
      const writeItem = encoderOf(shape.element, format);
      return (writer, items: readonly never[]) => {
        writeLength(writer, field, format, items.length);
        for (const item of items) writeItem(writer, item);
      };
    }
    case 'struct':
      return structEncoderOf(shape.fields, format);
  }
}

function writeLength(writer: ByteWriter, { shape }: Field, { flexible }: Format, length: number): void {
  if (flexible) writer.unsignedVarint(length + 1);
  else if (shape.kind === 'string') writer.int16(length);
  else writer.int32(length);
}

function structEncoderOf(fields: Fields, format: Format): Write {
  const members = Object.entries(fields)
    .filter(([, field]) => existsIn(field, format.version))
    .map(([name, field]) => ({ name, field, write: encoderOf(field, format) }));
  return (writer, struct: Record<string, unknown>) => {
    for (const { name, field, write } of members) {
      write(writer, (field.hidden ? field.fallback : struct[name]) as never);
    }
    if (format.flexible) writer.unsignedVarint(0);
  };
}
