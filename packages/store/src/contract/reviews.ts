import {
  type ClusterAssessment,
  type ClusterEvent,
  DAY,
  HOUR,
  type LossIncident,
  MINUTE,
  type Status,
  WEEK,
} from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { aLoss, aSubscription, aTopic } from '../testing/assessments';
import { BILLING, Harness, type NewDatabase, pollsBetween, T0 } from '../testing/harness';
import type { Page } from '../types/common';

async function allPages<Item>(read: (cursor?: string) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}

export function describeReviews(newDatabase: NewDatabase): void {
  describe('reviews', () => {
    test('page through losses, events and polls, newest first', async () => {
      const harness = await Harness.open(await newDatabase());
      const event = (group: string | null, topic = 'orders'): ClusterEvent => ({
        kind: group ? 'group-stopped' : 'config-changed',
        at: T0,
        topic,
        group,
        message: `${group}/${topic}`,
        change: null,
      });
      const events = [event(null), event('billing'), event('audit'), event('billing', 'clicks')];
      await harness.save(T0, { events, losses: [aLoss('a', T0), aLoss('b', T0, { group: 'audit' })] });
      await harness.save(T0 + HOUR, { error: 'down', losses: [aLoss('a', T0, { closedAt: T0 + HOUR })] });
      await harness.save(T0 + 2 * HOUR, { losses: [aLoss('c', T0 + 2 * HOUR)] });
      const { losses, history } = harness.store;

      const ids = async (filter: object): Promise<string> =>
        (await allPages((cursor) => losses.incidents({ limit: 1, cursor, ...filter })))
          .map(({ id }) => id)
          .join('');
      expect([await ids({}), await ids({ open: false }), await ids({ group: 'billing' })]).toEqual([
        'cba',
        'a',
        'ca',
      ]);
      expect([await ids({ search: 'BILL ord' }), await ids({ search: '%' })]).toEqual(['ca', '']);
      expect(await ids({ search: 'billing on orders' })).toBe('ca');
      expect(await ids({ from: T0 + 90 * MINUTE, to: T0 + 100 * MINUTE })).toBe('b');
      expect([await losses.count({ open: true }), await losses.incident('no\0ne')]).toEqual([2, null]);

      const messages = async (filter: object): Promise<string[]> =>
        (await allPages((cursor) => history.events({ limit: 1, cursor, ...filter }))).map(
          ({ message }) => message,
        );
      expect(await messages(BILLING)).toEqual(['billing/orders', 'null/orders']);
      expect(await messages({ group: 'billing' })).toEqual(['billing/clicks', 'billing/orders']);
      expect(await messages({ kinds: ['config-changed'], from: T0, to: T0 })).toEqual(['null/orders']);

      const polls = await allPages((cursor) => history.polls({ cluster: 'main', limit: 2, cursor }));
      expect(polls.map(({ error }) => error)).toEqual([null, 'down', null]);
      await expect(losses.incidents({ limit: 1, cursor: 'made-up' })).rejects.toThrow('cursor is not valid');
    });

    test('give traffic by the hour, and the worst lag age with its evidence', async () => {
      const harness = await Harness.open(await newDatabase());
      const now = T0 + 3 * DAY + 30 * MINUTE;
      const polls = pollsBetween(T0, now + 1, 30 * MINUTE, (at) => ({
        topics: [aTopic('orders', { writeBytesPerSecond: at === T0 + HOUR ? 300 : 100 }), aTopic('unread')],
        subscriptions: [
          aSubscription('billing', 'orders'),
          aSubscription('batch', 'orders', { lagAgeMs: at === T0 + DAY ? 5 * HOUR : 0 }),
          aSubscription('abandoned', 'orders', { lagAgeMs: DAY, retired: true }),
        ],
      }));
      await harness.import(polls);
      const { history } = harness.store;
      const traffic = await history.traffic(BILLING, { from: T0, to: now + DAY });
      expect(traffic.slice(0, 3).map(({ bytes }) => bytes)).toEqual([360_000, 720_000, 360_000]);
      expect(traffic.at(-1)).toEqual({ from: T0 + 3 * DAY, to: now, bytes: 180_000 });

      const reviews = await harness.store.review.topics({ now, teams: [] }, DAY);
      const [orders, unread] = ['orders', 'unread'].map(
        (name) => reviews.find(({ topic }) => topic.topic === name)?.evidence,
      );
      expect(orders).toMatchObject({ worstLagAgeMs: 5 * HOUR });
      expect((orders?.observedMs ?? 0) / DAY).toBeCloseTo(3, 1);
      expect(unread).toMatchObject({ worstLagAgeMs: null, observedMs: 0 });
    });

    test('compare a week with the week before', async () => {
      const harness = await Harness.open(await newDatabase());
      const now = T0 + 14 * DAY - 6 * HOUR;
      const polls = pollsBetween(T0, now + 1, 6 * HOUR, (at) => {
        const day = (at - T0) / DAY;
        const reader = (
          group: string,
          status: Status | undefined,
          dormant = false,
        ): ReturnType<typeof aSubscription> =>
          aSubscription(
            group,
            'orders',
            status ? { status, headroomMs: status === 'lost' ? 0 : day * 1000, dormant } : {},
          );
        return {
          topics: [
            aTopic('orders', { sizeBytes: day < 7 ? day * 100 : day * 400 }),
            aTopic('flat', { sizeBytes: 50 }),
          ],
          subscriptions: [
            reader('close-call', [2, 9.75, 10].includes(day) ? 'critical' : undefined),
            reader('unlucky', ({ 11.75: 'critical', 12: 'lost' } as const)[day]),
            reader('dead', 'critical', true),
          ],
          losses: day === 12 ? [aLoss('one', at, { group: 'unlucky' })] : [],
        };
      });
      await harness.import(polls);
      const reads = harness.store.trends;
      const week = { from: now - WEEK, to: now };
      const trends = await reads.totals(week, 8);
      expect(trends.period).toMatchObject({
        ...week,
        watchedMs: WEEK,
        sizeBytes: 5550,
        growthBytes: 5500 - 675,
      });
      expect(trends.period).toMatchObject({ nearMisses: 1, losses: 1, lostOffsets: 90n });
      expect(trends.before).toMatchObject({ nearMisses: 1, losses: 0 });
      expect(trends.points.map(({ losses }) => losses).join('')).toBe('000000100');
      const shop = {
        name: 'shop',
        groups: ['close-call'],
        topics: ['flat'],
        clusters: ['*'],
        channels: [],
        labels: {},
      };
      const ofTeam = await reads.totals({ ...week, team: { teams: [shop], name: 'shop' } }, 8);
      expect(ofTeam.period).toMatchObject({ sizeBytes: 50, growthBytes: 0, nearMisses: 1, losses: 0 });
      expect(new Set(ofTeam.points.map(({ sizeBytes }) => sizeBytes).slice(1))).toEqual(new Set([50]));
      expect(await reads.groups({ from: T0 + DAY, to: T0 + 9 * DAY + 7 * HOUR })).toMatchObject([
        { group: 'close-call', leastHeadroomMs: 2000 },
        { group: 'unlucky', worstStatus: 'ok' },
      ]);
      expect(await reads.groups(week)).toMatchObject([
        { group: 'unlucky', leastHeadroomMs: 0, worstStatus: 'lost' },
        { group: 'close-call', leastHeadroomMs: 9750, worstStatus: 'critical' },
      ]);
      expect(await reads.nearMisses(week)).toMatchObject([
        { group: 'close-call', from: T0 + 9.75 * DAY, to: T0 + 10 * DAY, leastHeadroomMs: 9750 },
      ]);
    });

    test('count the hour in progress, also over a restart, and only for its own time', async () => {
      const first = await Harness.open(await newDatabase());
      const well = ['close-call', 'reset'].map((group) => aSubscription(group, 'orders'));
      const critical = aSubscription('close-call', 'orders', {
        status: 'critical',
        headroomMs: 5,
        lagAgeMs: 9 * HOUR,
      });
      await first.save(T0, { subscriptions: well });
      await first.save(T0 + 10 * MINUTE, { subscriptions: [critical, ...well.slice(1)] });
      await first.store.leases.release(first.lease);
      const harness = await Harness.open(first.url);
      const losses = [aLoss('one', T0 + 20 * MINUTE, { group: 'reset' })];
      await harness.save(T0 + 20 * MINUTE, { subscriptions: well, losses });
      const { trends } = harness.store;
      const day = { from: T0 - DAY, to: T0 + 25 * MINUTE };
      expect(await trends.groups(day)).toMatchObject([
        { group: 'reset', worstStatus: 'lost', leastHeadroomMs: 0 },
        { group: 'close-call', worstStatus: 'critical', leastHeadroomMs: 5 },
      ]);
      expect((await trends.totals(day, 10)).period).toMatchObject({ losses: 1, nearMisses: 1 });

      await harness.save(T0 + HOUR, { subscriptions: well });
      await harness.maintain(T0 + HOUR);
      const next = await trends.groups({ from: T0 + HOUR, to: T0 + 2 * HOUR });
      expect(next.map(({ worstStatus }) => worstStatus)).toEqual(['ok', 'ok']);
      expect(await trends.nearMisses({ ...day, to: T0 + HOUR })).toMatchObject([{ group: 'close-call' }]);
    });

    test('call no near miss of a reader that went out of sight while critical, until it is known to be well', async () => {
      const harness = await Harness.open(await newDatabase());
      const groups = ['lucky', 'unlucky'];
      const poll = async (day: number, status: Status, losses: LossIncident[] = []): Promise<string[]> => {
        const at = T0 + day * DAY;
        const subscriptions = groups.map((group) => aSubscription(group, 'orders', { status }));
        await harness.save(at, { subscriptions, losses });
        await harness.maintain(at);
        return (await harness.store.trends.nearMisses({ from: T0, to: at })).map(({ group }) => group);
      };
      expect(await poll(0.5, 'critical')).toEqual([]);
      for (const day of [0.51, 1.5, 2.5, 3.5]) expect(await poll(day, 'unknown')).toEqual([]);
      const found = aLoss('one', T0 + 4.5 * DAY, { group: 'unlucky' });
      expect(await poll(4.5, 'ok', [found])).toEqual(['lucky']);
      expect(await poll(5.5, 'ok')).toEqual(['lucky']);
      expect(await poll(6.5, 'critical')).toEqual(['lucky']);
    });

    test('keep no reading of a day whose last hour was sealed late', async () => {
      const harness = await Harness.open(await newDatabase());
      const readers = (status: Status): Partial<ClusterAssessment> => ({
        subscriptions: Array.from({ length: 20 }, (_, index) =>
          aSubscription(`group-${index}`, 'orders', { status }),
        ),
      });
      const back = T0 + DAY + 3 * HOUR;
      const worst = async (): Promise<unknown> =>
        (await harness.store.trends.groups({ from: back - 365 * DAY, to: back }))[0]?.worstStatus;
      await harness.save(T0 + DAY - 10 * MINUTE, readers('critical'));
      await harness.save(back, readers('ok'));
      await worst();
      await harness.maintain(back);
      expect(await worst()).toBe('critical');
    });

    test('chart no size while one of two clusters is out of reach', async () => {
      const main = await Harness.open(await newDatabase());
      const other = await Harness.open(main.url, 'other');
      await main.import(pollsBetween(T0, T0 + 5 * HOUR, HOUR));
      await other.import(
        pollsBetween(T0, T0 + 5 * HOUR, HOUR, (at) => ({
          cluster: 'other',
          error: at === T0 + 2 * HOUR ? 'down' : null,
        })),
      );
      const { points, period } = await main.store.trends.totals({ from: T0, to: T0 + 4 * HOUR }, 4);
      expect(points.map(({ sizeBytes }) => sizeBytes)).toEqual([4000, 4000, null, 4000, 4000]);
      expect(period.watchedMs).toBe(3 * HOUR);
    });
  });
}
