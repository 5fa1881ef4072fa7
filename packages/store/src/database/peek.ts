import { existsSync } from 'node:fs';
import { formatDuration, SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { toDatabaseError } from './errors';
import { type DatabaseLocation, parseDatabaseUrl } from './location';

const ANSWER_WITHIN_MS = 3 * SECOND;

/** The one placeholder is `?`. */
export type Query = <Row>(sql: string, value: string) => Promise<Row[]>;

interface Connection {
  query: Query;
  close(): Promise<void>;
}

/** Reads a database that may be another version's, or none at all: it creates and migrates nothing. */
export async function peek<Found extends object>(
  url: string,
  read: (query: Query) => Promise<Found>,
  none: Found,
): Promise<Found> {
  const location = parseDatabaseUrl(url);
  if (location.dialect === 'sqlite' && !existsSync(location.path)) return none;
  let connection: Connection | undefined;
  try {
    connection = await connect(location);
    const found = await waitAtMost(ANSWER_WITHIN_MS, read(connection.query));
    if (!found) throw new Error(`no answer within ${formatDuration(ANSWER_WITHIN_MS)}`);
    return found;
  } catch (error) {
    if (lacksTable(error)) return none;
    throw toDatabaseError(error, location);
  } finally {
    await connection?.close();
  }
}

function lacksTable(error: unknown): boolean {
  return (
    error instanceof Error &&
    (Reflect.get(error, 'code') === '42P01' || error.message.includes('no such table'))
  );
}

async function connect(location: DatabaseLocation): Promise<Connection> {
  if (location.dialect === 'postgresql') {
    const { pool, close } = (await import('./postgres-pool')).openPool(location.url);
    return {
      query: async (sql, value) =>
        (
          await pool.query(
            sql.replace('?', () => '$1'),
            [value],
          )
        ).rows,
      close: () => close(() => pool.end()),
    };
  }
  const sqlite = await (await import('./sqlite-connection')).SqliteConnection.open(location.path);
  return {
    async query<Row>(sql: string, value: string): Promise<Row[]> {
      const { columns, rows } = await sqlite.run(sql, [value]);
      return rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])) as Row);
    },
    close: async () => sqlite.close(),
  };
}
