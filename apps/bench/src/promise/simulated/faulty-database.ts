import { type Database, DatabaseError, type SqlValue } from '@tideline/store';

/** A real SQLite database that can be down, and be put back to an earlier state. One serves many worlds. */
export class FaultyDatabase implements Database {
  readonly dialect = 'sqlite';
  down = false;
  /** The delivery loop asks the same every two seconds, which would be most of a world's time. */
  private readonly answersSinceWrite = new Map<string, unknown[]>();

  private constructor(
    private readonly real: Database,
    private readonly tables: readonly string[],
  ) {}

  static async around(real: Database): Promise<FaultyDatabase> {
    // A world's crashes are its agent's, not the machine's.
    await real.query('PRAGMA synchronous = OFF');
    const rows = await real.query<{ name: string }>(
      `SELECT name FROM sqlite_master WHERE type = 'table' AND name <> '_prisma_migrations'`,
    );
    return new FaultyDatabase(
      real,
      rows.map(({ name }) => name),
    );
  }

  get prisma(): Database['prisma'] {
    return this.forWriting().prisma;
  }

  async query<Row>(sql: string, values: readonly SqlValue[] = []): Promise<Row[]> {
    this.assertUp();
    const question = `${sql} ${values.join()}`;
    const rows = this.answersSinceWrite.get(question) ?? (await this.real.query<Row>(sql, values));
    if (rows.length === 0) this.answersSinceWrite.set(question, rows);
    return rows as Row[];
  }

  async execute(sql: string, values?: readonly SqlValue[]): Promise<number> {
    return this.forWriting().execute(sql, values);
  }

  transaction: Database['transaction'] = async (work) =>
    this.forWriting()
      .transaction(work)
      .finally(() => this.answersSinceWrite.clear());

  close(): Promise<void> {
    return this.real.close();
  }

  empty(): Promise<void> {
    return this.forEachTable((table) => [`DELETE FROM "${table}"`]);
  }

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
    await this.real.execute('UPDATE "Cluster" SET "leaseRenewedAt" = 0');
  }

  private async forEachTable(statementsOf: (table: string) => string[]): Promise<void> {
    await this.real.transaction(async (tx) => {
      for (const statement of this.tables.flatMap(statementsOf)) await tx.execute(statement);
    });
    this.answersSinceWrite.clear();
  }

  private forWriting(): Database {
    this.assertUp();
    this.answersSinceWrite.clear();
    return this.real;
  }

  private assertUp(): void {
    if (this.down) throw new DatabaseError('The simulated database is down.');
  }
}
