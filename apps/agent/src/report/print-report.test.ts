import { DAY, HOUR } from '@tideline/core';
import { expect, test } from 'vitest';
import { NOW, watched } from '../advice/testing/watched';

test('`tideline report` writes the week as Markdown or JSON, and says how little of it was watched', async () => {
  const { ask } = await watched(6 * HOUR, (cluster) => {
    cluster.addTopic({ name: 'orders', writeRate: 5, retentionMs: DAY });
    cluster.addGroup({ id: 'billing', topics: ['orders'] });
  });
  const { text } = await ask('report');
  expect(text).toContain('# Weekly report\n\n2026-03-17 12:00 to 2026-03-24 12:00 UTC');
  expect(text).toContain(
    '1 of 1 reader would not survive a weekend; not checked: about 6d 18h in which default was not watched.',
  );
  expect(text).toContain('Simulated: 0 losses');
  expect(text).toContain('| billing on orders | 1d | no |');
  expect(text).toContain('Growth of one copy: not known.');
  expect(JSON.parse((await ask('report', '--json', '--team', 'unowned')).text)).toMatchObject({
    team: 'unowned',
    weakestReaders: { items: [{ group: 'billing', survivesSeconds: 86_400 }] },
  });
  await expect(ask('report', '--team', 'payments')).rejects.toThrow('there is no team "payments"');
});

test('the report has the near miss that a raise averted, and the command that undoes the raise', async () => {
  const { ask } = await watched(2 * DAY, (cluster) => {
    const orders = cluster.addTopic({
      name: 'orders',
      writeRate: 5,
      retentionMs: 12 * HOUR,
      segmentMs: HOUR,
    });
    const readRate = (at: number): number => (at >= NOW - 40 * HOUR && at < NOW - 24 * HOUR ? 0 : 1000);
    cluster.addGroup({ id: 'billing', topics: ['orders'], readRate });
    cluster.schedule(NOW - 28.5 * HOUR, () => orders.set({ retentionMs: 3 * DAY }));
  });
  const { nearMisses, raisesToUndo } = JSON.parse((await ask('report', '--json')).text);
  expect(nearMisses.items).toMatchObject([{ group: 'billing', topic: 'orders' }]);
  expect(raisesToUndo.items).toMatchObject([{ topic: 'orders', change: 'retention.ms from 12h to 3d' }]);
  expect((await ask('report')).text).toMatch(/^ {4}kafka-configs.* retention\.ms=43200000$/m);
});
