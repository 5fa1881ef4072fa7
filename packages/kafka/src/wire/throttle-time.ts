import type { Api } from './api';
import { ByteReader } from './byte-reader';
import { existsIn, type Format } from './schema';

/** Whether this version of the reply begins with `throttleMs`, as every reply does that has the field. */
export function hasThrottleTime({ response: { shape } }: Api, version: number): boolean {
  return (
    shape.kind === 'struct' &&
    shape.fields.some(([name, field]) => name === 'throttleMs' && existsIn(field, version))
  );
}

/** How long the broker asks to be left alone after this reply. */
export function throttleTimeOf(api: Api, format: Format, reply: Buffer): number {
  if (!hasThrottleTime(api, format.version)) return 0;
  const reader = new ByteReader(reply);
  if (format.flexible) reader.skipTaggedFields();
  return reader.int32();
}
