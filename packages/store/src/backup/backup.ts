import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '@tideline/core';
import type { Dialect } from '../database/database';
import { toDatabaseError } from '../database/errors';
import { parseDatabaseUrl } from '../database/location';
import { copySqlite } from './copy-sqlite';

export interface Backup {
  dialect: Dialect;
  bytes: number;
  /** The major version of a PostgreSQL server. */
  serverVersion: number | null;
}

/** A consistent copy of a database that may be in use. It migrates nothing, and overwrites nothing. */
export async function backUpDatabase(url: string, file: string): Promise<Backup> {
  const location = parseDatabaseUrl(url);
  if (existsSync(file)) throw new UserError(`${file} exists; name a new file for the backup.`);
  if (!existsSync(dirname(file))) throw new UserError(`The folder ${dirname(file)} does not exist.`);
  if (location.dialect === 'sqlite' && !existsSync(location.path)) {
    throw new UserError(`There is no database at ${location.path}; name it with --database or --config.`);
  }
  let serverVersion: number | null = null;
  try {
    if (location.dialect === 'sqlite') await copySqlite(location.path, file);
    else serverVersion = await (await import('./dump-postgres')).dumpPostgres(location.url, file);
  } catch (error) {
    throw new UserError(`No backup was written to ${file}. ${toDatabaseError(error, location).message}`);
  }
  return { dialect: location.dialect, bytes: statSync(file).size, serverVersion };
}
