import { constants, open, readdir } from 'node:fs/promises';
import pLimit from 'p-limit';
import { MOST_ENTRIES, MOST_FILE_BYTES, type Storage, tooManyEntries } from './storage';

/**
 * A call on a dead mount keeps one of Node's four threads, which the poll needs to look up its brokers.
 * So all sources together take two, and each takes one, which leaves the other to the rest.
 */
const amongSources = pLimit(2);

export function localStorage(): Storage {
  const inTurn = pLimit(1);

  async function attempt<T>(path: string, signal: AbortSignal, call: () => Promise<T>): Promise<T | null> {
    try {
      return await inTurn(amongSources, () => {
        signal.throwIfAborted();
        return call();
      });
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT' || code === 'ENOTDIR') return null;
      if (code === 'EACCES') throw new Error(`Tideline's user may not read ${path}; give it read access`);
      throw error;
    }
  }

  return {
    async list(folder, signal) {
      const names = (await attempt(folder, signal, () => readdir(folder))) ?? [];
      if (names.length > MOST_ENTRIES) throw tooManyEntries(folder);
      return names;
    },
    read: (file, signal) => attempt(file, signal, () => readStart(file)),
  };
}

async function readStart(file: string): Promise<Buffer> {
  // Opening a pipe would otherwise wait for a writer.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw new Error(`${file} is not a file`);
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(Math.min(stats.size, MOST_FILE_BYTES + 1)));
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}
