import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Libsql from 'libsql';
import { LRUCache } from 'lru-cache';

const LOCK_WAIT_MS = 5000;
const SQLITE_BUSY = 5;
/**
 * A poll of 10,000 partitions writes about 3 MB. At the default of 1,000 pages, every second one would copy the log
 * into the file, mostly pages that the next poll overwrites. The default cache of 2 MB would not hold them either.
 */
const SETTINGS = [
  'journal_mode = WAL',
  `journal_size_limit = ${64 * 2 ** 20}`,
  'wal_autocheckpoint = 4000',
  'cache_size = -4096',
];

export interface SqliteResult {
  columns: string[];
  columnTypes: string[];
  rows: unknown[][];
  rowsAffected: number;
}

interface Prepared {
  statement: Libsql.Statement<unknown[]>;
  columns: string[];
  columnTypes: string[];
}

/**
 * One connection for the life of the process. libsql's own client opens another after each transaction, compiles
 * every statement anew, and blocks the event loop while it waits for a lock.
 */
export class SqliteConnection {
  private open: Libsql.Database | null;
  private readonly prepared = new LRUCache<string, Prepared>({
    max: 64,
    memoMethod: (sql) => this.compile(sql),
  });

  private constructor(path: string) {
    this.open = new Libsql(path, { timeout: 0 });
  }

  static async open(path: string): Promise<SqliteConnection> {
    mkdirSync(dirname(path), { recursive: true });
    const connection = new SqliteConnection(path);
    try {
      await connection.script(SETTINGS.map((setting) => `PRAGMA ${setting}`).join('; '));
    } catch (error) {
      connection.close();
      throw error;
    }
    return connection;
  }

  /** It is run again if it meets a lock, so it must be repeatable or inside a transaction. */
  script(sql: string, lockWaitMs = LOCK_WAIT_MS): Promise<void> {
    return whenUnlocked(() => void this.database.exec(sql), lockWaitMs);
  }

  run(sql: string, values: readonly unknown[] = []): Promise<SqliteResult> {
    const bound = values.map(toSqliteValue);
    const writesAlone = !this.inTransaction && !/^\s*(SELECT|PRAGMA|VACUUM)\b/i.test(sql);
    const step = (): SqliteResult => this.step(sql, bound);
    return whenUnlocked(writesAlone ? () => this.withWriteLock(step) : step);
  }

  /** For more rows than fit in memory. */
  iterate(sql: string): Iterable<unknown[]> {
    return this.compile(sql).statement.iterate([]) as Iterable<unknown[]>;
  }

  /** SQLite has already rolled back after some failures, such as a full disk. */
  rollBack(): void {
    if (this.inTransaction) this.database.exec('ROLLBACK');
  }

  get inTransaction(): boolean {
    return this.open?.inTransaction ?? false;
  }

  close(): void {
    if (!this.open) return;
    try {
      // libsql closes only once its statements are collected; until then the main file alone would be out of date.
      this.rollBack();
      this.open.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // The log stays beside the file, and is read at the next start.
    }
    this.prepared.clear();
    this.open.close();
    this.open = null;
  }

  /** libsql aborts the process when a closed database is used. */
  private get database(): Libsql.Database {
    if (!this.open) throw new Error('it has been closed');
    return this.open;
  }

  /** libsql leaves a statement that met a lock running, and SQLite commits nothing while one is. */
  private withWriteLock(step: () => SqliteResult): SqliteResult {
    this.database.exec('BEGIN IMMEDIATE');
    try {
      const result = step();
      this.database.exec('COMMIT');
      return result;
    } finally {
      this.rollBack();
    }
  }

  private step(sql: string, values: unknown[]): SqliteResult {
    const { statement, columns, columnTypes } = this.prepared.memo(sql);
    if (columns.length === 0)
      return { columns, columnTypes, rows: [], rowsAffected: statement.run(values).changes };
    const rows = statement.all(values) as unknown[][];
    return { columns, columnTypes: withBlobs(columnTypes, rows), rows, rowsAffected: 0 };
  }

  private compile(sql: string): Prepared {
    const statement = this.database.prepare(sql).safeIntegers(true);
    const columns = statement.columns();
    if (columns.length > 0) statement.raw(true);
    return {
      statement,
      columns: columns.map((column) => column.name),
      columnTypes: columns.map((column) => column.type ?? ''),
    };
  }
}

function toSqliteValue(value: unknown): unknown {
  if (typeof value === 'boolean') return value ? 1 : 0;
  if (value instanceof Uint8Array && !Buffer.isBuffer(value)) {
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  }
  return value;
}

/** A computed column has no declared type, and Prisma's adapter cannot tell one from a `Buffer`. */
function withBlobs(types: readonly string[], rows: readonly unknown[][]): string[] {
  return types.map(
    (type, column) => type || (rows.some((row) => Buffer.isBuffer(row[column])) ? 'BLOB' : ''),
  );
}

function isBusy(error: unknown): boolean {
  return error instanceof Error && 'rawCode' in error && (Number(error.rawCode) & 0xff) === SQLITE_BUSY;
}

async function whenUnlocked<T>(attempt: () => T, waitMs = LOCK_WAIT_MS): Promise<T> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
    }
    await sleep(2 + Math.random() * 10);
  }
}
