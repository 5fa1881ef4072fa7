import { expect, type Page } from '@playwright/test';
import { recordNight } from '../../apps/web/src/server/testing/night-story';
import { storyTest } from '../support/fixtures';
import { decide, expectAccessible, panel, rows, settled } from '../support/pages';

const test = storyTest(recordNight);

async function openAlert(page: Page, list: string, group: string): Promise<void> {
  await page.goto('/alerts');
  await panel(page, list)
    .getByRole('link', { name: new RegExp(`^${group}`) })
    .first()
    .click();
  await expect(panel(page, 'Who was told')).toBeVisible();
}

async function expectAccessibleOnAPhone(page: Page, where: string): Promise<void> {
  await page.setViewportSize({ width: 390, height: 900 });
  await settled(page);
  await expectAccessible(page, where);
}

test('a quiet reader leads to the page that named it', async ({ page }) => {
  await openAlert(page, 'Open alerts', 'forgotten');
  await expect(panel(page, 'Who was told')).toContainText('Nobody was paged.');
  await page.getByRole('link', { name: 'The page that named this reader' }).click();
  await expect(panel(page, 'Who was told')).toContainText('A page was delivered to');
  const named = panel(page, 'Idle readers named in this page');
  await expect(rows(named)).toHaveText([/crashed/, /forgotten/]);
  await expect(named.getByRole('columnheader')).toHaveText(['Group on topic', 'Deadline, as paged']);
  await expectAccessibleOnAPhone(page, 'a page that named idle readers');
});

test('a page that has not arrived says so, and a partition without a commit is drawn', async ({ page }) => {
  await openAlert(page, 'Open alerts', 'narrow');
  await expect(panel(page, 'Who was told')).toContainText('The page has not arrived yet.');
  await expect(panel(page, 'Who was told')).toContainText('Invalid routing key');
  await page.getByRole('link', { name: 'Open the subscription' }).click();
  await expect(panel(page, 'The log, as its segments')).toContainText('first unread');
  await expect(rows(panel(page, 'Partitions')).first()).toContainText('Nobody owns it');
  await expectAccessibleOnAPhone(page, 'a partition without a commit');
});

test('a raise is no recovery, and a notice has no subscription', async ({ page }) => {
  await openAlert(page, 'Past alerts', 'hung');
  await expect(page.getByText('Mitigated, not recovered')).toBeVisible();
  await expect(page.getByText('the trouble has not ended').first()).toBeVisible();
  await openAlert(page, 'Past alerts', 'cache');
  await expect(page.getByRole('link', { name: 'Open the subscription' })).toHaveCount(0);
});

test('the all-clear names what was not checked, on the wall too', async ({ page }) => {
  const sentence = /none is about to lose data; not checked: ticker on prices .*the size limit of archive\./;
  await page.goto('/?cluster=calm&wall=true');
  await expect(panel(page, 'Verdict')).toContainText(sentence);
  await page.goto('/?cluster=calm');
  await expect(panel(page, 'Verdict')).toContainText(sentence);
  await expect(rows(panel(page, 'Not guarded'))).toHaveText([/ticker.*prices/]);
  await expectAccessibleOnAPhone(page, 'an all-clear with readers that are not guarded');
});

test('acknowledging many stays within the filter and the pattern', async ({ page }) => {
  await page.goto('/alerts?severity=critical');
  await page.getByRole('button', { name: 'Acknowledge many' }).click();
  const preview = page.getByRole('dialog').getByRole('status');
  await expect(preview).toContainText('This covers 2 alerts');
  await decide(page, 'Acknowledge', { 'Group pattern': 'forg*', 'Your name': 'on-call' });
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('No alert');
  await decide(page, 'Acknowledge', { 'Group pattern': 'cra*', 'Note (optional)': 'Restarting it' });
  await expect(rows(panel(page, 'Open alerts')).filter({ hasText: 'acknowledged' })).toHaveText([/crashed/]);
  await openAlert(page, 'Open alerts', 'crashed');
  await expect(panel(page, 'Who was told')).toContainText(/on-call acknowledged it at .*: Restarting it/);
});
