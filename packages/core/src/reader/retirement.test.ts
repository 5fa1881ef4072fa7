import { expect, test } from 'vitest';
import { HOUR, literalPattern, MINUTE } from '../index';
import { stageDefaults } from '../testing/simulated-watch';

test('a retired subscription raises no alert, and returns when its commit moves', async () => {
  const { watch, billing, now } = stageDefaults({ retentionMs: 4 * HOUR });
  await watch.run(10 * MINUTE);
  billing.set({ readRate: 0 });
  await watch.run(10 * MINUTE);
  const match = { group: literalPattern('billing') };
  watch.policy.retirements = [
    { id: '1', match, author: 'ops', reason: 'moved', createdAt: watch.cluster.now },
  ];
  await watch.run(3 * HOUR);
  expect(now()).toMatchObject({ retired: true, status: 'warning' });
  expect(watch.firings).toEqual([]);
  billing.set({ readRate: 50 });
  await watch.run(MINUTE);
  expect(now().retired).toBe(false);
});
