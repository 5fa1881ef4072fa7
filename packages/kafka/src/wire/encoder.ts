import type { ByteWriter } from './byte-writer';
import { existsIn, type Field, type Format } from './schema';

const MAX_STRING_BYTES = 0x7fff;

/** The value's type follows from the field's shape, which the compiler cannot see. */
export function write(writer: ByteWriter, { shape, nullable }: Field, format: Format, value: never): void {
  if (shape.kind === 'bool') writer.int8(value ? 1 : 0);
  else if (shape.kind === 'number') writer[shape.type](value);
  else if (shape.kind === 'uuid') writer.bytes(Buffer.from(value, 'base64url'));
  else if (shape.kind === 'struct') {
    if (nullable) writer.int8(value === null ? -1 : 1);
    if (value !== null) writeStruct(writer, shape.fields, format, value);
  } else {
    const content = (typeof value === 'string' ? Buffer.from(value) : value) as Buffer | never[] | null;
    const length = content?.length ?? -1;
    if (shape.kind === 'string' && length > MAX_STRING_BYTES)
      throw new RangeError(`A name of ${length} bytes is too long for Kafka`);
    if (format.flexible) writer.unsignedVarint(length + 1);
    else writer[shape.lengthType](length);
    if (Buffer.isBuffer(content)) writer.bytes(content);
    else if (shape.kind === 'array')
      for (const item of content ?? []) write(writer, shape.element, format, item);
  }
}

function writeStruct(writer: ByteWriter, fields: [string, Field][], format: Format, struct: never): void {
  for (const [name, field] of fields) {
    if (existsIn(field, format.version))
      write(writer, field, format, field.hidden ? (field.fallback as never) : struct[name]);
  }
  if (format.flexible) writer.unsignedVarint(0);
}
