const CHUNK_LENGTH = 64 * 1024;

/** Joins small pieces of text into chunks fit for a socket, so that a large answer is never one string. */
export function* inChunks(pieces: Iterable<string>): Generator<Uint8Array> {
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length < CHUNK_LENGTH) continue;
    yield Buffer.from(text);
    text = '';
  }
  yield Buffer.from(text);
}
