import type { Prisma } from '../generated/sqlite/client';

export type Dialect = 'sqlite' | 'postgresql';

export type SqlValue = string | number | bigint | boolean | Uint8Array | null;

/**
 * The database, or one transaction on it. Text from outside goes through `toStoredText` on its way in and
 * `fromStoredText` on its way out.
 *
 * A plain read uses `prisma`. Raw SQL is for what Prisma cannot say (joins, as the schema has no relations; unions;
 * collations; bulk upserts) and for what runs with every poll or turn of the outbox, where Prisma costs too much.
 */
export interface Sql {
  readonly dialect: Dialect;
  readonly prisma: Prisma.TransactionClient;
  /** Placeholders are `?` on both dialects. Integers come back as numbers, or as `bigint` beyond 2^53. */
  query<Row>(sql: string, values?: readonly SqlValue[]): Promise<Row[]>;
  /** Returns how many rows changed. */
  execute(sql: string, values?: readonly SqlValue[]): Promise<number>;
}

export interface Database extends Sql {
  /** Inside `work` use only `tx`: SQLite has one connection, which waits for the transaction to end. */
  transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}
