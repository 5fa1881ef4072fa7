import { UserError } from '@tideline/core';
import type pg from 'pg';
import { quoted } from '../database/bulk';
import { LEDGER, migratePostgresWithin } from '../migrations/migrate';
import type { RowText } from './tally';

export interface Column {
  name: string;
  type: string;
  /** What numbers its new rows. */
  sequence: string | null;
}

const IN_SCHEMA = `c.relkind IN ('r', 'p') AND c.relnamespace = to_regnamespace(quote_ident(current_schema()))`;

/** Whatever limits and formats the server sets for this user, the copy may take long and must read back exactly. */
const SETTINGS = [
  'statement_timeout = 0',
  'idle_in_transaction_session_timeout = 0',
  'extra_float_digits = 3',
  'synchronous_commit = on',
];

/** One transaction on PostgreSQL, which holds the tables' creation too. Until it commits, the database is as it was. */
export class MoveTarget {
  constructor(
    private readonly client: pg.Client,
    private readonly label: string,
  ) {}

  /** Gives the names of its tables, which are empty and stay closed to other writers. */
  async begin(): Promise<string[]> {
    await this.client.query(['BEGIN', ...SETTINGS.map((setting) => `SET LOCAL ${setting}`)].join('; '));
    // Asked before any lock is taken too, so that a mistaken URL holds up nobody.
    await this.refuseData(await this.tables());
    await migratePostgresWithin(this.client);
    const tables = await this.tables();
    await this.client.query(`LOCK ${tables.map(this.client.escapeIdentifier).join()} IN EXCLUSIVE MODE`);
    await this.refuseData(tables);
    return tables;
  }

  async columns(table: string): Promise<Column[]> {
    const { rows } = await this.client.query<Column>(
      `SELECT attname::text AS name, format_type(atttypid, atttypmod) AS type,
         pg_get_serial_sequence(quote_ident(relname), attname) AS sequence
       FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
       WHERE ${IN_SCHEMA} AND relname = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
      [table],
    );
    return rows;
  }

  async insert(table: string, columns: readonly Column[], rows: readonly RowText[]): Promise<void> {
    const arrays = columns.map(({ type }, index) => `$${index + 1}::${type}[]`);
    await this.client.query(
      `INSERT INTO "${table}" (${quoted(columns.map(({ name }) => name))}) SELECT * FROM unnest(${arrays.join()})`,
      columns.map((_, index) => rows.map((row) => row[index])),
    );
  }

  /** Makes new rows follow the copied ones, and tells the planner what the table holds. */
  async settle(table: string, columns: readonly Column[], lastId: string): Promise<void> {
    for (const { name, sequence } of columns.filter((column) => column.sequence !== null)) {
      await this.client.query(
        `SELECT setval($1, greatest(max("${name}"), $2::bigint) + 1, false) FROM "${table}"`,
        [sequence, lastId],
      );
    }
    await this.client.query(`ANALYZE "${table}"`);
  }

  async *read(table: string, columns: readonly Column[], atOnce: number): AsyncGenerator<unknown[][]> {
    const names = quoted(columns.map(({ name }) => name));
    await this.client.query(`DECLARE copied NO SCROLL CURSOR FOR SELECT ${names} FROM "${table}"`);
    for (;;) {
      const { rows } = await this.client.query({ text: `FETCH ${atOnce} FROM copied`, rowMode: 'array' });
      if (rows.length === 0) break;
      yield rows;
    }
    await this.client.query('CLOSE copied');
  }

  async commit(): Promise<void> {
    await this.client.query('COMMIT');
  }

  private async tables(): Promise<string[]> {
    const { rows } = await this.client.query<{ name: string }>(
      `SELECT relname::text AS name FROM pg_class c WHERE ${IN_SCHEMA} AND relname <> $1
         AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e') ORDER BY 1`,
      [LEDGER],
    );
    return rows.map(({ name }) => name);
  }

  private async refuseData(tables: readonly string[]): Promise<void> {
    for (const table of tables.map(this.client.escapeIdentifier)) {
      if ((await this.client.query(`SELECT FROM ${table} LIMIT 1`)).rowCount === 0) continue;
      throw new UserError(
        `${this.label} already has data, in table ${table}. Name an empty database or schema, and start Tideline on it only after the move.`,
      );
    }
  }
}
