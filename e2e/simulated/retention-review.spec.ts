import { expect } from '@playwright/test';
import { simulatedTest as test } from '../support/fixtures';
import { download, panel, param, rows } from '../support/pages';

test('the review leads from a team to the command for a cut, with its saving in money', async ({ page }) => {
  await page.goto('/review?refresh=off&change=cut');
  const topics = panel(page, 'Retention, by topic');
  const best = rows(topics).first();
  await expect(best).toContainText(/-[\d,.]+ a month/);
  const name = await best.getByRole('link').first().innerText();
  expect(await download(page, topics.getByRole('link', { name: /as CSV/ }))).toContain(`,${name},`);
  await best.getByRole('button').click();
  await expect(page.getByRole('dialog')).toContainText('retention.ms=');
  await page.keyboard.press('Escape');

  const teams = rows(panel(page, 'Outage survived, by team'));
  await teams.first().getByRole('link').first().click();
  await expect(teams).toHaveCount(1);
  const team = param(page, 'team');
  await page.getByRole('link', { name: 'Weekly report' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`Weekly report for ${team}`);
});

test('the report prints dark on white, without controls, and still says that it is simulated', async ({
  page,
}) => {
  await page.goto('/report?refresh=off');
  await expect(rows(panel(page, 'Weakest readers')).first()).toBeVisible();
  await page.emulateMedia({ media: 'print', colorScheme: 'dark' });
  await expect(page.getByRole('button')).toHaveCount(0);
  await expect(page.getByRole('navigation')).toHaveCount(0);
  await expect(page.getByText('Simulated data.')).toBeVisible();
  await expect(page.locator('h1')).toHaveCSS('color', 'rgb(21, 34, 43)');
});

test('Storage and the review both say that a higher size limit adds disk', async ({ page }) => {
  for (const [path, title] of [
    ['/storage', 'Topics'],
    ['/review', 'Retention, by topic'],
  ] as const) {
    await page.goto(`${path}?refresh=off`);
    const row = rows(panel(page, title)).filter({ hasText: 'clickstream' });
    await expect(row).toContainText('size limit too low');
    await row.getByRole('button').click();
    await expect(page.getByRole('dialog')).toContainText(/Adds about [\d.]+ [GT]iB of disk/);
  }
});

test('no date on which a volume fills is broken across lines', async ({ page }) => {
  for (const path of ['/review', '/report']) {
    await page.goto(`${path}?refresh=off`);
    const dates = panel(page, 'When a volume fills').getByText(/^\d{4}-\d\d-\d\d$/);
    await expect(dates).toHaveCount(3);
    for (const date of await dates.all()) await expect(date).toHaveCSS('white-space', 'nowrap');
  }
});
