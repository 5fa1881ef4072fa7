import { type Database, DatabaseError, type Sql, type SqlValue } from '@tideline/store';
import { KnownAnswers } from './known-answers';

type Models = Record<string, Record<string, (args: unknown) => Promise<unknown>>>;
type InTurn = <T>(work: () => Promise<T>) => Promise<T>;

const IS_SELECT = /^\s*SELECT\b/;
const WORLD_ENDED = Symbol('The world has ended');

/**
 * A real SQLite database that can be down, and be put back to an earlier state.
 *
 * A whole world is one transaction, in which the store's transactions are savepoints. That spares it the commits and
 * most of Prisma, and the rollback leaves the database as new for the next world.
 */
export class FaultyDatabase implements Database {
  readonly dialect = 'sqlite';
  down = false;
  readonly prisma: Sql['prisma'];
  private readonly known: KnownAnswers;
  /** What the store's transactions are given. */
  private readonly inside: Sql;
  /** The end of the last work in the queue, while there is any. */
  private busy: Promise<unknown> | null = null;

  /** Undoes all that `play` wrote. */
  static async during<T>(real: Database, play: (database: FaultyDatabase) => Promise<T>): Promise<T> {
    let result: T | undefined;
    await real
      .transaction(async (world) => {
        const rows = await world.query<{ name: string }>(
          `SELECT name FROM sqlite_master WHERE type = 'table'`,
        );
        const tables = rows.map(({ name }) => name).filter((name) => name !== '_prisma_migrations');
        result = await play(new FaultyDatabase(world, tables));
        throw WORLD_ENDED;
      })
      .catch((error: unknown) => {
        if (error !== WORLD_ENDED) throw error;
      });
    return result as T;
  }

  private constructor(
    private readonly world: Sql,
    private readonly tables: readonly string[],
  ) {
    this.known = new KnownAnswers(tables);
    this.prisma = this.models((work) => this.whenUp(work));
    this.inside = {
      dialect: this.dialect,
      prisma: this.models((work) => work()),
      query: (sql, values) => {
        if (!IS_SELECT.test(sql)) this.known.forgetAfter(sql);
        return world.query(sql, values);
      },
      execute: (sql, values) => {
        this.known.forgetAfter(sql);
        return world.execute(sql, values);
      },
    };
  }

  query<Row>(sql: string, values: readonly SqlValue[] = []): Promise<Row[]> {
    const known = !this.down && !this.busy && this.known.get(sql, values);
    return (known ? Promise.resolve(known) : this.whenUp(() => this.read(sql, values))) as Promise<Row[]>;
  }

  execute(sql: string, values?: readonly SqlValue[]): Promise<number> {
    return this.whenUp(() => this.inside.execute(sql, values));
  }

  transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    return this.whenUp(async () => {
      await this.world.execute('SAVEPOINT work');
      try {
        return await work(this.inside);
      } catch (error) {
        await this.inside.execute('ROLLBACK TO work');
        throw error;
      } finally {
        await this.world.execute('RELEASE work');
      }
    });
  }

  async close(): Promise<void> {}

  copy(): Promise<void> {
    return this.forEachTable((table) => [
      `DROP TABLE IF EXISTS temp."copy of ${table}"`,
      `CREATE TEMP TABLE "copy of ${table}" AS SELECT * FROM "${table}"`,
    ]);
  }

  restore(): Promise<void> {
    return this.forEachTable((table) => [
      `DELETE FROM "${table}"`,
      `INSERT INTO "${table}" SELECT * FROM temp."copy of ${table}"`,
    ]);
  }

  /** Leases run out by SQLite's clock, which is not simulated, and a simulated agent has no process to be missed. */
  async expireLeases(): Promise<void> {
    await this.inTurn(() => this.inside.execute('UPDATE "Cluster" SET "leaseRenewedAt" = 0'));
  }

  private forEachTable(statementsOf: (table: string) => string[]): Promise<void> {
    return this.inTurn(async () => {
      for (const statement of this.tables.flatMap(statementsOf)) await this.inside.execute(statement);
    });
  }

  private async read(sql: string, values: readonly SqlValue[]): Promise<object[]> {
    const known = this.known.get(sql, values);
    if (known) return known;
    const rows = await this.inside.query<object>(sql, values);
    if (IS_SELECT.test(sql)) this.known.keep(sql, values, rows);
    return rows;
  }

  /** Prisma's client, except that it is not asked to list an empty table, as each poll does twice. */
  private models(inTurn: InTurn): Sql['prisma'] {
    const real = this.world.prisma as unknown as Models;
    const modelOf = (table: string): [string, unknown] => {
      const name = table.replace(/^./, (first) => first.toLowerCase());
      const anyRow = `SELECT 1 FROM "${table}" LIMIT 1`;
      const call = async (method: string, args: unknown): Promise<unknown> => {
        if (method === 'findMany' && (await this.read(anyRow, [])).length === 0) return [];
        if (!method.startsWith('find')) this.known.forgetAll();
        return real[name]?.[method]?.(args);
      };
      const get = (_: object, method: string) => (args: unknown) => inTurn(() => call(method, args));
      return [name, new Proxy({}, { get })];
    };
    return Object.fromEntries(this.tables.map(modelOf)) as unknown as Sql['prisma'];
  }

  private whenUp<T>(work: () => Promise<T>): Promise<T> {
    return this.down
      ? Promise.reject(new DatabaseError('The simulated database is down.'))
      : this.inTurn(work);
  }

  /** As on the store's one connection, everything else waits for a transaction to end. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.busy ? this.busy.then(work) : work();
    const leave = (): void => {
      if (this.busy === ended) this.busy = null;
    };
    const ended: Promise<void> = result.then(leave, leave);
    this.busy = ended;
    return result;
  }
}
