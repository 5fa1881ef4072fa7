import { expect } from '@playwright/test';
import { simulatedTest as test } from '../support/fixtures';
import { panel, rows } from '../support/pages';

test('Coverage lists the topic that nobody is known to read, and not the one that Spark reads', async ({
  page,
}) => {
  await page.goto('/coverage?cluster=analytics');
  await expect(rows(panel(page, 'Topics with no known reader'))).toHaveText([/^debug-events/]);
  await expect(page.getByRole('figure', { name: /Spark/ })).toContainText('type: spark');

  await page.goto('/group?cluster=analytics&group=lake-loader');
  await expect(page.getByRole('heading', { name: 'Reader lake-loader' })).toBeVisible();
  await expect(rows(panel(page, 'Topics'))).toHaveText([/search-queries.*Spark/]);
});
