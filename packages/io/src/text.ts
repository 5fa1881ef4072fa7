import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** Reads UTF-8 or, as some Windows tools save it, UTF-16 with a byte order mark. Null for anything else. */
export function decodeText(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
