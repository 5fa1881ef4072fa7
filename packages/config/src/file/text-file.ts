import { closeSync, openSync, readSync } from 'node:fs';
import { formatBytes, UserError } from '@tideline/core';
import { decodeText } from '@tideline/io';

export const MAX_FILE_BYTES = 1024 * 1024;

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
};

export function readTextFile(path: string, maxBytes = MAX_FILE_BYTES): string {
  const content = readUpTo(path, maxBytes + 1);
  if (content.length > maxBytes) {
    throw new UserError(`${path} is larger than the limit of ${formatBytes(maxBytes)}`);
  }
  const text = decodeText(content);
  if (text === null) throw new UserError(`${path} is not UTF-8 text; save it as UTF-8`);
  return text;
}

/** A file that is being rewritten is empty for a moment, and must not switch off sign-in or channels. */
export function readConfigText(path: string): string {
  const text = readTextFile(path);
  if (text.trim() === '') throw new UserError(`${path} is empty`);
  return text;
}

/** The path may name a pipe or a device, whose size is not known beforehand. */
function readUpTo(path: string, limitBytes: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const buffer = Buffer.allocUnsafe(limitBytes);
    let length = 0;
    while (length < limitBytes) {
      const read = readSync(descriptor, buffer, length, limitBytes - length, null);
      if (read === 0) break;
      length += read;
    }
    return buffer.subarray(0, length);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new UserError(`cannot read ${path}: ${READ_FAILURES[code] ?? message}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
