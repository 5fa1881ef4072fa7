import { expect } from '@playwright/test';
import { freePort } from '@tideline/lab';
import { type RunningTideline, startTideline } from '@tideline/tooling';
import { QUICK_CONFIG, realTest as test } from '../support/fixtures';
import { expectAccessible, panel, settled } from '../support/pages';

test.use({ expectedErrors: /Failed to load resource/ });

const started: RunningTideline[] = [];

async function start(...settings: Parameters<typeof startTideline>): Promise<RunningTideline> {
  const tideline = await startTideline(...settings);
  started.push(tideline);
  return tideline;
}

test.afterEach(() => Promise.all(started.splice(0).map((tideline) => tideline.stop())));

test('no data, all clear, a stopped agent and a stopped server each look different', async ({
  page,
  kafka,
}) => {
  const web = await start(['web']);
  await page.goto(web.url);
  await expect(panel(page, 'Connect a cluster')).toContainText('tideline doctor');
  await expectAccessible(page, 'the first connection');

  await kafka.stage.createTopic('quiet');
  await kafka.stage.produce('quiet', { count: 5 });
  await kafka.stage.commit('reader', 'quiet', 5);
  const clusters = [
    {
      name: 'default',
      brokers: kafka.brokers,
      topics: { include: ['quiet'] },
      groups: { include: ['reader'] },
    },
  ];
  const agent = await start(['agent', '--database', web.databaseUrl], {
    config: { ...QUICK_CONFIG, clusters },
  });
  const verdict = panel(page, 'Verdict').getByRole('heading');
  await expect(verdict).toHaveText('All clear');

  await page.context().setOffline(true);
  await expect(page.getByText('The server did not answer.')).toBeVisible();
  await expect(verdict).toHaveText('Cannot tell');
  await expect(panel(page, 'Subscriptions')).toContainText('Was OK');
  await expectAccessible(page, 'an unreachable server');
  await page.context().setOffline(false);
  await expect(verdict).toHaveText('All clear');

  await agent.stop();
  await expect(panel(page, 'Blind spots')).toContainText('Stale', { timeout: 120_000 });
  await expect(verdict).toHaveText('Cannot tell');
  await expect(panel(page, 'Subscriptions')).toContainText('Unknown');
});

test('a viewer signs in, returns to the link, sees that Kafka is unreachable, and can change nothing', async ({
  page,
}) => {
  const viewer = { name: 'viewer', password: 'a long test password', role: 'viewer' };
  const { url } = await start(['start', '--brokers', `127.0.0.1:${await freePort()}`], {
    config: { ...QUICK_CONFIG, auth: { users: [viewer] } },
  });

  await page.goto(`${url}/alerts?kind=blind`);
  await page.getByLabel('Name').fill(viewer.name);
  await page.getByLabel('Password').fill('not the password');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main').getByRole('alert')).toBeVisible();
  await expectAccessible(page, 'a refused sign-in');
  await page.getByLabel('Password').fill(viewer.password);
  await page.keyboard.press('Enter');

  await expect(page).toHaveURL(`${url}/alerts?kind=blind`);
  await expect(
    panel(page, 'Open alerts').getByRole('button', { name: 'Acknowledge', exact: true }),
  ).toBeDisabled();
  await expect(page.getByRole('button', { name: 'New silence' })).toBeDisabled();

  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(panel(page, 'Blind spots')).toContainText('Unreachable');
  await expect(panel(page, 'Verdict').getByRole('heading')).toHaveText('Cannot tell');
  await settled(page);
  await expectAccessible(page, 'an unreachable cluster');

  await page.getByRole('link', { name: 'Storage' }).click();
  await expect(page.getByText('Kafka is unreachable.')).toBeVisible();
  await expect(panel(page, 'Topics')).toContainText(/Not known.*127\.0\.0\.1/);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test('a link to nothing, or with a bad range, says so', async ({ page }) => {
  await page.goto('/subscription?group=nobody&topic=nothing');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('nobody');
  await page.goto('/group');
  await expect(page.getByText('The link names no group')).toBeVisible();
  await page.goto('/storage?from=yesterday');
  await expect(page.getByText('"yesterday" is not a time')).toBeVisible();
});
