import type { ByteWriter } from './byte-writer';
import { compile } from './compile';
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

  const writeLength = (writer: ByteWriter, length: number): void =>
    format.flexible ? writer.unsignedVarint(length + 1) : writer[shape.lengthType](length);
  if (shape.kind === 'string') {
    return (writer, value: string | null) => {
      const length = value === null ? -1 : Buffer.byteLength(value);
      if (length > MAX_STRING_BYTES) throw new RangeError(`A name of ${length} bytes is too long for Kafka`);
      writeLength(writer, length);
      if (value) writer.text(value, length);
    };
  }
  const writeElement = shape.kind === 'array' ? encoderFor(shape.element, format) : null;
  return (writer, value: Buffer | never[] | null) => {
    writeLength(writer, value?.length ?? -1);
    if (Buffer.isBuffer(value)) writer.bytes(value);
    else if (writeElement) for (const item of value ?? []) writeElement(writer, item);
  };
}

function structEncoder(fields: [string, Field][], format: Format): Encoder {
  const present = fields.filter(([, field]) => existsIn(field, format.version));
  const steps = present.map(([, field]): Encoder => {
    const write = encoderFor(field, format);
    return field.hidden ? (writer) => write(writer, field.fallback as never) : write;
  });
  return compile(
    steps,
    `(writer, struct) => {
      ${present.map(([name], index) => `step${index}(writer, struct[${JSON.stringify(name)}]);`).join(' ')}
      ${format.flexible ? 'writer.unsignedVarint(0);' : ''}
    }`,
  );
}
