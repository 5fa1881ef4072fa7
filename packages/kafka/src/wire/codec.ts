import { oncePer } from '@tideline/core';
import { ByteReader } from './byte-reader';
import { ByteWriter } from './byte-writer';
import { decoderFor } from './decoder';
import { encoderFor } from './encoder';
import type { Field, Format } from './schema';

/**
 * Reads and writes what follows the fixed part of a header. In a flexible version that begins with the
 * header's tagged fields, which KafkaJS neither writes nor strips.
 */
export interface Codec<Value> {
  encode(value: Value): Buffer;
  /** Throws `MalformedMessage`. Trailing bytes are ignored, as Kafka's own clients do. */
  decode(buffer: Buffer): Value;
}

const codecsOf = oncePer((_message: Field) => new Map<string, Codec<unknown>>());

export function codecFor<Value>(message: Field<Value>, format: Format): Codec<Value> {
  const codecs = codecsOf(message);
  const key = `${format.version} ${format.flexible}`;
  if (!codecs.has(key)) codecs.set(key, newCodec(message, format));
  return codecs.get(key) as Codec<Value>;
}

function newCodec<Value>(message: Field<Value>, format: Format): Codec<Value> {
  const read = decoderFor(message, format);
  const write = encoderFor(message, format);
  return {
    encode(value: Value): Buffer {
      const writer = new ByteWriter();
      if (format.flexible) writer.unsignedVarint(0);
      write(writer, value as never);
      return writer.finish();
    },
    decode(buffer: Buffer): Value {
      const reader = new ByteReader(buffer);
      if (format.flexible) reader.skipTaggedFields();
      return read(reader) as Value;
    },
  };
}
