import { insertRows } from '@tideline/store';
import { startPostgres } from '@tideline/store/testing';
import { onTestFinished, test } from 'vitest';
import { expectReadsWhole, FIXTURES, openFixture, openForTest, tablesOf } from './reads-whole';

test.each(FIXTURES)('the rows stored in %s are read back whole from PostgreSQL', async (fixture) => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const [sqlite, postgres] = [await openFixture(fixture), await openForTest(await server.createDatabase())];
  for (const table of await tablesOf(sqlite)) {
    // Prisma knows which of SQLite's integers are booleans.
    const rows = await sqlite.db.prisma[table.replace(/^./, (first) => first.toLowerCase())].findMany();
    await insertRows(postgres.db, table, rows);
  }
  await expectReadsWhole(postgres, fixture);
});
