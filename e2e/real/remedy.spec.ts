import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { HOUR } from '@tideline/core';
import { realTest as test } from '../support/fixtures';
import { decide, expectAccessible, panel, param } from '../support/pages';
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

  await expect(panel(page, 'Raised retention')).toContainText('ledger would be at risk under the old limits');

  await page.getByRole('navigation', { name: 'Belongs to' }).getByRole('link', { name: 'payments' }).click();
  await expect(panel(page, 'Config history')).toContainText('retention.ms changed from 1h');

  await kafka.stage.commit(group, 'payments', 200);
  await notification(webhook, { group, kind: 'raise-safe-to-undo' });
  await panel(page, 'Raised retention').getByRole('button', { name: 'Copy Undo of the raise' }).click();
  const undo = await page.evaluate(() => navigator.clipboard.readText());
  expect(undo).toMatch(/retention\.ms=3600000$/);
  await promisify(exec)(undo, { env: { ...process.env, PATH: kafka.toolsPath } });
  await expect(panel(page, 'Raised retention')).toBeHidden();
});

test('a hold is bought from a phone, and released once the group has caught up', async ({ page, kafka }) => {
  const group = 'mailer';
  await stageBacklog(kafka, 'invoices', [group]);
  await expect(async () => {
    const response = await page.request.get(`/api/v1/subscription?group=${group}&topic=invoices`);
    expect((await response.json()).subscription?.status).toBe('critical');
  }).toPass();
  await page.goto(`/subscription?cluster=default&group=${group}&topic=invoices`);
  await page.getByRole('button', { name: 'Buy 24 hours' }).click();
  await decide(page, 'Raise retention', { 'Your name': 'on-call' });

  const raised = panel(page, 'Raised retention');
  await expect(raised).toContainText(
    /Tideline holds invoices, as on-call asked: it raised retention.ms from 1h to 1d [12]h\./,
  );
  await expect(raised.getByRole('button', { name: 'Release' })).toBeHidden();
  await expectAccessible(page, 'a held subscription');

  await kafka.stage.commit(group, 'invoices', 200);
  await raised.getByRole('button', { name: 'Release' }).click();
  await expect(raised).toContainText('Tideline released its hold on invoices');
  await page.goto('/storage?past=true');
  await expect(panel(page, 'Raises').getByRole('row', { name: /invoices/ })).toContainText('Ended');
});
