import { type ByteReader, MalformedMessage } from './byte-reader';
import { existsIn, type Field, type Fields, type Format } from './schema';

type Read = (reader: ByteReader) => unknown;

const NULL_LENGTH = -1;

/** Turns a description into a function once, so that no version is compared while a reply is read. */
export function decoderOf(field: Field, format: Format): Read {
  const { shape } = field;
  switch (shape.kind) {
    case 'bool':
      return (reader) => reader.int8() !== 0;
    case 'int8':
      return (reader) => reader.int8();
    case 'int16':
      return (reader) => reader.int16();
    case 'int32':
      return (reader) => reader.int32();
    case 'int64':
      return (reader) => reader.int64();
    case 'int64-number':
      return (reader) => reader.int64Number();
    case 'uuid':
      return (reader) => reader.text(16, 'base64url');
    case 'string':
      return sized(field, format, (reader, length) => reader.text(length, 'utf8'));
    case 'bytes':
      return sized(field, format, (reader, length) => reader.bytes(length));
    case 'array': {
      const readItem = decoderOf(shape.element, format);
      return sized(field, format, (reader, length) => {
        reader.claimItems(length);
        const items = [];
        while (items.length < length) items.push(readItem(reader));
        return items;
      });
    }
    case 'struct': {
      const read = structDecoderOf(shape.fields, format);
      return field.nullable ? (reader) => (reader.int8() < 0 ? null : read(reader)) : read;
    }
  }
}

function sized(field: Field, format: Format, read: (reader: ByteReader, length: number) => unknown): Read {
  return (reader) => {
    const length = readLength(reader, field, format);
    if (length !== NULL_LENGTH) return read(reader, length);
    if (field.nullable) return null;
    throw new MalformedMessage('a required field is null');
  };
}

function readLength(reader: ByteReader, { shape }: Field, { flexible }: Format): number {
  if (flexible) return reader.unsignedVarint() - 1;
  return shape.kind === 'string' ? reader.int16() : reader.int32();
}

function structDecoderOf(fields: Fields, format: Format): Read {
  const members = Object.entries(fields).map(([name, field]) => ({
    name,
    hidden: field.hidden,
    read: existsIn(field, format.version) ? decoderOf(field, format) : () => field.fallback,
  }));
  return (reader) => {
    const struct: Record<string, unknown> = {};
    for (const { name, hidden, read } of members) {
      const value = read(reader);
      if (!hidden) struct[name] = value;
    }
    if (format.flexible) reader.skipTaggedFields();
    return struct;
  };
}
