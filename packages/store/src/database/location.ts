import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UserError } from '@tideline/core';
import { parsePostgresUrl } from './postgres-url';

/** `label` is safe to print. */
export type DatabaseLocation =
  | { dialect: 'sqlite'; label: string; path: string }
  | { dialect: 'postgresql'; label: string; url: string; passwords: string[] };

export function parseDatabaseUrl(url: string): DatabaseLocation {
  if (/^postgres(ql)?:\/\//i.test(url)) {
    const { label, passwords } = parsePostgresUrl(url);
    return { dialect: 'postgresql', label, url, passwords };
  }
  if (!/^file:./.test(url)) {
    throw new UserError('The database URL must be file:PATH or postgresql://USER:PASSWORD@HOST:PORT/NAME.');
  }
  const path = parseFileUrl(url);
  return { dialect: 'sqlite', label: path, path };
}

function parseFileUrl(url: string): string {
  if (!url.startsWith('file:///')) return resolve(url.slice('file:'.length));
  try {
    return fileURLToPath(url);
  } catch {
    throw new UserError('The file:/// URL is not valid. Write % as %25, and leave / as it is.');
  }
}
