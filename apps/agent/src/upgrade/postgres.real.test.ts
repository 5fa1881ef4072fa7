import { insertRows } from '@tideline/store';
import { startPostgres } from '@tideline/store/testing';
import { onTestFinished, test } from 'vitest';
import { expectReadsWhole, openFixture, openForTest, tablesOf } from './reads-whole';

test('the rows that release 0.1.0 stored are read back whole from PostgreSQL', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const [sqlite, postgres] = [await openFixture(), await openForTest(await server.createDatabase())];
  for (const table of await tablesOf(sqlite)) {
    // Prisma knows which of SQLite's integers are booleans.
    const rows = await sqlite.db.prisma[table.replace(/^./, (first) => first.toLowerCase())].findMany();
    await insertRows(postgres.db, table, rows);
  }
  await expectReadsWhole(postgres);
});
