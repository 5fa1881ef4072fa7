import { UserError } from '@tideline/core';
import { quoted } from '../database/bulk';
import { toDatabaseError } from '../database/errors';
import type { DatabaseLocation } from '../database/location';
import { SqliteConnection } from '../database/sqlite-connection';
import { LEDGER, migrateSqliteWithin } from '../migrations/migrate';

type SqliteLocation = Extract<DatabaseLocation, { dialect: 'sqlite' }>;

/** Long enough for a short command to end. */
const OTHERS_LEAVE_WITHIN_MS = 1000;

/**
 * An SQLite database that no other process has open, or can open. It reads as this version's, by migrations that are
 * never committed, so the file stays as its own version left it.
 */
export class MoveSource {
  private constructor(
    private readonly sqlite: SqliteConnection,
    private readonly location: SqliteLocation,
  ) {}

  static async open(location: SqliteLocation): Promise<MoveSource> {
    let source: MoveSource | undefined;
    try {
      source = new MoveSource(await SqliteConnection.open(location.path), location);
      await source.prepare();
      return source;
    } catch (error) {
      await source?.close();
      throw toDatabaseError(error, location);
    }
  }

  /** Each table's name, with its number of rows. */
  async tables(): Promise<Map<string, number>> {
    const names = await this.column(
      `SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> ? ORDER BY name`,
      [LEDGER],
    );
    const tables = new Map<string, number>();
    for (const name of names.map(String)) {
      tables.set(name, Number(await this.column(`SELECT count(*) FROM "${name.replaceAll('"', '""')}"`)));
    }
    return tables;
  }

  async columns(table: string): Promise<string[]> {
    return (await this.column('SELECT name FROM pragma_table_info(?)', [table])).map(String);
  }

  *rows(table: string, columns: readonly string[]): Generator<unknown[]> {
    try {
      yield* this.sqlite.iterate(`SELECT ${quoted(columns)} FROM "${table}"`);
    } catch (error) {
      throw toDatabaseError(error, this.location);
    }
  }

  /** The highest id that the table has given out, even to a row that is gone. */
  async lastId(table: string): Promise<string> {
    const [id = 0] = await this.column('SELECT seq FROM sqlite_sequence WHERE name = ?', [table]);
    return String(id);
  }

  async close(): Promise<void> {
    this.sqlite.rollBack();
    // The lock goes with the next read. It goes with the process too, if a damaged file allows none.
    await this.sqlite.script('PRAGMA locking_mode = NORMAL; SELECT 1 FROM sqlite_master', 0).catch(() => {});
    this.sqlite.close();
  }

  private async prepare(): Promise<void> {
    const { path } = this.location;
    if ((await this.column('SELECT 1 FROM sqlite_master WHERE name = ?', [LEDGER])).length === 0) {
      throw new UserError(`${path} is not a database of Tideline.`);
    }
    // Leases would show an agent, but not a web server, which writes people's decisions. This lock is refused while
    // any process has the file open.
    await this.sqlite
      .script(
        'PRAGMA foreign_keys = OFF; PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE',
        OTHERS_LEAVE_WITHIN_MS,
      )
      .catch((error: Error) => {
        if (!/locked/.test(error.message)) throw error;
        throw new UserError(
          `Another process has ${path} open, and what it writes would be left behind. Stop Tideline first.`,
        );
      });
    await migrateSqliteWithin(this.sqlite);
  }

  private async column(sql: string, values: unknown[] = []): Promise<unknown[]> {
    const { rows } = await this.sqlite.run(sql, values).catch((error: unknown) => {
      throw toDatabaseError(error, this.location);
    });
    return rows.map(([value]) => value);
  }
}
