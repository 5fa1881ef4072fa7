import { expect, type Page } from '@playwright/test';
import { freePort } from '@tideline/lab';
import { startTideline } from '@tideline/tooling';
import { startIdentityProvider } from '../../apps/web/src/server/testing/identity-provider';
import { running, strictTest } from '../support/fixtures';
import { decide, panel } from '../support/pages';

const USER = { name: 'on-call', password: 'a long test password', role: 'operator' };
const PLACE = '/alerts?kind=blind&refresh=off';

const test = strictTest.extend<object, { guarded: string }>({
  guarded: [
    async ({ browser: _ }, use) => {
      const port = await freePort();
      const publicUrl = `http://127.0.0.1:${port}`;
      const provider = await startIdentityProvider(`${publicUrl}/auth/oidc/callback`);
      const oidc = { ...provider.settings, operators: { groups: ['platform'] } };
      const teams = ['web', 'payments'].map((name) => ({ name, groups: [`${name}-*`] }));
      const config = {
        publicUrl,
        teams,
        auth: { users: [USER, { ...USER, name: 'sam', teams: ['web'] }], oidc },
      };
      await running(startTideline(['web'], { port, config }), ({ url }) => use(url));
      provider.stop();
    },
    { scope: 'worker', timeout: 240_000 },
  ],
  baseURL: ({ guarded }, use) => use(guarded),
});

// The provider's own page asks for a font from outside.
test.use({ expectedErrors: /status of 40[134]|ERR_NAME_NOT_RESOLVED/ });

async function signIn(page: Page, password = USER.password, name = USER.name): Promise<void> {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

test('a form that is submitted on an expired session leads to sign-in, and back', async ({
  page,
  context,
}) => {
  await page.goto(PLACE);
  await signIn(page);
  await page.getByRole('button', { name: 'New silence' }).click();
  await page.getByLabel('Group pattern').fill('etl');
  await expect(page.getByRole('dialog').getByRole('status')).toHaveText('Nothing matches.');
  await context.clearCookies();
  await decide(page, 'Silence', { Reason: 'Upgrade' });

  await expect(page.getByRole('main').getByRole('alert')).toContainText('Your session has ended');
  await signIn(page, 'not the password');
  await expect(page.locator('form').getByRole('alert')).toBeVisible();
  await signIn(page);
  await expect(page).toHaveURL(PLACE);
  await expect(panel(page, 'Silences')).toContainText('Nothing is silenced');
});

test('a single sign-on that is cancelled, or takes too long, keeps the link', async ({ page, context }) => {
  await page.goto(PLACE);
  for (const isTooLate of [false, true]) {
    await page.getByRole('link', { name: 'Use single sign-on' }).click();
    await page.getByRole('link', { name: 'Cancel' }).waitFor();
    if (isTooLate) await context.clearCookies({ name: 'tideline_oidc' });
    await page.getByRole('link', { name: 'Cancel' }).click();
    await expect(page.getByRole('main').getByRole('alert')).toBeVisible();
  }
  await signIn(page);
  await expect(page).toHaveURL(PLACE);
});

test("a team's operator silences within the team, and is refused past it", async ({ page }) => {
  await page.goto(PLACE);
  await signIn(page, USER.password, 'sam');
  await page.getByRole('button', { name: 'New silence' }).click();
  const dialog = page.getByRole('dialog');
  const within = dialog.getByLabel('Only the readers of');
  await expect(within).toHaveValue('web');
  await within.selectOption('');
  // Nothing matches without an agent, which the form asks about once.
  async function submitTwice(): Promise<void> {
    await decide(page, 'Silence', { 'Group pattern': '*', Reason: 'Upgrade' });
    await expect(dialog.getByRole('alert')).toContainText('Submit again');
    await decide(page, 'Silence', {});
  }
  await submitTwice();
  await expect(dialog.getByRole('alert')).toContainText('ou may act only for web');
  await within.selectOption('web');
  await submitTwice();
  await expect(panel(page, 'Silences')).toContainText('team web');
  await panel(page, 'Silences').getByRole('button', { name: 'End now' }).click();
  await decide(page, 'End the silence', {});
  await expect(panel(page, 'Silences')).toContainText('Nothing is silenced');
});
