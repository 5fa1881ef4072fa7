import { type ByteReader, MalformedMessage } from './byte-reader';
import { existsIn, type Field, type Format } from './schema';

export function read(reader: ByteReader, field: Field, format: Format): unknown {
  const { shape, nullable } = field;
  if (shape.kind === 'bool') return reader.int8() !== 0;
  if (shape.kind === 'number') return reader[shape.type]();
  if (shape.kind === 'uuid') return reader.text(16, 'base64url');
  if (shape.kind === 'struct')
    return nullable && reader.int8() < 0 ? null : readStruct(reader, shape.fields, format);

  const length = format.flexible ? reader.unsignedVarint() - 1 : reader[shape.lengthType]();
  if (length === -1) {
    if (nullable) return null;
    throw new MalformedMessage('a required field is null');
  }
  if (shape.kind === 'string') return reader.text(length, 'utf8');
  if (shape.kind === 'bytes') return reader.bytes(length);
  reader.claimItems(length);
  const items = [];
  while (items.length < length) items.push(read(reader, shape.element, format));
  return items;
}

function readStruct(reader: ByteReader, fields: [string, Field][], format: Format): unknown {
  const struct: Record<string, unknown> = {};
  for (const [name, field] of fields) {
    const value = existsIn(field, format.version) ? read(reader, field, format) : field.fallback;
    if (!field.hidden) struct[name] = value;
  }
  if (format.flexible) reader.skipTaggedFields();
  return struct;
}
