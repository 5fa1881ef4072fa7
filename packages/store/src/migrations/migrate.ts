import { createHash, randomUUID } from 'node:crypto';
import type pg from 'pg';
import { copySqlite } from '../backup/copy-sqlite';
import type { Dialect } from '../database/database';
import type { SqliteConnection } from '../database/sqlite-connection';
import { MIGRATIONS } from '../generated/migrations';

export interface Migration {
  name: string;
  sql: string;
}

interface Connection {
  dialect: Dialect;
  script(sql: string): Promise<unknown>;
  rows(sql: string): Promise<unknown[][]>;
}

/** The lock that `prisma migrate` takes, and below, its table: either tool can follow the other. */
const PRISMA_ADVISORY_LOCK = 72707369;
export const LEDGER = '_prisma_migrations';

/** Another process may be copying a large database before it migrates it. */
const MIGRATION_WAIT_MS = 600_000;

function ledgerTable(dialect: Dialect): string {
  const time = dialect === 'sqlite' ? 'DATETIME' : 'TIMESTAMPTZ';
  return `CREATE TABLE IF NOT EXISTS "${LEDGER}" (
    "id" VARCHAR(36) PRIMARY KEY NOT NULL, "checksum" VARCHAR(64) NOT NULL, "finished_at" ${time},
    "migration_name" VARCHAR(255) NOT NULL, "logs" TEXT, "rolled_back_at" ${time},
    "started_at" ${time} NOT NULL DEFAULT CURRENT_TIMESTAMP, "applied_steps_count" INTEGER NOT NULL DEFAULT 0)`;
}

function checksum(migration: Migration): string {
  return createHash('sha256').update(migration.sql).digest('hex');
}

async function pendingMigrations(connection: Connection, known: readonly Migration[]): Promise<Migration[]> {
  const ledger = await connection.rows(
    connection.dialect === 'sqlite'
      ? `SELECT 1 FROM sqlite_master WHERE name = '${LEDGER}'`
      : `SELECT 1 FROM pg_tables WHERE tablename = '${LEDGER}' AND schemaname = current_schema()`,
  );
  if (ledger.length === 0) return [...known];
  const applied = await connection.rows(
    `SELECT "migration_name", "checksum", "finished_at" FROM "${LEDGER}" WHERE "rolled_back_at" IS NULL`,
  );
  for (const [name, sum, finishedAt] of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration)
      throw new Error(`it has migration ${name}, of a newer Tideline; upgrade, or restore a backup`);
    if (finishedAt === null) throw new Error(`migration ${name} was left unfinished; restore a backup`);
    if (sum !== checksum(migration)) throw new Error(`its migration ${name} differs from this version's`);
  }
  return known.filter((migration) => !applied.some(([name]) => name === migration.name));
}

async function apply(connection: Connection, migrations: readonly Migration[]): Promise<void> {
  await connection.script(ledgerTable(connection.dialect));
  for (const migration of migrations) {
    await connection.script(migration.sql);
    await connection.script(
      `INSERT INTO "${LEDGER}" ("id", "checksum", "migration_name", "finished_at", "applied_steps_count")
       VALUES ('${randomUUID()}', '${checksum(migration)}', '${migration.name}', CURRENT_TIMESTAMP, 1)`,
    );
  }
}

function onPostgres(client: pg.Client): Connection {
  return {
    dialect: 'postgresql',
    script: (sql) => client.query(sql),
    rows: async (text) => (await client.query({ text, rowMode: 'array' })).rows,
  };
}

function onSqlite(sqlite: SqliteConnection): Connection {
  return {
    dialect: 'sqlite',
    script: (sql) => sqlite.script(sql),
    rows: async (sql) => (await sqlite.run(sql)).rows,
  };
}

/** As part of the caller's transaction. The lock ends with that, so it holds through a pooler too. */
export async function migratePostgresWithin(client: pg.Client, known = MIGRATIONS.postgresql): Promise<void> {
  const connection = onPostgres(client);
  await client.query(`SELECT pg_advisory_xact_lock(${PRISMA_ADVISORY_LOCK})`);
  await apply(connection, await pendingMigrations(connection, known));
}

/** As part of the caller's transaction, which began with foreign keys off. */
export async function migrateSqliteWithin(sqlite: SqliteConnection): Promise<void> {
  const connection = onSqlite(sqlite);
  await apply(connection, await pendingMigrations(connection, MIGRATIONS.sqlite));
}

/** All pending migrations or none. Ending the connection rolls back a failure. */
export async function migratePostgres(client: pg.Client, known = MIGRATIONS.postgresql): Promise<void> {
  if ((await pendingMigrations(onPostgres(client), known)).length === 0) return;
  await client.query('BEGIN');
  await migratePostgresWithin(client, known);
  await client.query('COMMIT');
}

/** All pending migrations or none, after a copy of a database that is not new. */
export async function migrateSqlite(
  sqlite: SqliteConnection,
  path: string,
  known = MIGRATIONS.sqlite,
): Promise<void> {
  const connection = onSqlite(sqlite);
  if ((await pendingMigrations(connection, known)).length === 0) return;
  // Prisma alters a table by copying and dropping it, which would cascade. The pragma is void in a transaction.
  await sqlite.script('PRAGMA foreign_keys = OFF');
  try {
    await sqlite.script('BEGIN IMMEDIATE', MIGRATION_WAIT_MS);
    const pending = await pendingMigrations(connection, known);
    if (pending[0] && pending.length < known.length)
      await copySqlite(path, `${path}.before-${pending[0].name}`);
    await apply(connection, pending);
    if ((await connection.rows('PRAGMA foreign_key_check')).length > 0) {
      throw new Error('a migration would break references between rows, and was undone');
    }
    await sqlite.script('COMMIT');
  } finally {
    sqlite.rollBack();
    await sqlite.script('PRAGMA foreign_keys = ON');
  }
}
