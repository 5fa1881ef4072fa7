import { expect, type Page } from '@playwright/test';
import { simulatedTest as test } from '../support/fixtures';
import { DEMO_SUBSCRIPTION, expectAccessible, panel, rows, settled } from '../support/pages';

interface Visit {
  url: string;
  /** A panel whose first row leads to the page. */
  through?: string;
  /** A button that opens a dialog. */
  opening?: string | RegExp;
  shows: string;
}

const VISITS: Record<string, Visit> = {
  overview: { url: '/?', shows: 'about to lose data' },
  wall: { url: '/?wall=true', shows: 'ledger-writer' },
  subscription: { url: DEMO_SUBSCRIPTION, shows: 'Rule that matched' },
  group: { url: '/group?cluster=production&group=fraud-scoring', shows: 'Member' },
  topic: { url: '/topic?cluster=production&topic=clickstream', shows: 'Size, by partition' },
  storage: { url: '/storage?', shows: 'days of evidence' },
  coverage: { url: '/coverage?', shows: 'debug-events' },
  trends: { url: '/trends?period=30d', shows: 'Least time left' },
  review: { url: '/review?', shows: 'a cut' },
  report: { url: '/report?', shows: 'Best savings' },
  alerts: { url: '/alerts?', shows: 'will be full in' },
  alert: { url: '/alerts?severity=critical', through: 'Open alerts', shows: 'Disk cost' },
  losses: { url: '/losses?', shows: 'recommendations' },
  loss: { url: '/losses?', through: 'Past losses', shows: 'Commits from before the loss' },
  status: { url: '/status?', shows: 'Brokers answering' },
  'silence dialog': { url: '/alerts?', opening: 'New silence', shows: 'Group pattern' },
  'range picker': { url: '/storage?', opening: /^Time range/, shows: 'Time zone' },
};

async function visit(page: Page, { url, through, opening, shows }: Visit): Promise<void> {
  await page.goto(`${url}&refresh=off`);
  if (through) await rows(panel(page, through)).first().getByRole('link').first().click();
  if (opening) await page.getByRole('button', { name: opening }).click();
  await expect(page.getByText(shows).first()).toBeVisible();
}

for (const [name, plan] of Object.entries(VISITS)) {
  test(`${name}: labelled as simulated, and accessible at 390 and 1440 px in both themes`, async ({
    page,
  }) => {
    await visit(page, plan);
    await expect(page.getByText('Simulated data.')).toBeVisible();
    for (const width of [1440, 390]) {
      await page.setViewportSize({ width, height: 900 });
      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        await settled(page);
        await expectAccessible(page, `${name} at ${width} px, ${colorScheme}`);
      }
    }
  });
}

test('the chosen theme wins over the system, and survives a reload', async ({ page }) => {
  const background = (): Promise<string> =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.goto('/losses');
  const light = await background();
  await page.getByRole('button', { name: 'Switch to dark' }).click();
  const dark = await background();
  expect(dark).not.toBe(light);
  await page.reload();
  expect(await background()).toBe(dark);
});
