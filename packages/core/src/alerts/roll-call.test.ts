import { expect, test } from 'vitest';
import { gists, stage } from '../testing/paged-watch';
import { MINUTE } from '../text/duration';

/** Two readers that have been idle since before the first poll, which finds both critical. */
async function paged() {
  const { watch, billing } = stage({}, { readRate: 0, members: 0 });
  watch.cluster.addGroup({ id: 'ledger', topics: ['orders'], readRate: 0, members: 0 });
  watch.skip(50 * MINUTE);
  await watch.poll();
  expect(gists(watch.pages)).toEqual(['billing critical']);
  return { watch, billing };
}

test('a reader that a page has named stays off the pager when the first one recovers', async () => {
  const { watch, billing } = await paged();
  billing.set({ readRate: 1000, members: 1 });
  await watch.run(5 * MINUTE);
  expect(gists(watch.pages)).toEqual(['billing critical']);
});

test.each([0, 1])('it pages by itself if that page was refused after %i minutes', async (minutes) => {
  const { watch, billing } = await paged();
  const alertId = watch.pages[0]!.alertIds[0]!;
  watch.undelivered = ['chat', 'pager'].map((channel) => ({ channel, alertId, state: 'waiting' }));
  await watch.run(minutes * MINUTE);
  for (const page of watch.undelivered) page.state = 'refused';
  billing.set({ readRate: 1000, members: 1 });
  await watch.run(5 * MINUTE);
  expect(gists(watch.pages)).toEqual(['billing critical', 'ledger critical']);
});
