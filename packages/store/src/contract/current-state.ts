import { DAY, HOUR, MINUTE } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { peekCauses } from '../read/peek-causes';
import { aLoss, anAssessment, aSubscription, aTopic } from '../testing/assessments';
import { BILLING, collect, Harness, type NewDatabase, pollsBetween, T0 } from '../testing/harness';
import type { SubscriptionQuery } from '../types/current';

const ODD_NAMES = [
  'nul\0inside',
  'nul',
  '\uffff0000',
  'half \ud83d pair',
  `a/b#c%_?'"<b>\\`,
  '=1+1 🌊\nline',
  '2026-03-02T00:00:00.000Z',
  '',
  Array.from({ length: 8000 }, (_, index) => (index * 7919).toString(36)).join(''),
];

export function describeCurrentState(newDatabase: NewDatabase): void {
  describe('current state', () => {
    test('subscriptions are narrowed by any label or name, in the counts too', async () => {
      const harness = await Harness.open(await newDatabase());
      const subscriptions = [
        aSubscription('billing', 'orders', { labels: { team: 'payments' } }),
        aSubscription('ledger', 'orders', { labels: { team: 'payments' } }),
        aSubscription('search', 'orders'),
      ];
      await harness.save(T0, { subscriptions });
      const list = (match: SubscriptionQuery['match']) =>
        harness.store.current.subscriptions({ limit: 1, match });
      expect(await list({ team: 'pay*' })).toMatchObject({ total: 2, items: [{ group: 'billing' }] });
      expect(await list({ team: '*', group: 'l*' })).toMatchObject({
        total: 1,
        items: [{ group: 'ledger' }],
      });
      expect(await list({ tier: '*' })).toMatchObject({ total: 0, items: [] });
    });

    test('the causes can be peeked at, for as long as an agent polls', async () => {
      const harness = await Harness.open(await newDatabase());
      const cause = {
        kind: 'stalled' as const,
        summary: 'It hangs.',
        nextStep: 'Restart it.',
        partitions: [],
      };
      const subscriptions = [
        aSubscription('billing', 'orders', { cause }),
        aSubscription('search', 'orders'),
      ];
      await harness.save(T0, { subscriptions });
      expect(await peekCauses(harness.url, 'main', T0)).toEqual({
        clusterId: 'cluster-id',
        causes: [{ group: 'billing', topic: 'orders', cause }],
      });
      expect((await peekCauses(harness.url, 'main', T0 + HOUR)).causes).toEqual([]);
    });

    test('subscriptions are narrowed by team and by pattern, also those that come later', async () => {
      const harness = await Harness.open(await newDatabase());
      const teams = [
        { name: 'web', groups: ['web-*'], topics: [], clusters: ['*'], channels: [], labels: {} },
      ];
      const groupsOf = async (query: Omit<SubscriptionQuery, 'limit'>) =>
        (await harness.store.current.subscriptions({ limit: 9, sort: 'group', ...query })).items.map(
          ({ group }) => group,
        );
      const team = { teams, name: 'web' };
      await harness.save(T0, { subscriptions: [aSubscription('billing', 'orders')] });
      expect(await groupsOf({ team })).toEqual([]);
      await harness.save(T0 + MINUTE, {
        subscriptions: ['billing', 'web-\0'].map((group) => aSubscription(group, 'orders')),
      });
      expect(await groupsOf({ team })).toEqual(['web-\0']);
      expect(await groupsOf({ team: { teams, name: null } })).toEqual(['billing']);
      expect(await groupsOf({ search: 'B*g' })).toEqual(['billing']);
      expect(await harness.store.losses.count({ team })).toBe(0);
      expect(await harness.store.alerts.counts({ team })).toEqual([]);
    });

    test('gives back the latest assessment exactly, to another process too', async () => {
      const harness = await Harness.open(await newDatabase());
      const subscriptions = [
        aSubscription('billing', 'orders', { lag: 2n ** 63n - 1n, retentionUsed: 1 / 3 }),
      ];
      await harness.save(T0);
      await harness.save(T0 + MINUTE, { subscriptions });
      const { store } = await Harness.open(harness.url, 'other');
      const { losses, events, notices, limitChanges, ...saved } = anAssessment(T0 + MINUTE, {
        subscriptions,
      });
      const [report, ...others] = await store.current.report();
      expect(report).toMatchObject({ ...saved, counts: { partitions: 2 }, segmentSources: { disk: 1 } });
      expect(report?.durationMs).toBeGreaterThanOrEqual(40);
      expect(others).toEqual([]);
      const [topic, subscription, group] = [saved.topics[0], subscriptions[0], saved.groups[0]];
      expect(await store.current.subscription(BILLING)).toMatchObject({ topic, subscription, group });
      expect(await store.current.group(BILLING)).toMatchObject({
        group,
        subscriptions: [{ topic, subscription }],
      });
      expect(await store.current.topic(BILLING)).toMatchObject({ topic, subscriptions });
      expect((await store.current.report('main', { partitions: false }))[0]?.topics[0]?.partitions).toEqual(
        [],
      );
    });

    test('saves nothing of a poll whose hook fails, and the next poll whole', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.save(T0, {}, { memory: ['a', 'b'].map((key) => ({ key, data: '1' })) });
      const fields = { subscriptions: [aSubscription('new', 'fresh')], losses: [aLoss('one', T0)] };
      const memory = [
        { key: 'a', data: null },
        { key: 'b', data: '2' },
      ];
      const failure = new TypeError('the hook failed');
      const alsoWrite = (): Promise<void> => Promise.reject(failure);
      await expect(harness.save(T0 + 1, fields, { memory, alsoWrite })).rejects.toBe(failure);
      expect(await harness.store.current.subscription(BILLING)).not.toBeNull();
      expect(await harness.store.loadMemory('main')).toHaveLength(2);
      expect([await harness.count('Poll'), await harness.count('Loss')]).toEqual([1, 0]);

      await harness.save(T0 + 2, fields, { memory });
      const [report] = await harness.store.current.report();
      expect([report?.subscriptions.map((s) => s.group), report?.groups.map((g) => g.group)]).toEqual([
        ['new'],
        ['new'],
      ]);
      expect(await harness.store.loadMemory('main')).toEqual([{ key: 'b', data: '2' }]);
    });

    test('a name may hold anything, at any length', async () => {
      const cluster = 'odd\0cluster';
      const harness = await Harness.open(await newDatabase(), cluster);
      const subscriptions = ODD_NAMES.map((name, index) => aSubscription(name, name, { lag: BigInt(index) }));
      const memory = ODD_NAMES.map((key) => ({ key, data: JSON.stringify(key) }));
      await harness.save(T0, { subscriptions, error: ODD_NAMES[0] }, { memory });
      await harness.store.leases.release(harness.lease);
      const restarted = await Harness.open(harness.url, cluster);
      await restarted.save(T0 + MINUTE, { subscriptions });
      const { current, history } = restarted.store;

      for (const [lag, name] of ODD_NAMES.entries()) {
        const key = { cluster, group: name, topic: name };
        expect((await current.subscription(key))?.subscription).toEqual(subscriptions[lag]);
        const samples = await collect(history.subscriptionSamples(key, { from: T0, to: T0 + HOUR }));
        expect(samples.map((sample) => sample.lag)).toEqual([lag, lag]);
      }
      const found = async (search: string): Promise<string[]> =>
        (await current.subscriptions({ limit: 20, search })).items.map(({ group }) => group);
      expect([await found('L\0IN'), await found('%_')]).toEqual([[ODD_NAMES[0]], [ODD_NAMES[4]]]);
      const seen = await history.subscriptionsSeen({ from: T0, to: T0 });
      expect(seen.map(({ group }) => group).sort()).toEqual(ODD_NAMES.toSorted());
      expect(new Set(await restarted.store.loadMemory(cluster))).toEqual(new Set(memory));
      expect((await history.polls({ cluster, failed: true, limit: 5 })).items[0]?.error).toBe(ODD_NAMES[0]);
      expect(await restarted.count('Series', '"goneAt" IS NOT NULL')).toBe(0);
    });

    test('sorts, filters, counts and pages subscriptions', async () => {
      const harness = await Harness.open(await newDatabase());
      const subscriptions = [
        aSubscription('calm', 'orders'),
        aSubscription('compacted', 'state', { headroomMs: null, lag: null }),
        aSubscription('Ärger', 'orders', {
          status: 'critical',
          headroomMs: HOUR,
          lag: 900n,
          activity: 'stopped',
        }),
        aSubscription('urgent', 'clicks', { status: 'critical', headroomMs: MINUTE, lag: 50n }),
        aSubscription('old', 'clicks', { status: 'lost', headroomMs: 0, dormant: true }),
      ];
      await harness.save(T0, { subscriptions });
      await (await Harness.open(harness.url, 'second')).save(T0);
      const { current } = harness.store;
      const groups = async (query: Partial<SubscriptionQuery>): Promise<string> =>
        (await current.subscriptions({ limit: 10, cluster: 'main', ...query })).items
          .map((s) => s.group)
          .join(' ');

      expect(await groups({})).toBe('urgent Ärger old calm compacted');
      expect(await groups({ noDeadline: true })).toBe('compacted');
      expect(await groups({ dormant: false, limit: 2, offset: 1 })).toBe('Ärger calm');
      expect(await groups({ sort: 'lag', descending: true })).toBe('Ärger urgent calm old compacted');
      expect(await groups({ sort: 'group' })).toBe('calm compacted old urgent Ärger');
      expect(await groups({ search: ' ORD  äRG ' })).toBe('Ärger');
      expect(await groups({ activities: ['stopped'] })).toBe('Ärger');
      expect(await groups({ cluster: undefined, topic: 'orders', sort: 'cluster' })).toBe(
        'calm Ärger billing',
      );
      expect(await groups({ cluster: 'absent' })).toBe('');
      expect(await current.subscriptions({ limit: 0, statuses: ['critical'] })).toEqual({
        items: [],
        total: 2,
        counts: { lost: 1, critical: 2, warning: 0, unknown: 0, recovering: 0, ok: 3 },
      });
    });

    test('puts what can still be saved first, and sorts by time left whatever the status', async () => {
      const harness = await Harness.open(await newDatabase());
      const left = (headroomMs: number) => ({ headroomMs, earliestLossAt: T0 + headroomMs });
      const subscriptions = [
        aSubscription('abandoned', 'orders', { status: 'lost', activity: 'stopped', ...left(0) }),
        aSubscription('slow', 'orders', { status: 'lost', activity: 'falling-behind', ...left(MINUTE) }),
        aSubscription('live', 'orders', { status: 'critical', ...left(2 * MINUTE) }),
        aSubscription('fine', 'clicks', left(98 * MINUTE)),
        aSubscription('hung', 'orders', { stalledSince: T0, ...left(DAY) }),
        aSubscription('forgotten', 'orders', { status: 'critical', dormant: true, ...left(3 * MINUTE) }),
        aSubscription('warned', 'orders', { status: 'warning', ...left(119 * MINUTE) }),
      ];
      await harness.save(T0, { subscriptions });
      const groups = async (sort: SubscriptionQuery['sort']): Promise<string> =>
        (await harness.store.current.subscriptions({ limit: 10, sort })).items.map((s) => s.group).join(' ');
      expect(await groups('urgency')).toBe('live slow warned abandoned hung forgotten fine');
      expect(await groups('timeLeft')).toBe('abandoned slow live forgotten fine warned hung');
    });

    test('ranks topics by size, and draws a sparkline with its spike and its gap', async () => {
      const harness = await Harness.open(await newDatabase());
      const polls = pollsBetween(T0, T0 + 2 * DAY, 10 * MINUTE, (at) => ({
        topics: [
          aTopic('orders', { sizeBytes: 1e12 }),
          aTopic('grows', { sizeBytes: at - T0 }),
          aTopic('dark', { sizeBytes: null }),
        ],
        subscriptions: [
          aSubscription('billing', 'orders', { retentionUsed: at === T0 + 30 * HOUR ? 0.9 : 0.1 }),
        ],
      }));
      await harness.import(polls.filter((_, index) => index < 240 || index > 260));
      const { current } = harness.store;
      expect((await current.topics({ limit: 5 })).items.map(({ topic }) => topic)).toEqual([
        'orders',
        'grows',
        'dark',
      ]);
      expect(await current.topics({ limit: 1, sort: 'topic', offset: 1, withFindings: false })).toMatchObject(
        {
          total: 3,
          items: [{ cluster: 'main', topic: 'grows', partitionCount: 2 }],
        },
      );
      const values = (await current.subscriptions({ limit: 1 })).items[0]?.sparkline.values;
      expect(values).toHaveLength(48);
      expect(new Set(values)).toEqual(new Set([0.1, 0.9, null]));
    });

    test('forgets a cluster only when nobody holds it, and keeps its history', async () => {
      const harness = await Harness.open(await newDatabase());
      await harness.save(T0);
      const { store } = await Harness.open(harness.url, 'other');
      expect(await store.forgetCluster('main')).toBe(false);
      await harness.store.leases.release(harness.lease);
      expect(await store.forgetCluster('main')).toBe(true);
      expect(await store.current.report()).toEqual([]);
      expect((await store.current.subscriptions({ limit: 5 })).total).toBe(0);
      expect((await store.charts.subscription(BILLING, { from: T0, to: T0 + HOUR })).points).toHaveLength(1);
      expect(await harness.count('Head')).toBe(0);
    });
  });
}
