import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../index';
import { gists, PagedWatch, stage } from '../testing/paged-watch';

describe('the danger is not called over', () => {
  test.each(['retention.ms', 'records-deleted'])(
    'when a reader at risk commits once and then jumps to the end over a gap (%s)',
    async (cause) => {
      const { watch, orders, billing } = stage({}, { readRate: 0, members: 1, reset: 'latest' });
      await watch.run(55 * MINUTE);
      billing.seek(10);
      await watch.run(30 * SECOND);
      if (cause === 'retention.ms') watch.skip(20 * MINUTE);
      else orders.deleteRecords(0, 6000);
      billing.set({ readRate: 1e6 });
      await watch.run(10 * MINUTE);
      expect(watch.lossesOf('billing')).toMatchObject([
        { certainty: 'possible', ranges: [{ from: 10n, cause }, { cause: 'skipped-by-reset' }] },
      ]);
      expect(gists(watch.messages)).toEqual(['billing warning', 'billing critical', 'billing lost']);
    },
  );

  test('when retention is raised under a reader that is still hung', async () => {
    const { watch, orders } = stage({}, { readRate: 0, members: 1 });
    await watch.run(55 * MINUTE);
    orders.set({ retentionMs: DAY });
    await watch.run(MINUTE);
    expect(watch.messages.at(-1)).toMatchObject({
      title: '[default] Mitigated: billing on orders',
      alerts: [{ ending: expect.stringMatching(/is stalled .* at 2026-01-06 00:00:0\d UTC/) }],
    });
    expect(watch.sent.at(-1)).toMatchObject({ channel: 'pager', reason: 'resolved' });
  });
});

test.each([
  ['recovered', { readRate: 100 }, {}],
  ['mitigated', { readRate: 2 }, { retentionMs: DAY }],
])('a reader that resumes after a stall is %s with %o and %o', async (resolution, pace, settings) => {
  const { watch, orders, billing } = stage();
  await watch.run(5 * MINUTE);
  billing.halt(1);
  await watch.run(40 * MINUTE);
  billing.set(pace);
  await watch.run(MINUTE);
  orders.set(settings);
  await watch.run(10 * MINUTE);
  expect(gists(watch.messages)).toEqual(['billing warning', `billing ${resolution}`]);
});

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
    expect([watch.sent, watch.incidents.size]).toEqual([[], 0]);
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
    expect([watch.openAlerts, watch.incidents.size]).toEqual([[], 0]);
  });

  test('ends its alert as gone, with no second message', async () => {
    const { watch } = stage({}, { readRate: 0, members: 1 });
    await watch.run(55 * MINUTE);
    watch.cluster.deleteGroup('billing');
    await watch.run(30 * MINUTE);
    expect(gists(watch.messages)).toEqual(['billing warning', 'billing critical', 'billing gone']);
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

describe('commits that expire', () => {
  test('over unread records page first, and go on being guarded', async () => {
    const { watch, billing, now } = stage({ retentionMs: 5 * HOUR }, {}, { commitRetentionMs: 2 * HOUR });
    await watch.run(5 * MINUTE);
    billing.halt(0);
    await watch.run(110 * MINUTE);
    expect(watch.pages).toMatchObject([{ alerts: [{ kind: 'commits-expiring' }] }]);
    expect(now().commitsGoneAt).toBeNull();
    await watch.run(4 * HOUR);
    expect(now()).toMatchObject({ status: 'lost', commitsGoneAt: expect.any(Number) });
    expect(watch.pages.map(({ alerts }) => alerts[0]!.kind)).toEqual(['commits-expiring', 'retention-risk']);
    expect(watch.lossesOf('billing')).toMatchObject([{ ranges: [{ from: 3000n }] }]);
  });

  test('with nothing unread page nobody', async () => {
    const { watch, orders, billing } = stage({ writeRate: 0 }, {}, { commitRetentionMs: 2 * HOUR });
    orders.write(10);
    await watch.run(5 * MINUTE);
    billing.halt(0);
    await watch.run(3 * HOUR);
    expect(gists(watch.messages)).toEqual(['billing warning', 'billing critical']);
    expect(watch.pages).toEqual([]);
  });

  test("count down by Kafka's default where the broker's settings are withheld", async () => {
    const { watch, billing, now } = stage({}, {}, { showsBrokers: false });
    await watch.run(5 * MINUTE);
    const stoppedAt = watch.cluster.now;
    billing.halt(0);
    await watch.run(MINUTE);
    expect(now().commitExpiry).toEqual({ at: stoppedAt + 7 * DAY, exact: false, retentionMs: 7 * DAY });
  });
});

test.each([
  [0, 'certain'],
  [HOUR, 'possible'],
])(
  'a topic that is deleted under a stalled reader after %i ms unwatched is a %s loss',
  async (downMs, certainty) => {
    const watch = new PagedWatch();
    watch.cluster.addTopic({ name: 'orders', writeRate: 10 });
    const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'], readRate: 0, members: 1 });
    await watch.run(10 * MINUTE);
    billing.set({ readRate: 1e6 });
    watch.skip(downMs);
    watch.cluster.deleteTopic('orders');
    watch.restart();
    await watch.run(MINUTE);
    expect(watch.lossesOf('billing')).toMatchObject([
      { certainty, ranges: [{ from: 0n, to: 6000n, cause: 'topic-deleted' }] },
    ]);
    expect(gists(watch.messages)).toEqual(['billing lost']);
    expect(watch.pages).toHaveLength(certainty === 'certain' ? 1 : 0);
  },
);
