import { type ByteReader, MalformedMessage } from './byte-reader';
import { GeneratedFunctions } from './generated-functions';
import { existsIn, type Field, type Fields, type Format } from './schema';

interface Context {
  format: Format;
  functions: GeneratedFunctions;
  /** When it is off, fields are only stepped over. */
  keep: boolean;
}

const NULL_LENGTH = -1;

/** Turns a description into a function once, so that no version is compared while a reply is read. */
export function compileDecoder<Value>(field: Field<Value>, format: Format): (reader: ByteReader) => Value {
  const functions = new GeneratedFunctions();
  const read = expressionFor(field, { format, functions, keep: true });
  return functions.compile(functions.define('reader', [`return ${read};`]));
}

function expressionFor(field: Field, context: Context): string {
  const { shape } = field;
  const { keep } = context;
  switch (shape.kind) {
    case 'bool':
      return 'reader.int8() !== 0';
    case 'int8':
    case 'int16':
    case 'int32':
      return `reader.${shape.kind}()`;
    case 'int64':
      return keep ? 'reader.int64()' : 'reader.skip(8)';
    case 'int64-number':
      return keep ? 'reader.int64Number()' : 'reader.skip(8)';
    case 'uuid':
      return keep ? "reader.text(16, 'base64url')" : 'reader.skip(16)';
    case 'string':
      return sized(field, context, [keep ? "return reader.text(length, 'utf8');" : 'reader.skip(length);']);
    case 'bytes':
      return sized(field, context, [keep ? 'return reader.bytes(length);' : 'reader.skip(length);']);
    case 'array':
      return sized(field, context, readItems(expressionFor(shape.element, context), keep));
    case 'struct': {
      const read = callOf(readStruct(shape.fields, context), context);
      return field.nullable ? `(reader.int8() < 0 ? null : ${read})` : read;
    }
  }
}

function callOf(statements: readonly string[], { functions }: Context): string {
  return `${functions.define('reader', statements)}(reader)`;
}

function refuseNull(): never {
  throw new MalformedMessage('a required field is null');
}

/** `body` finds the field's size in `length`. */
function sized(field: Field, context: Context, body: readonly string[]): string {
  const fixedWidth = field.shape.kind === 'string' ? 'reader.int16()' : 'reader.int32()';
  const whenNull = field.nullable ? 'null' : `${context.functions.constant(refuseNull)}()`;
  return callOf(
    [
      `const length = ${context.format.flexible ? 'reader.unsignedVarint() - 1' : fixedWidth};`,
      `if (length === ${NULL_LENGTH}) return ${whenNull};`,
      ...body,
    ],
    context,
  );
}

function readItems(readItem: string, keep: boolean): string[] {
  const forEachItem = 'for (let index = 0; index < length; index++)';
  const read = keep
    ? ['const list = new Array(length);', `${forEachItem} list[index] = ${readItem};`, 'return list;']
    : [`${forEachItem} ${readItem};`];
  return ['reader.claimItems(length);', ...read];
}

function readStruct(fields: Fields, context: Context): string[] {
  const { format, functions } = context;
  const statements: string[] = [];
  const members: string[] = [];
  for (const [index, [name, field]] of Object.entries(fields).entries()) {
    const keep = context.keep && !field.hidden;
    const read = existsIn(field, format.version)
      ? expressionFor(field, { ...context, keep })
      : functions.constant(field.fallback);
    statements.push(keep ? `const member${index} = ${read};` : `${read};`);
    if (keep) members.push(`${JSON.stringify(name)}: member${index}`);
  }
  if (format.flexible) statements.push('reader.skipTaggedFields();');
  if (context.keep) statements.push(`return { ${members.join(', ')} };`);
  return statements;
}
