import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { HOUR } from '@tideline/core';
import { realTest as test } from '../support/fixtures';
import { panel, param } from '../support/pages';
import { notification, stageBacklog } from '../support/staging';

test.use({ viewport: { width: 390, height: 844 }, permissions: ['clipboard-read', 'clipboard-write'] });

test("a page's link leads to the remedy, and its command resolves the alert", async ({
  page,
  kafka,
  webhook,
}) => {
  const group = 'ledger';
  await stageBacklog(kafka, 'payments', [group]);

  const alert = await notification(webhook, { group, severity: 'critical' });
  await page.goto(alert.details.link);
  // The range is that of the incident: an hour's backlog, and minutes to its deadline.
  expect(Number(param(page, 'to')) - Number(param(page, 'from'))).toBeLessThan(2 * HOUR);
  await expect(panel(page, 'Summary').getByText(/ledger.*payments.*retention\.ms/)).toBeInViewport();

  const remedy = panel(page, 'Remedy');
  await expect(remedy).toContainText('Disk cost');
  await remedy.getByRole('button', { name: 'Copy Remedy command' }).click();
  await expect(remedy.getByRole('button', { name: 'Copied' })).toBeVisible();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  expect(command).toMatch(/^kafka-configs.*\d$/);
  await promisify(exec)(command, { env: { ...process.env, PATH: kafka.toolsPath } });

  // The group is still stopped, so the danger is put off and not over.
  await notification(webhook, { group, state: 'resolved', resolution: 'mitigated' });
  await expect(page.getByRole('main').getByText('OK', { exact: true }).first()).toBeVisible();

  await page.getByRole('navigation', { name: 'Belongs to' }).getByRole('link', { name: 'payments' }).click();
  await expect(panel(page, 'Config history')).toContainText('retention.ms changed from 1h');
});
