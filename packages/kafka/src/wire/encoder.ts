import type { ByteWriter } from './byte-writer';
import { GeneratedFunctions } from './generated-functions';
import { existsIn, type Field, type Fields, type Format } from './schema';

interface Context {
  format: Format;
  functions: GeneratedFunctions;
}

const MAX_STRING_BYTES = 0x7fff;

/** Turns a description into a function once, so that no version is compared while a request is written. */
export function compileEncoder<Value>(
  field: Field<Value>,
  format: Format,
): (writer: ByteWriter, value: Value) => void {
  const functions = new GeneratedFunctions();
  return functions.compile(defineWriter(field, { format, functions }));
}

/** Gives the name of a function of the writer and the field's value. */
function defineWriter(field: Field, context: Context): string {
  const statements = [...writeNullMark(field, context.format), ...writePresent(field, context)];
  return context.functions.define('writer, value', statements);
}

function writeNullMark(field: Field, format: Format): string[] {
  if (!field.nullable) return [];
  if (field.shape.kind === 'struct')
    return ['if (value === null) return writer.int8(-1);', 'writer.int8(1);'];
  return [`if (value === null) return ${writeLength(field, format, '-1')}`];
}

function writeLength(field: Field, format: Format, length: string): string {
  if (format.flexible) return `writer.unsignedVarint(${length} + 1);`;
  return `writer.${field.shape.kind === 'string' ? 'int16' : 'int32'}(${length});`;
}

function checkedByteLength(text: string): number {
  const length = Buffer.byteLength(text);
  if (length > MAX_STRING_BYTES) throw new RangeError(`A name of ${length} bytes is too long for Kafka`);
  return length;
}

function writePresent(field: Field, context: Context): string[] {
  const { shape } = field;
  const { format, functions } = context;
  switch (shape.kind) {
    case 'bool':
      return ['writer.int8(value ? 1 : 0);'];
    case 'int8':
    case 'int16':
    case 'int32':
    case 'int64':
      return [`writer.${shape.kind}(value);`];
    case 'int64-number':
      return ['writer.int64Number(value);'];
    case 'uuid':
      return ["writer.bytes(Buffer.from(value, 'base64url'));"];
    case 'string':
      return [
        `const length = ${functions.constant(checkedByteLength)}(value);`,
        writeLength(field, format, 'length'),
        'writer.text(value, length);',
      ];
    case 'bytes':
      return [writeLength(field, format, 'value.length'), 'writer.bytes(value);'];
    case 'array':
      return [
        writeLength(field, format, 'value.length'),
        `for (const item of value) ${defineWriter(shape.element, context)}(writer, item);`,
      ];
    case 'struct':
      return writeStruct(shape.fields, context);
  }
}

function writeStruct(fields: Fields, context: Context): string[] {
  const { format, functions } = context;
  const statements = Object.entries(fields)
    .filter(([, field]) => existsIn(field, format.version))
    .map(([name, field]) => {
      const member = field.hidden ? functions.constant(field.fallback) : `value[${JSON.stringify(name)}]`;
      return `${defineWriter(field, context)}(writer, ${member});`;
    });
  return format.flexible ? [...statements, 'writer.unsignedVarint(0);'] : statements;
}
