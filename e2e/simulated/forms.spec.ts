import { expect, type Locator, type Page } from '@playwright/test';
import { deskTest as test } from '../support/desk';
import { decide, download, expectAccessible, panel, param, rows, settled } from '../support/pages';

const AUTHOR = { 'Your name': 'on-call' };

test.use({ expectedErrors: /ERR_CONNECTION_RESET|status of (404|409)/ });

function refusal(page: Page): Locator {
  return page.getByRole('dialog').getByRole('alert');
}

function preview(page: Page): Locator {
  return page.getByRole('dialog').getByRole('status');
}

function press(page: Page, name: string): Promise<void> {
  return page.getByRole('button', { name, exact: true }).click();
}

/** The server does what was asked, and its answer never arrives. */
async function submitUnanswered(page: Page, button: string, fields: Record<string, string>): Promise<void> {
  await page.route('**/api/v1/**', async (route) => {
    if (route.request().method() === 'GET') return route.continue();
    await route.fetch();
    await route.abort('connectionreset');
  });
  await decide(page, button, fields);
  await expect(refusal(page)).toContainText('The server did not answer');
  await page.unrouteAll({ behavior: 'wait' });
}

async function submitTwice(page: Page, button: string, fields: Record<string, string>): Promise<void> {
  await submitUnanswered(page, button, fields);
  await decide(page, button, {});
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('two people acknowledge, and each note is kept once', async ({ page, desk, request }) => {
  await desk.hang('shared');
  const { id } = await desk.alertOf('shared');
  await page.goto(`/alerts?id=${id}&refresh=5s`);
  await press(page, 'Acknowledge');
  await page.getByLabel('Note').fill('Raising retention');

  await request.post(`/api/v1/alerts/${id}/acknowledgement`, {
    data: { author: 'ada', note: 'Restarting it' },
  });
  await desk.poll();
  // The page behind has lost the button that opened the form.
  await expect(page.getByText('Firing, acknowledged')).toBeVisible();
  await submitTwice(page, 'Acknowledge', AUTHOR);
  await expect(panel(page, 'Timeline').getByText(/^Acknowledged by/)).toHaveText([
    /Restarting it|Raising retention/,
    /Restarting it|Raising retention/,
  ]);
  await expect(panel(page, 'Timeline')).toContainText('Acknowledged by on-call: Raising retention');
  await expect(panel(page, 'Who was told')).toContainText('ada acknowledged it');
});

test('a loss that comes while the form is open is shown before it can be acknowledged', async ({
  page,
  desk,
}) => {
  const reader = await desk.hang('overtaken');
  await page.goto(reader.page);
  await press(page, 'Acknowledge');
  await reader.lose();
  await decide(page, 'Acknowledge', { 'Note (optional)': 'Looking', ...AUTHOR });
  await expect(refusal(page)).toContainText('This form is out of date');
  await expect(page.getByRole('dialog')).toContainText('50 unread records');
  expect((await desk.alertOf('overtaken')).acknowledgement).toBeNull();
  await expectAccessible(page, 'a form that is out of date');

  await decide(page, 'Acknowledge', {});
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await desk.alertOf('overtaken')).toMatchObject({
    kind: 'data-lost',
    acknowledgement: { note: 'Looking' },
  });
});

test('acknowledging many covers what was listed and ticked, as it was then', async ({ page, desk }) => {
  const groups = ['many-a', 'many-b', 'many-c', 'many-late'];
  const acknowledged = (): Promise<boolean[]> =>
    Promise.all(groups.map(async (group) => (await desk.alertOf(group)).acknowledgement !== null));
  await desk.hang('many-a');
  const worsening = await desk.hang('many-b');
  await desk.hang('many-c');
  await page.goto('/alerts');
  await press(page, 'Acknowledge many');
  await page.getByLabel('Group pattern').fill('many-*');
  await page.getByRole('checkbox', { name: /^many-c/ }).uncheck();
  await expect(preview(page)).toContainText('This covers 2 alerts');

  await worsening.lose();
  await desk.hang('many-late');
  await decide(page, 'Acknowledge', AUTHOR);
  await expect(refusal(page)).toContainText('1 alert got worse');
  await expect(page.getByRole('dialog').getByRole('checkbox', { checked: true })).toHaveAccessibleName(
    /^many-b.*Got worse/,
  );
  expect(await acknowledged()).toEqual([true, false, false, false]);
  await expectAccessible(page, 'acknowledging many');

  await submitTwice(page, 'Acknowledge', {});
  expect(await acknowledged()).toEqual([true, true, false, false]);
});

test('the losses that a search finds are acknowledged at once', async ({ page, desk }) => {
  for (const group of ['found-a', 'found-b', 'unsought']) await (await desk.hang(group)).lose();
  await desk.hang('found-at-risk');
  for (const [path, covered] of [
    ['/alerts', '3 alerts'],
    ['/losses', '2 alerts'],
  ] as const) {
    await page.goto(`${path}?q=found-`);
    await press(page, 'Acknowledge many');
    await expect(preview(page)).toContainText(`This covers ${covered}`);
  }
  await decide(page, 'Acknowledge', AUTHOR);
  await expect(page.getByRole('dialog')).toBeHidden();
  const { items } = await desk.store.alerts.list({ state: 'firing', limit: 100 });
  const acknowledged = items.flatMap(({ group, acknowledgement }) => (acknowledgement ? `${group}` : []));
  expect(acknowledged.filter((group) => /found|unsought/.test(group)).sort()).toEqual(['found-a', 'found-b']);
});

test('a silence that would break says so first, offers the remedy, and then shows as broken', async ({
  page,
  desk,
}) => {
  const reader = await desk.hang('planned');
  await page.goto(reader.page);
  await press(page, 'Acknowledge');
  await decide(page, 'Acknowledge', AUTHOR);
  await press(page, 'Silence');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/This silence would break, and page.*1 acknowledgement would be lost/);
  await dialog.getByText('Buy time first').click();
  await expect(dialog.getByRole('figure', { name: 'Remedy command' })).toContainText('retention.ms=');
  await expectAccessible(page, 'a silence that would break');
  await page.getByLabel('Lasts').fill('10m');
  await expect(dialog).not.toContainText('would break');

  await page.getByLabel('Lasts').fill('3h');
  await expect(dialog).toContainText('would break');
  await decide(page, 'Silence', { Reason: 'Upgrade' });
  await expect(dialog).toBeHidden();
  await desk.poll();
  await page.reload();
  await expect(page.getByText('Silence broken.')).toBeVisible();
  await page.getByRole('link', { name: 'Timeline, and who was told' }).click();
  await expect(panel(page, 'Timeline')).toContainText('comes before the work ends');
  await page.goto('/alerts');
  await expect(rows(panel(page, 'Silences')).filter({ hasText: 'Upgrade' })).toContainText(
    'broken by 1 alert',
  );
});

test('a silence from an alert with planned work off is made once, and holds through a loss', async ({
  page,
  desk,
}) => {
  const reader = await desk.hang('muted');
  await page.goto(`/alerts?id=${(await desk.alertOf('muted')).id}`);
  await press(page, 'Silence');
  await page.getByLabel('Planned work').uncheck();
  await expect(page.getByRole('dialog')).toContainText('holds even if data is lost');
  await submitUnanswered(page, 'Silence', { Reason: 'Test data', ...AUTHOR });
  await decide(page, 'Silence', { Lasts: '5h' });
  await expect(refusal(page)).toContainText('An earlier try was saved with other values');
  await decide(page, 'Silence', { Lasts: '2h' });
  await expect(page.getByRole('dialog')).toBeHidden();

  await desk.poll();
  await reader.lose();
  await page.reload();
  await expect(page.getByText('Firing, silenced')).toBeVisible();
  await expect(panel(page, 'Timeline')).toContainText('50 unread records');
  await expect(panel(page, 'Timeline')).not.toContainText('The silence ended');
  await page.goto('/alerts');
  await expect(rows(panel(page, 'Silences')).filter({ hasText: 'Test data' })).toHaveCount(1);
});

for (const button of ['Silence', 'Retire']) {
  test(`${button} is refused as out of date when data is lost while its form is open`, async ({
    page,
    desk,
  }) => {
    const reader = await desk.hang(`late-${button}`);
    await page.goto(reader.page);
    await press(page, button);
    await expect(preview(page)).toContainText('1 firing alert');
    await reader.lose();
    await decide(page, button, { Reason: 'Unaware', ...AUTHOR });
    await expect(refusal(page)).toContainText(/out of date.*Data lost/);
    await decide(page, button, {});
    await expect(page.getByText(/on-call.*: Unaware/)).toBeVisible();
  });
}

test('a pattern shows what it matches, and taking it back from one subscription asks first', async ({
  page,
  desk,
}) => {
  const reader = await desk.hang('etl-1');
  await desk.hang('etl-2');
  await page.goto('/alerts');
  await press(page, 'New silence');
  await page.getByLabel('Group pattern').fill('etl, ledger');
  await expect(preview(page)).toHaveText('Nothing matches. A field takes one pattern, not a list.');
  await decide(page, 'Silence', { Lasts: '10m', Reason: 'Moving', ...AUTHOR });
  await expect(refusal(page)).toContainText('Nothing matches');
  await page.getByLabel('Group pattern').fill('etl-*');
  await expect(preview(page)).toHaveText('This covers 2 subscriptions and 2 firing alerts.');
  await decide(page, 'Silence', {});

  await press(page, 'Retire by pattern');
  await submitTwice(page, 'Retire', { 'Group pattern': 'etl-*', Reason: 'Replaced' });
  await expect(rows(panel(page, 'Retirements')).filter({ hasText: 'Replaced' })).toHaveCount(1);
  await desk.poll();

  await page.goto(reader.page);
  for (const [button, submit] of [
    ['End now', 'End the silence'],
    ['Undo', 'Undo the retirement'],
  ] as const) {
    await press(page, button);
    await expect(page.getByRole('dialog')).toContainText(/group etl-\*.*2 subscriptions.*etl-2/);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('button', { name: button, exact: true })).toBeFocused();
    await press(page, button);
    await submitTwice(page, submit, {});
    await expect(page.getByRole('button', { name: button, exact: true })).toBeHidden();
  }

  await page.goto(`/alerts?id=${(await desk.alertOf('etl-1')).id}`);
  await expect(panel(page, 'Timeline')).toContainText('Retired by on-call: Replaced');
  expect(await download(page, page.getByRole('link', { name: 'Postmortem file' }))).toContain(
    'Retired by on-call: Replaced',
  );
});

test('a hold is bought once, and its raise kept once', async ({ page, desk }) => {
  await page.goto((await desk.hang('held')).page);
  await press(page, 'Buy 24 hours');
  await submitUnanswered(page, 'Raise retention', AUTHOR);
  await desk.poll();
  await desk.poll();
  await decide(page, 'Raise retention', {});
  await expect(panel(page, 'Raised retention')).toContainText('Tideline holds held, as on-call asked');
  expect((await desk.store.raises.holds({ topic: 'held', limit: 9 })).items).toHaveLength(1);

  await press(page, 'Make permanent');
  await submitTwice(page, 'Keep it', {});
  await desk.poll();
  await page.goto('/storage?past=true');
  await expect(panel(page, 'Raises').getByRole('row', { name: /held/ })).toContainText(/permanent/i);
});

test('a hold is refused when its subscription has gone while the form was open', async ({ page, desk }) => {
  await page.goto((await desk.hang('held-gone')).page);
  await press(page, 'Buy 24 hours');
  desk.cluster.deleteTopic('held-gone');
  await desk.poll();
  await desk.poll();
  await decide(page, 'Raise retention', AUTHOR);
  await expect(refusal(page)).toContainText('held-gone');
  expect((await desk.store.raises.holds({ topic: 'held-gone', limit: 9 })).items).toEqual([]);
});

test('a what-if answers its second question, and never shows the answer to an earlier one', async ({
  page,
  desk,
}) => {
  const reader = await desk.hang('asked');
  const answer = panel(page, 'Answer');
  await page.goto('/topic?cluster=default&topic=asked');
  await press(page, 'What if');
  await decide(page, 'Work it out', { 'retention.ms': '2h' });
  await expect(answer).toContainText('retention.ms=7200000');
  await decide(page, 'Work it out', { 'retention.ms': '20d' });
  await expect(answer).toContainText('retention.ms=1728000000');

  await page.goto(reader.page);
  await press(page, 'What if');
  await decide(page, 'Work it out', {});
  await expect(answer).toBeVisible();
  await page.getByLabel('Catch-up speed').fill('3');
  await expect(answer).toBeHidden();
  await page.route(
    '**/what-if/stop?*',
    async (route) => {
      await page.getByLabel('Catch-up speed').fill('4');
      await route.continue();
    },
    { times: 1 },
  );
  await Promise.all([page.waitForResponse('**/what-if/stop?*'), decide(page, 'Work it out', {})]);
  await settled(page);
  await expect(answer).toBeHidden();
  await decide(page, 'Work it out', {});
  await expect(answer).toBeVisible();
});

test('a time range that was refused can be corrected and applied', async ({ page }) => {
  await page.goto('/storage');
  await page.getByRole('button', { name: /^Time range/ }).click();
  await decide(page, 'Apply range', { From: 'soon' });
  await expect(refusal(page)).toContainText('"soon" is not a time');
  await decide(page, 'Apply range', { From: 'now-3h' });
  await expect.poll(() => param(page, 'from')).toBe('now-3h');
});
