import type { Prisma, PrismaClient } from '../generated/sqlite/client';
import { migratePostgres, migrateSqlite } from '../migrations/migrate';
import type { Database, Sql, SqlValue } from './database';
import type { Driver, RawSql } from './driver';
import { toDatabaseError } from './errors';
import { type DatabaseLocation, parseDatabaseUrl } from './location';

/** Prisma wants a time-out. A transaction that hangs ends with its connection, and one that is slow should finish. */
const TRANSACTION_LIMITS = { maxWait: 60_000, timeout: 3_600_000 };

/** Connects, and applies the migrations that the database lacks. */
export async function openDatabase(url: string): Promise<Database> {
  const location = parseDatabaseUrl(url);
  const fail = (error: unknown): never => {
    throw toDatabaseError(error, location);
  };
  const driver = await connect(location).catch(fail);
  const client = driver.prisma.$extends({
    query: { $allModels: { $allOperations: ({ args, query }) => query(args).catch(fail) } },
  }) as unknown as PrismaClient;

  return {
    ...sqlOn(client, driver.outsideTransaction, location),
    async transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
      // What `work` throws is the caller's own, and passes unchanged.
      const thrown: unknown[] = [];
      const run = (tx: Prisma.TransactionClient): Promise<T> =>
        work(sqlOn(tx, driver.inside(tx), location)).catch((error: unknown) => {
          thrown.push(error);
          throw error;
        });
      return client.$transaction(run, TRANSACTION_LIMITS).catch((error: unknown) => {
        throw thrown.length > 0 ? thrown[0] : toDatabaseError(error, location);
      });
    },
    close: driver.close,
  };
}

/** Each driver is loaded only when it is used. */
async function connect(location: DatabaseLocation): Promise<Driver> {
  if (location.dialect === 'postgresql') {
    const { postgresDriver } = await import('./postgres-driver');
    const { connectPostgres } = await import('./postgres-route');
    const connection = await connectPostgres(location.url);
    try {
      await migratePostgres(connection);
      const { rows } = await connection.query<{ name: string }>('SELECT current_schema() AS name');
      return postgresDriver(location.url, rows[0]?.name ?? 'public');
    } finally {
      await connection.end();
    }
  }
  const { SqliteConnection } = await import('./sqlite-connection');
  const { sqliteDriver } = await import('./sqlite-driver');
  const connection = await SqliteConnection.open(location.path);
  try {
    await migrateSqlite(connection, location.path);
  } catch (error) {
    connection.close();
    throw error;
  }
  return sqliteDriver(connection);
}

function sqlOn(prisma: Prisma.TransactionClient, raw: RawSql, location: DatabaseLocation): Sql {
  const fail = (error: unknown): never => {
    throw toDatabaseError(error, location);
  };
  return {
    dialect: location.dialect,
    prisma,
    async query<Row>(sql: string, values: readonly SqlValue[] = []): Promise<Row[]> {
      const rows = await raw.query(sql, values).catch(fail);
      for (const row of rows) narrowIntegers(row);
      return rows as Row[];
    },
    execute: (sql, values = []) => raw.execute(sql, values).catch(fail),
  };
}

function narrowIntegers(row: Record<string, unknown>): void {
  for (const column in row) {
    const value = row[column];
    if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) row[column] = Number(value);
  }
}
