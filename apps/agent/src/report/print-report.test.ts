import { DAY, HOUR } from '@tideline/core';
import { expect, test } from 'vitest';
import { watched } from '../advice/testing/watched';

test('`tideline report` writes the week as Markdown or JSON, and says how little of it was watched', async () => {
  const { ask } = await watched(6 * HOUR, (cluster) => {
    cluster.addTopic({ name: 'orders', writeRate: 5, retentionMs: DAY });
    cluster.addGroup({ id: 'billing', topics: ['orders'] });
  });
  const { text } = await ask('report');
  expect(text).toContain('# Weekly report\n\n2026-03-17 12:00 to 2026-03-24 12:00 UTC');
  expect(text).toContain(
    '1 of 1 reader would not survive a weekend; not checked: about 6d 17h in which default was not watched.',
  );
  expect(text).toContain('| billing on orders | 1d | no |');
  expect(text).toContain('Growth of one copy: not known.');
  expect(JSON.parse((await ask('report', '--json', '--team', 'unowned')).text)).toMatchObject({
    team: 'unowned',
    weakestReaders: { items: [{ group: 'billing', survivesSeconds: 86_400 }] },
  });
  await expect(ask('report', '--team', 'payments')).rejects.toThrow('there is no team "payments"');
});
