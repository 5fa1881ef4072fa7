import { expect } from '@playwright/test';
import { realTest as test } from '../support/fixtures';
import { decide, panel, rows } from '../support/pages';
import { notification, stageBacklog } from '../support/staging';

const AUTHOR = { 'Your name': 'on-call' };

test('an alert is silenced, and its subscriptions retired by pattern and brought back', async ({
  page,
  kafka,
  webhook,
}) => {
  await stageBacklog(kafka, 'imports', ['trial-a', 'trial-b']);
  await notification(webhook, { group: 'trial-a', state: 'firing' });

  await page.goto('/subscription?group=trial-a&topic=imports');
  await page.getByRole('button', { name: 'Silence' }).click();
  await decide(page, 'Silence', { Lasts: 'soon', Reason: 'Moving the importer', ...AUTHOR });
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('"soon" is not a duration');
  await decide(page, 'Silence', { Lasts: '2m' });
  await expect(page.getByText('by on-call: Moving the importer')).toBeVisible();

  await page.getByRole('link', { name: /^Alerts/ }).click();
  const open = rows(panel(page, 'Open alerts')).filter({ hasText: 'on imports' });
  await expect(open.filter({ hasText: 'silenced' })).toHaveText([/trial-a/]);
  await panel(page, 'Silences').getByRole('button', { name: 'End now' }).click();
  await decide(page, 'End the silence', {});
  await expect(panel(page, 'Silences')).toContainText('Nothing is silenced');

  await page.getByRole('button', { name: 'Retire by pattern' }).click();
  await decide(page, 'Retire', { 'Group pattern': 'trial-*', Reason: 'The trial is over' });
  await expect(open).toHaveCount(0);
  await expect(rows(panel(page, 'Past alerts')).filter({ hasText: 'Retired' })).toHaveCount(2);

  await panel(page, 'Retirements').getByRole('button', { name: 'Undo' }).click();
  await decide(page, 'Undo the retirement', {});
  await expect(open).toHaveCount(2);
});

test('a test message shows its failure in the delivery log, and then its arrival', async ({
  page,
  webhook,
}) => {
  webhook.respond = () => ({ status: 400, body: 'no such room' });
  await page.goto('/status');
  const channel = rows(panel(page, 'Channels'));
  await channel.getByRole('button', { name: 'Send a test' }).click();
  await expect(channel.getByRole('status')).toHaveText('Failed');
  await page.getByLabel('Failures only').check();
  await expect(rows(panel(page, 'Delivery log')).first()).toContainText('400');

  webhook.respond = () => ({ status: 200 });
  await channel.getByRole('button', { name: 'Send a test' }).click();
  await expect(channel.getByRole('status')).toHaveText('Delivered');
  expect(webhook.accepted().map(({ body }) => JSON.parse(body).type)).toContain('test');
});
