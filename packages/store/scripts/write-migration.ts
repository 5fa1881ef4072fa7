/**
 * Writes the migration from the earlier ones to the present schema, for both dialects. The name of the latest
 * migration rewrites it, which is right only until it has been released.
 */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Dialect } from '../src/database/database';
import { connectPostgres } from '../src/database/postgres-route';
import { SqliteConnection } from '../src/database/sqlite-connection';
import { migratePostgres, migrateSqlite } from '../src/migrations/migrate';
import { startPostgres } from '../src/testing/postgres-server';
import { missingSql } from './schema-diff';
import { migrationsFolder, readMigrations, readSchema } from './schema-files';

const name = process.argv[2] ?? '';
if (!/^[a-z][a-z0-9_]*$/.test(name)) {
  console.error('Usage: npm run migration -w @tideline/store -- name_in_snake_case');
  process.exit(2);
}

const existing = readMigrations('sqlite');
const earlier = existing.length - (existing.at(-1)?.name.slice(5) === name ? 1 : 0);
const fullName = `${String(earlier + 1).padStart(4, '0')}_${name}`;

async function write(dialect: Dialect, url: string): Promise<void> {
  const sql = await missingSql(url, readSchema(dialect));
  if (sql === null) return console.log(`${dialect}: the migrations already match the schema`);
  const folder = join(migrationsFolder(dialect), fullName);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'migration.sql'), sql);
  console.log(`${dialect}: wrote ${fullName}`);
}

const scratch = mkdtempSync(join(tmpdir(), 'tideline-migration-'));
const server = await startPostgres();
try {
  const path = join(scratch, 'scratch.db');
  const sqlite = await SqliteConnection.open(path);
  await migrateSqlite(sqlite, path, readMigrations('sqlite').slice(0, earlier)).finally(() => sqlite.close());
  await write('sqlite', `file:${path}`);

  const url = await server.createDatabase();
  const postgres = await connectPostgres(url);
  await migratePostgres(postgres, readMigrations('postgresql').slice(0, earlier)).finally(() =>
    postgres.end(),
  );
  await write('postgresql', url);
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true, force: true });
}
