import { type ByteReader, MalformedMessage } from './byte-reader';
import { compile } from './compile';
import { existsIn, type Field, type Format } from './schema';

type Decoder = (reader: ByteReader) => unknown;

const NUMBERS = {
  int8: (reader) => reader.int8(),
  int16: (reader) => reader.int16(),
  int32: (reader) => reader.int32(),
  int64: (reader) => reader.int64(),
  int64Number: (reader) => reader.int64Number(),
} satisfies Record<string, Decoder>;

/** Walks the schema once, rather than for each of a reply's 100,000 values. */
export function decoderFor({ shape, nullable }: Field, format: Format): Decoder {
  if (shape.kind === 'bool') return (reader) => reader.int8() !== 0;
  if (shape.kind === 'number') return NUMBERS[shape.type];
  if (shape.kind === 'uuid') return (reader) => reader.text(16, 'base64url');
  if (shape.kind === 'struct') {
    const readStruct = structDecoder(shape.fields, format);
    return nullable ? (reader) => (reader.int8() < 0 ? null : readStruct(reader)) : readStruct;
  }

  const readElement = shape.kind === 'array' ? decoderFor(shape.element, format) : null;
  const readLength = NUMBERS[shape.lengthType];
  return (reader) => {
    const length = format.flexible ? reader.unsignedVarint() - 1 : readLength(reader);
    if (length === -1) {
      if (nullable) return null;
      throw new MalformedMessage('a required field is null');
    }
    if (!readElement) return shape.kind === 'string' ? reader.text(length, 'utf8') : reader.bytes(length);
    reader.claimItems(length);
    const items = new Array<unknown>(length);
    for (let index = 0; index < length; index++) items[index] = readElement(reader);
    return items;
  };
}

function structDecoder(fields: [string, Field][], format: Format): Decoder {
  const steps = fields.map(([, field]) =>
    existsIn(field, format.version) ? decoderFor(field, format) : () => field.fallback,
  );
  const values = fields.flatMap(([name, { hidden }], index) =>
    hidden ? [] : `${JSON.stringify(name)}: value${index}`,
  );
  return compile(
    steps,
    `(reader) => {
      ${fields.map((_, index) => `const value${index} = step${index}(reader);`).join(' ')}
      ${format.flexible ? 'reader.skipTaggedFields();' : ''}
      return { ${values.join(', ')} };
    }`,
  );
}
