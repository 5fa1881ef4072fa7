import { expect } from '@playwright/test';
import { HOUR, MINUTE } from '@tideline/core';
import { openDatabase } from '@tideline/store';
import { runTideline, startTideline } from '@tideline/tooling';
import { running, strictTest } from '../support/fixtures';
import { DEMO_SUBSCRIPTION, expectAccessible, panel } from '../support/pages';

const DAMAGED_HOUR = Math.floor(Date.now() / HOUR) * HOUR - 5 * HOUR;
const AROUND = `&from=${DAMAGED_HOUR - 2 * HOUR}&to=${DAMAGED_HOUR + 3 * HOUR}`;
const WITHIN = `&from=${DAMAGED_HOUR + 10 * MINUTE}&to=${DAMAGED_HOUR + 50 * MINUTE}`;
const TOPIC = '/topic?cluster=production&topic=payments';

/** All of one subscription's hour, and its topic's partitions but not their total. */
async function damageAnHour(database: string): Promise<void> {
  const db = await openDatabase(database);
  await db.execute(
    `UPDATE "Chunk" SET "data" = ? WHERE "hour" = ? AND "seriesId" IN (
       SELECT "id" FROM "Series" WHERE "topic" = 'payments'
         AND ("groupName" = 'ledger-writer' OR ("kind" = 'topic' AND "Chunk"."block" >= 0)))`,
    [Buffer.from('not a chunk'), DAMAGED_HOUR],
  );
  await db.close();
}

/** A demo of its own, so that the shared one stays whole. */
const test = strictTest.extend<{ database: string }>({
  database: ({ browser: _ }, use, info) => use(`file:${info.outputPath('demo.db')}`),
  baseURL: ({ database }, use) =>
    running(startTideline(['demo', '--simulated', '--days', '1', '--database', database]), ({ url }) =>
      use(url),
    ),
});

test('damaged history is named wherever it is read, and the rest is shown', async ({ page, database }) => {
  await damageAnHour(database);
  const line = (title: string) => panel(page, title).locator('.recharts-area-curve').first();

  await test.step('a chart has a marked gap', async () => {
    await page.goto(DEMO_SUBSCRIPTION + AROUND);
    await expect(panel(page, 'Lag')).toContainText('Damaged history');
    await expect(line('Lag')).toHaveAttribute('d', /^M[^M]+M[^M]+$/);
  });

  await test.step('a chart with nothing else gives the cause, and a range that has the hour', async () => {
    await page.goto(DEMO_SUBSCRIPTION + WITHIN);
    await expect(panel(page, 'Lag')).toContainText('were stored, but cannot be read');
    await expectAccessible(page, 'a damaged hour');
    await page.goto(`${DEMO_SUBSCRIPTION}&from=now-3d&to=now`);
    await expect(line('Lag')).toHaveAttribute('d', /^M[^M]+$/);
    await expect(panel(page, 'Lag')).not.toContainText('Damaged history');
  });

  await test.step("a topic's partitions are marked, and its total is not", async () => {
    for (const range of [AROUND, WITHIN]) {
      await page.goto(TOPIC + range);
      await expect(panel(page, 'Size, by partition')).toContainText('Damaged history');
      await expect(line('Size, in total')).toHaveAttribute('d', /^M[^M]+$/);
      await expect(panel(page, 'Size, in total')).not.toContainText('Damaged history');
    }
  });

  await test.step('a replay of the rules says what it could not read', async () => {
    const replay = async (...flags: string[]) =>
      (await runTideline(['rules', 'test', '--database', database, ...flags])).stdout;
    expect(await replay()).toContain('whose alerts may be missing or late: 1.');
    expect(JSON.parse(await replay('--json')).damaged).toEqual([
      { cluster: 'production', group: 'ledger-writer', topic: 'payments' },
    ]);
    expect(await replay('--from', 'now-2h')).not.toContain('damaged');
  });
});
