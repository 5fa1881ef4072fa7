import { describe, expect, test } from 'vitest';
import { MINUTE, SECOND } from '../index';
import { gists, stage } from '../testing/paged-watch';

describe('a group that is deleted on purpose', () => {
  test('is gone and forgotten, with 4,000 like it, whatever expires later', async () => {
    const { watch } = stage();
    const ids = Array.from({ length: 4000 }, (_, index) => `job-${index}`);
    for (const id of ids) watch.cluster.addGroup({ id, topics: ['orders'] });
    await watch.run(MINUTE);
    expect(watch.assessment.subscriptions).toHaveLength(4001);
    for (const id of ids) watch.cluster.deleteGroup(id);
    await watch.run(30 * SECOND);
    watch.restart();
    await watch.run(90 * MINUTE);
    expect(watch.assessment).toMatchObject({ subscriptions: { length: 1 }, groups: { length: 1 } });
    expect(watch.sent).toEqual([]);
    expect([...watch.incidents.values()]).toEqual([]);
  });

  test('with unread records is told of once, without a page', async () => {
    const { watch } = stage({}, { readRate: 0, members: 1 });
    await watch.run(10 * MINUTE);
    watch.cluster.deleteGroup('billing');
    await watch.run(90 * MINUTE);
    expect(watch.sent).toMatchObject([
      {
        channel: 'chat',
        alerts: [{ quietReason: 'gone', summary: expect.stringContaining('6,000 unread') }],
      },
    ]);
    expect(watch.openAlerts).toEqual([]);
    expect([...watch.incidents.values()]).toEqual([]);
  });

  test('ends its alert as gone, with no second message', async () => {
    const { watch } = stage({}, { readRate: 0, members: 1 });
    await watch.run(55 * MINUTE);
    watch.cluster.deleteGroup('billing');
    await watch.run(30 * MINUTE);
    expect(gists(watch.messages)).toEqual([
      'billing stalled',
      'billing warning',
      'billing critical',
      'billing gone',
    ]);
    expect(watch.messages.at(-1)!.alerts[0]!.ending).toContain('33,000 unread records');
  });

  test('is not one whose coordinator fails', async () => {
    const { watch, now } = stage();
    await watch.run(MINUTE);
    watch.cluster.failingGroups.add('billing');
    await watch.run(MINUTE);
    expect(now()).toMatchObject({ status: 'unknown', commitsGoneAt: null });
  });
});
