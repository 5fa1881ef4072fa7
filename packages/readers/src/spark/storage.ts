import { formatCount } from '@tideline/core';

/** Spark keeps 100 batches by default, and on a local disk a checksum file beside each. */
export const MOST_ENTRIES = 20_000;
/** Room for some 50,000 partitions. */
export const MOST_FILE_BYTES = 1024 * 1024;

/** Folders and files, by paths with `/`. Any failure but a missing path is thrown, with its cause. */
export interface Storage {
  /** The names directly in a folder; none if there is no such folder. */
  list(folder: string, signal: AbortSignal): Promise<string[]>;
  /** Null if there is no such file. It stops once it has more than `MOST_FILE_BYTES`. */
  read(file: string, signal: AbortSignal): Promise<Buffer | null>;
}

export function tooManyEntries(folder: string): Error {
  return new Error(
    `${folder} holds more than the ${formatCount(MOST_ENTRIES, 'entry', 'entries')} that Tideline lists`,
  );
}

export function inside(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}
