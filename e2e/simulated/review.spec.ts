import { expect, type Locator, type Page } from '@playwright/test';
import { DAY } from '@tideline/core';
import { simulatedTest as test } from '../support/fixtures';
import { DEMO_SUBSCRIPTION, decide, download, panel, param, rows, settled } from '../support/pages';

/** Moves the mouse to a share of a chart's width. */
async function pointAt(page: Page, chart: Locator, share: number): Promise<void> {
  const plot = chart.locator('.recharts-wrapper');
  await plot.scrollIntoViewIfNeeded();
  const box = (await plot.boundingBox())!;
  await page.mouse.move(box.x + box.width * share, box.y + box.height / 2, { steps: 3 });
}

async function exportedTimes(page: Page, chart: Locator): Promise<number[]> {
  const csv = await download(page, chart.getByRole('button', { name: 'as CSV' }));
  return csv
    .trim()
    .split('\r\n')
    .slice(1)
    .map((line) => Date.parse(line.split(',')[0]!));
}

test('a weekly review: from the trends to the tightest group, with zoom and export', async ({ page }) => {
  await page.goto('/trends?refresh=off');
  await expect(panel(page, 'Summary')).toContainText('the period before');
  expect(await download(page, page.getByRole('link', { name: 'Least time left as CSV' }))).toContain(
    'ledger-writer',
  );

  await rows(panel(page, 'Least time left')).getByRole('link', { name: 'ledger-writer on payments' }).click();
  const picker = page.getByRole('button', { name: /^Time range/ });
  await expect(picker).toContainText('Last 7d');
  const lag = panel(page, 'Lag');
  const week = await exportedTimes(page, lag);
  expect(week.at(-1)! - week[0]!).toBeGreaterThan(6 * DAY);

  await test.step('a chart that says "time left" exports the header that scripts know', async () => {
    const csv = await download(page, panel(page, 'Time left').getByRole('button', { name: 'as CSV' }));
    expect(csv).toMatch(/^time,Headroom \(seconds\)\r\n/);
  });

  await test.step('a drag zooms every chart to finer steps', async () => {
    await pointAt(page, lag, 0.85);
    await page.mouse.down();
    await pointAt(page, lag, 0.95);
    await page.mouse.up();
    await expect.poll(() => param(page, 'from')).toMatch(/^\d+$/);
    const stepMs = async (): Promise<number> => {
      const times = await exportedTimes(page, panel(page, 'Time left'));
      return (times.at(-1)! - times[0]!) / times.length;
    };
    await expect.poll(stepMs).toBeLessThan((week[1]! - week[0]!) / 2);
  });

  await test.step('the range goes along to the next page, zooms out, and Back undoes each', async () => {
    const spanMs = (): number => Number(param(page, 'to')) - Number(param(page, 'from'));
    const zoomedMs = spanMs();
    await page
      .getByRole('navigation', { name: 'Belongs to' })
      .getByText(/^Topic/)
      .getByRole('link')
      .click();
    await expect(panel(page, 'Size, in total')).toBeVisible();
    expect(spanMs()).toBe(zoomedMs);
    await page.getByRole('button', { name: 'Zoom out' }).click();
    await expect.poll(spanMs).toBe(2 * zoomedMs);
    for (let step = 0; step < 3; step++) await page.goBack();
    await expect(picker).toContainText('Last 7d');
  });

  await test.step('a past loss exports as one file', async () => {
    await page.getByRole('link', { name: 'Losses' }).click();
    await rows(panel(page, 'Past losses')).first().getByRole('link').first().click();
    const postmortem = JSON.parse(await download(page, page.getByRole('link', { name: 'Postmortem file' })));
    expect(postmortem.timeline.map((entry: { type: string }) => entry.type)).toEqual(
      expect.arrayContaining(['fired', 'lost']),
    );
  });
});

test('charts share a crosshair, draw the forecast dashed and the limit, and keep gaps', async ({ page }) => {
  await page.goto(`${DEMO_SUBSCRIPTION}&from=now-40h&to=now%2B6h&tz=utc&refresh=off`);
  const lagAge = panel(page, 'Lag age against retention');
  await expect(lagAge.locator('.recharts-area-curve[stroke-dasharray]')).toHaveAttribute('d', /L/);
  for (const mark of ['now', 'deadline', 'Retention window'])
    await expect(lagAge.getByText(mark, { exact: true })).toBeVisible();
  // The demo's cluster was out of reach for an hour, a little over a day ago.
  await expect(lagAge.locator('.recharts-area-curve').first()).toHaveAttribute('d', /^M.+M/);

  await pointAt(page, lagAge, 0.7);
  const timeIn = (chart: Locator): Locator => chart.getByRole('tooltip').locator('p').first();
  await expect(timeIn(lagAge)).toHaveText(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC$/);
  await expect(timeIn(panel(page, 'Time left'))).toHaveText(await timeIn(lagAge).innerText());
});

test('a legend entry isolates its line, Ctrl adds another, and colours stay', async ({ page }) => {
  await page.goto('/topic?cluster=production&topic=clickstream&refresh=off');
  const chart = panel(page, 'Segments, by partition');
  const lines = chart.locator('.recharts-area-curve');
  await expect(lines).toHaveCount(8);
  const color = (await lines.nth(3).getAttribute('stroke'))!;
  await chart.getByRole('button', { name: 'P3' }).click();
  await expect(lines).toHaveCount(1);
  await expect(lines).toHaveAttribute('stroke', color);
  await chart.getByRole('button', { name: 'P5' }).click({ modifiers: ['ControlOrMeta'] });
  await expect(lines).toHaveCount(2);
});

test('a size chart draws the limit of its time, and a tooltip gives it exactly', async ({ page }) => {
  // The demo raised this limit from 24 GiB, 22 days ago.
  for (const [range, limit] of [
    ['from=now-25d&to=now-23d', '24 GiB (25,769,803,776 B)'],
    ['from=now-1d&to=now', '40 GiB (42,949,672,960 B)'],
  ] as const) {
    await page.goto(`/topic?cluster=production&topic=clickstream&${range}&refresh=off`);
    const chart = panel(page, 'Size, by partition');
    await pointAt(page, chart, 0.6);
    await expect(chart.getByRole('tooltip')).toContainText(`retention.bytes${limit}`);
  }
});

test('Trends has one period, which goes to a topic and back, and a zoom refines it', async ({ page }) => {
  await page.goto('/trends?period=30d&refresh=off');
  const picker = page.getByRole('button', { name: /^Time range/ });
  const figure = (label: string): Locator =>
    panel(page, 'Summary')
      .locator('dl > div')
      .filter({ has: page.getByText(label, { exact: true }) })
      .locator('dd')
      .first();
  await expect(figure('Losses')).toHaveText('1');
  const row = rows(panel(page, 'Topic growth')).filter({ hasText: 'clickstream' });
  const growth = await row.getByRole('cell').nth(2).innerText();
  await row.getByRole('link', { name: 'clickstream' }).click();
  await expect(panel(page, 'Size, in total')).toBeVisible();
  await expect(figure('Growth')).toHaveText(growth.split('\n')[0]!);

  await page.getByRole('link', { name: 'Trends' }).click();
  await expect(figure('Losses')).toHaveText('1');
  await expect(picker).toContainText('Last 30d');
  const counts = panel(page, 'Alerts and losses');
  await expect(counts).toContainText('steps of 6h');
  await pointAt(page, counts, 0.85);
  await page.mouse.down();
  await pointAt(page, counts, 0.89);
  await page.mouse.up();
  await expect(counts).toContainText(/steps of \d+m/);
  await expect(figure('Losses')).toHaveText('0');
});

test('refresh can be turned off and asked for, and the old chart stays while it loads', async ({ page }) => {
  await page.clock.install();
  await page.goto(`${DEMO_SUBSCRIPTION}&refresh=off`);
  await settled(page);
  await expect(page.getByRole('banner')).toContainText(/Sampled \d+s ago/);
  const held: (() => Promise<void>)[] = [];
  await page.route('**/subscription/series?*', (route) => void held.push(() => route.continue()));

  await page.clock.fastForward('05:00');
  await expect(page.getByText('This page is out of date.')).toBeVisible();
  expect(held).toHaveLength(0);

  await page.getByRole('button', { name: 'Refresh now' }).click();
  await expect.poll(() => held.length).toBe(1);
  await expect(panel(page, 'Lag').locator('.recharts-area-curve')).toBeVisible();
  await held[0]!();
  // The browser's clock is now five minutes fast, and the page goes by the server's.
  await expect(page.getByText('This page is out of date.')).toBeHidden();
});

test('the keyboard alone gets from the overview to an answer about the weekend', async ({ page }) => {
  const tabTo = async (target: Locator): Promise<void> => {
    await expect(target).toBeVisible();
    for (
      let presses = 0;
      presses < 40 && !(await target.evaluate((one) => one === document.activeElement));
      presses++
    ) {
      await page.keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
    await page.keyboard.press('Enter');
  };
  await page.goto('/');
  await tabTo(page.getByRole('link', { name: 'Skip to content' }));
  await tabTo(panel(page, 'Subscriptions').getByRole('link', { name: 'fraud-scoring on payments' }));
  const whatIf = page.getByRole('button', { name: 'What if' });
  await tabTo(whatIf);
  await tabTo(page.getByRole('button', { name: 'Friday 18:00 to Monday 08:00' }));
  await tabTo(page.getByRole('button', { name: 'Work it out' }));
  // The topic keeps one day, which no weekend fits into.
  await expect(panel(page, 'Answer').getByRole('status')).toContainText('Unsafe');
  await expect(panel(page, 'Answer').getByRole('figure', { name: 'Remedy command' })).toContainText(
    'retention.ms=',
  );
  await page.keyboard.press('Escape');
  await expect(whatIf).toBeFocused();
});

test('a shorter retention names the group that would lose data', async ({ page }) => {
  await page.goto('/topic?cluster=production&topic=payments');
  await page.getByRole('button', { name: 'What if' }).click();
  await decide(page, 'Work it out', { 'retention.ms': '6h' });
  await expect(rows(panel(page, 'Readers afterwards')).filter({ hasText: 'Loses data' })).toHaveText([
    /ledger-writer/,
  ]);
});

test('a silence that cannot mute a subscription does not mark it as silenced', async ({ page, request }) => {
  const silence = async (group: string, kind: string | null): Promise<string> => {
    const data = { match: { group }, kind, plannedWork: false, endsAt: 'now+1h', reason: 'a test' };
    return (await (await request.post('/api/v1/silences', { data })).json()).silence.id;
  };
  const ids = [await silence('fraud-scoring', null), await silence('ledger-writer', 'volume-filling')];
  await page.goto('/?refresh=off');
  const row = (name: string): Locator => rows(panel(page, 'Subscriptions')).filter({ hasText: name });
  await expect(row('fraud-scoring on payments')).toContainText('Silenced');
  await expect(row('ledger-writer on payments')).not.toContainText('Silenced');
  for (const id of ids) await request.delete(`/api/v1/silences/${id}`);
});

test('the demo has a hold from start to release, which lost nothing', async ({ page }) => {
  const steps = (await (await page.request.get('/api/v1/changes')).json()).changes.map(
    ({ operation }: { operation: string }) => operation,
  );
  expect(steps).toEqual(expect.arrayContaining(['holdApplied', 'holdExtended', 'holdReleased']));
  expect((await (await page.request.get('/api/v1/losses?topic=invoices')).json()).losses).toEqual([]);
  await page.goto('/storage?past=true');
  await expect(panel(page, 'Raises').getByRole('row', { name: /invoices/ })).toContainText('invoice-mailer');
});
