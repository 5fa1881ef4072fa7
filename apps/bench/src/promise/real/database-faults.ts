import { waitFor } from '@tideline/lab';
import Libsql from 'libsql';

/** Does harm to the SQLite file of a running Tideline, from a connection of its own. */
export class DatabaseFaults {
  /** While it is down, this connection holds the write lock. Reads go on, as on a server that has turned read-only. */
  down = false;
  private readonly connection: Libsql.Database;

  constructor(path: string) {
    this.connection = new Libsql(path, { timeout: 0 });
  }

  setDown(down: boolean): Promise<void> {
    this.down = down;
    return this.forEachTable(() => '');
  }

  copy(): Promise<void> {
    return this.forEachTable(
      (table) =>
        `DROP TABLE IF EXISTS temp."copy of ${table}"; CREATE TEMP TABLE "copy of ${table}" AS SELECT * FROM "${table}"`,
    );
  }

  /** Under the agent's feet, as a failover to a replica that was behind would. */
  restore(): Promise<void> {
    return this.forEachTable(
      (table) => `DELETE FROM "${table}"; INSERT INTO "${table}" SELECT * FROM temp."copy of ${table}"`,
    );
  }

  close(): void {
    if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
    this.connection.close();
  }

  private async forEachTable(scriptOf: (table: string) => string): Promise<void> {
    const { connection } = this;
    await this.lock();
    const tables = connection
      .prepare(`SELECT name FROM sqlite_master WHERE type = 'table' AND name <> '_prisma_migrations'`)
      .all() as { name: string }[];
    connection.exec([...tables.map(({ name }) => scriptOf(name)), 'COMMIT'].filter(Boolean).join('; '));
    if (this.down) await this.lock();
  }

  /** SQLite's own wait for a lock would hold up every world of this process. */
  private async lock(): Promise<void> {
    const { connection } = this;
    await waitFor('the write lock', () => {
      if (!connection.inTransaction) connection.exec('BEGIN IMMEDIATE');
      return true;
    });
  }
}
