import { expect, type Locator } from '@playwright/test';
import { HOUR, MINUTE, parseDuration } from '@tideline/core';
import { storyTest } from '../support/fixtures';
import { panel, param, rows } from '../support/pages';
import { recordShift } from '../support/shift-story';

const BILLING = '/subscription?group=billing&topic=orders';

const test = storyTest(recordShift);

async function instantOf(time: Locator): Promise<number> {
  return Date.parse((await time.getAttribute('datetime'))!);
}

test.describe('in Tokyo', () => {
  test.use({ timezoneId: 'Asia/Tokyo' });

  test("a subscription's page has one clock, and the viewer's zone", async ({ page }) => {
    await page.goto(BILLING);
    const summary = panel(page, 'Summary');
    const times = summary.locator('p').first().locator('time');
    const inTokyo = new Date((await instantOf(times.last())) + 9 * HOUR).toISOString().slice(11, 16);
    await expect(times.last()).toHaveText(new RegExp(`${inTokyo}(:\\d\\d)? UTC\\+9`));
    await expect(page.getByRole('main')).not.toContainText(/\d UTC(?!\+9)/);

    // Read in one go, as they tick.
    const countdowns = (): Promise<unknown[]> =>
      summary.evaluate((section) =>
        ['p time', '[role=timer] time'].map((one) => section.querySelector(one)?.textContent),
      );
    const [before] = await countdowns();
    await expect(times.first()).not.toHaveText(String(before));
    const [inSentence, inFigure] = await countdowns();
    expect(inSentence).toBe(inFigure);

    await page.goto(`${BILLING}&tz=utc`);
    await expect(times.last()).toHaveText(/\d UTC$/);
  });

  test('a loss has its own time, and an alert that has ended foretells nothing', async ({ page }) => {
    await page.goto('/alerts?q=abandoned-21');
    await panel(page, 'Open alerts').getByRole('link', { name: 'abandoned-21' }).click();
    const fact = (label: string): Locator =>
      panel(page, 'Facts').locator('div', { hasText: label }).last().locator('time');
    const lostAt = await instantOf(fact('Data lost since'));
    expect(lostAt).toBeGreaterThan(await instantOf(fact('First alerted')));
    await expect(page.getByRole('main')).not.toContainText(/\d UTC(?!\+9)/);
    await page.getByRole('link', { name: 'Open the subscription' }).click();
    expect(await instantOf(page.getByText('Data lost: alert firing').locator('..').locator('time'))).toBe(
      lostAt,
    );

    await page.goto('/alerts?severity=critical');
    await panel(page, 'Past alerts').getByRole('link', { name: 'rescued' }).click();
    await expect(page.getByText('Before it ended').locator('..')).toContainText('its last deadline was');
  });
});

test('the wall drops a search, and shows first what can still be saved', async ({ page }) => {
  await page.goto('/?cluster=default&q=shop');
  await expect(rows(panel(page, 'Subscriptions'))).toHaveText([/shop/]);
  await page.getByRole('button', { name: 'Wall mode' }).click();
  await expect(page.getByRole('heading', { name: 'Only cluster default' })).toBeVisible();
  await expect(rows(page.getByRole('main')).first()).toContainText('billing');
  await expect(rows(page.getByRole('main')).nth(1)).toContainText('abandoned');
});

test('readers with no deadline are listed apart, until someone searches', async ({ page }) => {
  await page.goto('/?cluster=default&sort=group');
  await expect(rows(panel(page, 'No deadline'))).toHaveText([/app-repartition/]);
  const list = panel(page, 'Subscriptions');
  await expect(list).toContainText('archiver');
  await expect(list).not.toContainText('app-repartition');
  await list.getByRole('searchbox').fill('repartition');
  await expect(rows(list)).toHaveText([/app-repartition/]);
});

test('open alerts start with the most urgent, and a search starts on the first page', async ({ page }) => {
  await page.goto('/alerts');
  const open = panel(page, 'Open alerts');
  await expect(rows(open).first()).toContainText('billing');
  await open.getByRole('button', { name: 'Next' }).click();
  await expect(open).not.toContainText('billing');
  await page.getByRole('searchbox').fill('BILL');
  await expect(rows(open)).toHaveText([/billing/]);
  await expect.poll(() => param(page, 'open.cursor')).toBeNull();

  await page.goto('/losses');
  await page.getByRole('searchbox').fill('abandoned-21');
  await expect(rows(panel(page, 'Open losses'))).toHaveText([/abandoned-21/]);
});

test("a subscription's page says what and when, why, what to do, and then gives the evidence", async ({
  page,
}) => {
  await page.goto(BILLING);
  await expect(panel(page, 'Summary').locator('p').nth(1)).toContainText('Why:');
  await expect(page.getByRole('heading', { level: 2 })).toContainText([
    'What to do',
    'Remedy',
    'The log, as its segments',
    'Partitions',
    'Events',
  ]);
  await page.getByRole('link', { name: 'Timeline, and who was told' }).click();
  await expect(panel(page, 'Who was told')).toBeVisible();
  await expect(page.getByText('Why:')).toBeVisible();
  await expect(panel(page, 'What to do')).toBeVisible();
});

test('a reader that has stalled with days to spare does not look fine', async ({ page }) => {
  await page.goto('/?cluster=default&status=ok');
  await expect(panel(page, 'Verdict')).toContainText('1 subscription has stalled');
  const first = rows(panel(page, 'Subscriptions')).first();
  await expect(first.getByRole('cell').first()).toHaveText('Stalled');
  await first.getByRole('link', { name: 'archiver on audit' }).click();
  await expect(panel(page, 'Summary')).toContainText('Stalled since');
});

test("a group's page shows its members' comings and goings, and its loss says why", async ({ page }) => {
  await page.goto('/group?group=abandoned-21');
  await expect(rows(panel(page, 'Events')).filter({ hasText: 'left' })).toHaveCount(1);
  await page.goto('/losses?q=abandoned-21');
  await panel(page, 'Open losses').getByRole('link', { name: 'abandoned-21' }).click();
  await expect(page.getByText('Why:').locator('..')).toContainText('members');
});

test('any partition can be drawn', async ({ page }) => {
  await page.goto(BILLING);
  await page.getByRole('button', { name: 'Draw partition 4' }).click();
  await expect(page.getByRole('figure', { name: 'The segments of partition 4' })).toContainText(
    'first unread',
  );
  await page.getByLabel('Partition to draw').selectOption('3');
  await expect(page.getByRole('figure', { name: 'The segments of partition 3' })).toContainText('Commit');
  await page.goto(`${BILLING}&partition=99`);
  await expect(panel(page, 'The log, as its segments')).toContainText('The topic has no partition 99.');
  await expect(page.getByLabel('Partition to draw').locator(':checked')).toHaveText('Choose a partition');
});

test('with the agent stopped, the time at the present pace runs down in real time', async ({ page }) => {
  const query = 'cluster=unwatched&group=slow&topic=clicks';
  await page.goto(`/subscription?${query}`);
  const shown = await panel(page, 'Summary').getByText('Loss in').locator('time').innerText();
  const { subscription } = await (await page.request.get(`/api/v1/subscription?${query}`)).json();
  expect(Math.abs(parseDuration(shown)! - subscription.timeToLossSeconds * 1000)).toBeLessThan(10 * MINUTE);
});
