import { resolve } from 'node:path';
import { formatBytes, shellWord, UserError } from '@tideline/core';
import type { Command } from 'commander';
import { configOf, DATABASE_FLAGS, withSettings } from '../cli/settings';
import { print } from '../cli/terminal';

export function addBackupCommand(program: Command): void {
  const backup = program
    .command('backup')
    .description('write a consistent copy of the database, while Tideline runs')
    .argument('<file>', 'the new file');

  withSettings(backup, DATABASE_FLAGS).action(async (name: string) => {
    // pg_dump takes the database here. As a path, its password would be printed.
    if (name.includes('://'))
      throw new UserError('Name a file for the backup, and the database with --database.');
    const file = resolve(name);
    const { backUpDatabase } = await import('@tideline/store');
    const { dialect, bytes, serverVersion } = await backUpDatabase(configOf(backup).databaseUrl, file);
    print(`Wrote ${file} (${formatBytes(bytes)}).`);
    print(
      dialect === 'sqlite'
        ? 'To restore: stop Tideline, move the database and its -wal and -shm files away, and copy this file in its place.'
        : `To restore into an empty database: pg_restore --no-owner --single-transaction --dbname URL ${shellWord(file)}`,
    );
    if (serverVersion !== null && serverVersion < 17) {
      print(
        `With a pg_restore of 17 or later, leave out --single-transaction: PostgreSQL ${serverVersion} refuses its transaction_timeout, which is harmless.`,
      );
    }
  });
}
