import { readFile, stat } from 'node:fs/promises';
import { formatBytes, UserError } from '@tideline/core';
import { decodeText } from '@tideline/io';

export const MAX_FILE_BYTES = 2 ** 20;

const REASONS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'may not be read by this user',
};

/** Several lines, PEM, JSON, or a keytab or store in base64: what people put where its path belongs. */
const FILE_CONTENT = /\n|-----BEGIN|\{\s*"|BQIAA|[\w+/]{200}/;

/** `what` names the setting that points at the file. */
export async function readSmallFile(path: string, what: string): Promise<Buffer> {
  const refuse = (reason: string): UserError => new UserError(`${what} ${path} ${reason}`);
  const unreadable = ({ code = '' }: NodeJS.ErrnoException): never => {
    if (FILE_CONTENT.test(path)) throw new UserError(`${what} must be a file's path, not its content`);
    throw refuse(REASONS[code] ?? `cannot be read (${code})`);
  };
  const stats = await stat(path).catch(unreadable);
  // A pipe would be empty when it is read again for the next connection.
  if (!stats.isFile()) throw refuse('is not a regular file');
  if (stats.size > MAX_FILE_BYTES) throw refuse(`is larger than ${formatBytes(MAX_FILE_BYTES)}`);
  return readFile(path).catch(unreadable);
}

/** Java's tools read and write these files as Latin-1, so one that works with them must work here. */
export function decodeJavaText(bytes: Buffer): string {
  return decodeText(bytes) ?? bytes.toString('latin1');
}
