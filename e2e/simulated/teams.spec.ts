import { expect } from '@playwright/test';
import { simulatedTest as test } from '../support/fixtures';
import { DEMO_SUBSCRIPTION, download, panel, param, rows, settled } from '../support/pages';

test('a chosen team stays from page to page, and narrows all that is asked for', async ({ page }) => {
  await page.goto('/');
  await expect(panel(page, 'Subscriptions')).toContainText('team payments');
  await page.getByRole('banner').getByLabel('Team').selectOption('data');
  await expect(panel(page, 'Subscriptions')).not.toContainText('ledger-writer');
  const csv = await download(page, panel(page, 'Subscriptions').getByRole('link', { name: /CSV/ }));
  expect([csv.includes('session-analytics'), csv.includes('ledger-writer')]).toEqual([true, false]);

  const links = page.getByRole('navigation', { name: 'Pages' }).getByRole('link');
  for (const link of await links.all()) {
    await link.click();
    await expect(link).toHaveAttribute('aria-current', 'page');
    await settled(page);
    expect(param(page, 'team')).toBe('data');
    await expect(page.getByRole('main')).not.toContainText(/ledger-writer|order-fulfilment|billing-export/);
  }

  await links.first().click();
  await page.getByRole('button', { name: 'Wall mode' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Only team data');
  await expect(rows(page.getByRole('main')).filter({ hasText: 'session-analytics' })).toHaveCount(1);
  await expect(page.getByRole('main')).not.toContainText('ledger-writer');
});

test('a page names its owner, and what has none is listed', async ({ page }) => {
  await page.goto(DEMO_SUBSCRIPTION);
  await expect(page.getByRole('navigation', { name: 'Belongs to' })).toContainText('Team payments');
  await page.goto('/coverage');
  await expect(panel(page, 'Readers with no team')).toContainText('compliance-archiver');
  await expect(panel(page, 'Topics with no team')).toContainText('audit-log');
});
