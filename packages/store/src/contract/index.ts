import { expect, test } from 'vitest';
import { missingSql } from '../../scripts/schema-diff';
import { readSchema } from '../../scripts/schema-files';
import { type NewDatabase, openForTest } from '../testing/harness';
import { describeAccess } from './access';
import { describeAlerts } from './alerts';
import { describeCharts } from './charts';
import { describeCurrentState } from './current-state';
import { describeDamage } from './damage';
import { describeGrowth } from './growth';
import { describeLeases } from './leases';
import { describePruning } from './pruning';
import { describePushed } from './pushed';
import { describeRaises } from './raises';
import { describeRetentionReview } from './retention-review';
import { describeReviews } from './reviews';

/** The tests that both databases must pass. */
export function describeStore(newDatabase: NewDatabase): void {
  describeCurrentState(newDatabase);
  describeCharts(newDatabase);
  describePruning(newDatabase);
  describeReviews(newDatabase);
  describeGrowth(newDatabase);
  describeRetentionReview(newDatabase);
  describeLeases(newDatabase);
  describeAlerts(newDatabase);
  describeRaises(newDatabase);
  describePushed(newDatabase);
  describeAccess(newDatabase);
  describeDamage(newDatabase);

  test('the migrations build exactly the schema', async () => {
    const url = await newDatabase();
    const schema = readSchema((await openForTest(url)).db.dialect);
    expect(await missingSql(url, schema)).toBeNull();
    expect(await missingSql(url, `${schema}\nmodel Extra {\n id Int @id\n}`)).toContain(
      'CREATE TABLE "Extra"',
    );
  });

  test('refuses a database that a newer version has migrated', async () => {
    const url = await newDatabase();
    await (await openForTest(url)).db.execute(
      `INSERT INTO "_prisma_migrations" ("id", "checksum", "migration_name") VALUES ('x', 'x', '9999_future')`,
    );
    await expect(openForTest(url)).rejects.toThrow(/^Database .*9999_future, of a newer Tideline/);
  });

  test('reports a failed statement in one line, and stays usable', async () => {
    const { db, ping } = await openForTest(await newDatabase());
    const create = (): Promise<unknown> => db.prisma.cluster.create({ data: { key: 'same', name: 'twice' } });
    await create();
    await expect(create()).rejects.toThrow(/^Database [^\n]*unique[^\n]*$/i);
    await expect(db.transaction((tx) => tx.query('SELECT * FROM "Absent"'))).rejects.toThrow(
      /^Database [^\n]*Absent[^\n]*$/,
    );
    await ping();
  });
}
