import { expect } from '@playwright/test';
import { printable } from '@tideline/core';
import { AWKWARD_GROUP_NAMES } from '@tideline/lab/simulated-demo';
import { realTest as test } from '../support/fixtures';
import { decide, download, panel, param, rows } from '../support/pages';
import { notification, stageBacklog } from '../support/staging';

const topic = 'names';

test('any group name stays text in pages, links, messages, silences and CSV', async ({
  page,
  kafka,
  webhook,
}) => {
  await stageBacklog(kafka, topic, AWKWARD_GROUP_NAMES);
  const heading = page.getByRole('heading', { level: 1 });

  for (const group of AWKWARD_GROUP_NAMES) {
    const shown = printable(group);
    await page.goto((await notification(webhook, { group })).details.link);
    await expect(heading).toHaveText(`${shown} on ${topic}`);
    await expect(panel(page, 'Summary')).toContainText(shown);

    await page.getByRole('navigation', { name: 'Belongs to' }).getByRole('link', { name: shown }).click();
    await expect(heading).toHaveText(`Group ${shown}`);
    await rows(panel(page, 'Topics')).getByRole('link').click();
    await expect(heading).toHaveText(`${shown} on ${topic}`);
    expect(param(page, 'group')).toBe(group);
    await expect(page.locator('img')).toHaveCount(0);
  }

  // The last name holds a line break, which no text field could.
  await page.getByRole('button', { name: 'Silence' }).click();
  await decide(page, 'Silence', { Lasts: '1m', Reason: '<b>bold</b>', 'Your name': 'on-call' });
  await expect(page.getByText('on-call: <b>bold</b>')).toBeVisible();
  await page.getByRole('button', { name: 'End now' }).click();
  await expect(page.getByRole('button', { name: 'End now' })).toHaveCount(0);

  await page.goto(`/topic?topic=${topic}`);
  const fromServer = await download(page, page.getByRole('link', { name: 'Readers as CSV' }));
  await page.getByRole('button', { name: 'What if' }).click();
  await decide(page, 'Work it out', { 'retention.ms': '10m' });
  const fromBrowser = await download(page, page.getByRole('button', { name: 'Readers afterwards as CSV' }));
  for (const csv of [fromServer, fromBrowser]) {
    for (const cell of ["'=SUM(A1:A9)", '"two\nlines"', `"it's ""quoted"""`, '🌊 tide'])
      expect(csv).toContain(`${cell},`);
  }
});
