import { describe, expect, test } from 'vitest';
import { DEFAULT_RULE, HOUR, MINUTE, messageOf } from '../index';
import { AN_HOUR, gists, PagedWatch, stage } from '../testing/paged-watch';

test('a live reader that is hung and already losing data at the first poll pages for what goes next', async () => {
  const { watch } = stage({}, { readRate: 0, members: 1 });
  watch.skip(82 * MINUTE);
  const lostBefore = watch.cluster.losses.length;
  await watch.run(30 * MINUTE);
  expect(lostBefore).toBeGreaterThan(0);
  expect(watch.pages[0]!.createdAt).toBeLessThan(watch.cluster.losses[lostBefore]!.at);
  expect(watch.openAlerts).toMatchObject([{ kind: 'data-lost', pages: true, dormant: false }]);
  expect(watch.lossesOf('billing')[0]!.ranges.at(-1)).toMatchObject({
    to: watch.cluster.losses.at(-1)!.to,
    certainty: 'certain',
  });
});

test('a live reader that is hung at the first poll is paged for with half of its time left', async () => {
  const { watch } = stage({}, { readRate: 0, members: 1 }, { segments: 'disk' });
  watch.skip(66 * MINUTE);
  await watch.run(15 * MINUTE);
  expect(watch.cluster.losses[0]!.at - watch.pages[0]!.createdAt).toBeGreaterThanOrEqual(1.5 * MINUTE);
});

describe('readers that have been idle since the first poll', () => {
  /** They crashed 57, 37 and 17 minutes ago. */
  function threeCrashed(): PagedWatch {
    const watch = new PagedWatch();
    watch.cluster.addTopic({ name: 'orders', writeRate: 10, ...AN_HOUR });
    for (const [id, gapMs] of [
      ['first', 0],
      ['second', 20 * MINUTE],
      ['third', 20 * MINUTE],
    ] as const) {
      watch.skip(gapMs);
      watch.cluster.addGroup({ id, topics: ['orders'], readRate: 0, from: 'latest' });
    }
    watch.skip(17 * MINUTE);
    return watch;
  }
  const rolls = ({ pages }: PagedWatch) =>
    pages.map(({ channel, alerts }) => [channel, ...alerts[0]!.idleReaders.map(({ group }) => group)]);

  test('are all named, with their deadlines, in the page for the first to turn critical', async () => {
    const watch = threeCrashed();
    await watch.poll();
    expect(rolls(watch)).toEqual([['pager', 'first', 'second', 'third']]);
    expect(messageOf(watch.pages[0]!).items[0]!.roll).toEqual([
      expect.stringMatching(/^first on orders: can lose data from 2026-01-05 01:00:0\d UTC$/),
      expect.stringMatching(/^second on orders: can lose data from 2026-01-05 01:(19|20):\d\d UTC$/),
      expect.stringMatching(/^third on orders: can lose data from 2026-01-05 01:(39|40):\d\d UTC$/),
    ]);
  });

  test.each([false, true])('do not page again, but their losses are told (restart: %s)', async (restarts) => {
    const watch = threeCrashed();
    await watch.run(70 * MINUTE, () => restarts && watch.restart());
    expect(watch.pages).toHaveLength(1);
    expect(watch.openAlerts).toMatchObject([
      { group: 'first', kind: 'data-lost', pages: true },
      { group: 'second', kind: 'data-lost', quietReason: 'named' },
      { group: 'third', kind: 'data-lost', quietReason: 'named' },
    ]);
    expect(gists(watch.messages)).toEqual(
      expect.arrayContaining(['first lost', 'second lost', 'third lost']),
    );
  });

  test('get a page of their own where they are routed to another pager', async () => {
    const watch = threeCrashed();
    watch.splitPagers({ group: '*ir*' }, { group: 'second' });
    await watch.run(70 * MINUTE);
    expect(rolls(watch)).toEqual([
      ['pager', 'first', 'third'],
      ['other pager', 'second'],
    ]);
  });

  test('page like any other once they have been seen alive', async () => {
    const { watch, billing } = stage({}, { readRate: 0 });
    await watch.run(50 * MINUTE);
    billing.set({ readRate: 1e6 });
    await watch.run(5 * MINUTE);
    billing.set({ readRate: 0 });
    await watch.run(50 * MINUTE);
    expect(rolls(watch)).toEqual([['pager', 'billing'], ['pager']]);
  });

  test('include one that a wider ACL has only now brought into sight', async () => {
    const { watch, now } = stage({}, { readRate: 0 });
    watch.cluster.hiddenGroups.add('billing');
    await watch.run(50 * MINUTE);
    watch.cluster.hiddenGroups.clear();
    await watch.run(MINUTE);
    expect(now().dormant).toBe(false);
    expect(rolls(watch)).toEqual([['pager', 'billing']]);
  });
});

describe('dormant readers', () => {
  test('that were losing data at first sight are told of in one message, and never again', async () => {
    const { watch } = stage({}, { readRate: 0 });
    for (const id of ['old-1', 'old-2']) watch.cluster.addGroup({ id, topics: ['orders'], readRate: 0 });
    watch.skip(2 * HOUR);
    await watch.run(5 * HOUR);
    expect(watch.sent).toMatchObject([
      { channel: 'chat', title: expect.stringContaining('Dormant, keep or retire'), alerts: { length: 3 } },
    ]);
    expect(watch.openAlerts.map(({ quietReason }) => quietReason)).toEqual(Array(3).fill('dormant'));
  });

  test('include a script that came and went between two polls', async () => {
    const { watch } = stage();
    await watch.run(5 * MINUTE);
    watch.cluster.addGroup({ id: 'script', topics: ['orders'], readRate: 0, from: 'latest' });
    await watch.run(90 * MINUTE);
    expect(watch.subscription('script')).toMatchObject({ standing: 'dormant', status: 'lost' });
    expect(watch.lossesOf('script')).toMatchObject([{ certainty: 'certain' }]);
    expect(watch.sent).toMatchObject([{ channel: 'chat', title: expect.stringContaining('Dormant') }]);
  });

  test('page under a rule that asks for it', async () => {
    const { watch } = stage({}, { readRate: 0 });
    watch.policy.rules = [{ ...DEFAULT_RULE, pageDormant: true }];
    watch.skip(2 * HOUR);
    await watch.run(MINUTE);
    expect(gists(watch.pages)).toEqual(['billing lost']);
  });
});
