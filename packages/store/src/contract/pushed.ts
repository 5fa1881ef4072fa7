import { type GroupAssessment, HOUR, MINUTE, type Position, PUSHED_SOURCE, SECOND } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { insertRows } from '../database/bulk';
import { peekPushed } from '../pushed/peek';
import { aPartition, aSubscription, aTopic } from '../testing/assessments';
import { Harness, type NewDatabase, T0 } from '../testing/harness';

const END = 9100n;

function at(partition: number, offset: bigint, topic = 'orders'): Position {
  return { topic, partition, offset };
}

function aGroup(group: string, source: string | null): GroupAssessment {
  return { group, type: 'classic', source, state: null, members: null, error: null };
}

export function describePushed(newDatabase: NewDatabase): void {
  async function polled() {
    const harness = await Harness.open(await newDatabase());
    await harness.save(T0, { topics: [aTopic('orders'), aTopic('audit')] });
    const { pushed } = harness.store;
    return {
      harness,
      pushed,
      push: (positions: Position[], reader = 'loader', now = T0 + SECOND) =>
        pushed.push({ reader, positions }, [], now),
      offsets: async () => (await pushed.list({})).map(({ offset }) => offset),
    };
  }

  describe('pushed positions', () => {
    test('keep their other partitions, may move back, and are exact at any size', async () => {
      const { harness, push, pushed } = await polled();
      const huge = 2n ** 63n - 1n;
      await harness.save(T0 + MINUTE, {
        topics: [aTopic('orders', { partitions: [aPartition(0), aPartition(1, { end: huge })] })],
      });
      const reader = `it's "ü"?\uffff`;
      await Promise.all([push([at(0, 500n)], reader), push([at(1, huge)], reader)]);
      await push([at(0, 200n)], reader, T0 + HOUR);
      const expected = [
        { cluster: 'main', reader, ...at(0, 200n), pushedAt: T0 + HOUR },
        { cluster: 'main', reader, ...at(1, huge), pushedAt: T0 + SECOND },
      ];
      expect(await pushed.list({ cluster: 'main', reader })).toEqual(expected);
      expect(await pushed.list({ cluster: 'other' })).toEqual([]);
      const clusterId = (await harness.store.current.clusters())[0]?.clusterId;
      expect(await peekPushed(harness.url, 'main')).toEqual({
        clusterId,
        positions: expected,
        disproved: [],
      });
    });

    test('are refused whole for an unknown cluster, topic or partition, or an end that is out of reach', async () => {
      const { push, pushed, offsets } = await polled();
      await push([at(0, 500n)]);
      const good = at(0, 600n);
      await expect(
        pushed.push({ cluster: 'x', reader: 'loader', positions: [good] }, [], T0),
      ).rejects.toThrow('cluster named "x"');
      await expect(push([good, at(0, 1n, 'order')])).rejects.toThrow('no topic "order"');
      await expect(push([good, at(2, 1n)])).rejects.toThrow('no partition 2');
      await expect(push([good, at(1, 10n ** 9n)])).rejects.toThrow(
        'past the end of orders-1, which was 9100',
      );
      expect(await offsets()).toEqual([500n]);
    });

    test('may be past an end that is a poll old, until a later poll has shown them wrong', async () => {
      const { harness, push } = await polled();
      const ahead = at(0, END + 5000n);
      await expect(push([at(0, END + 10n ** 7n)])).rejects.toThrow('push again after the next poll');
      expect((await push([ahead, at(1, END)])).unconfirmed).toEqual([ahead]);
      await harness.save(T0 + MINUTE);
      await expect(push([ahead], 'loader', T0 + MINUTE + SECOND)).rejects.toThrow('past the end');
      const corrected = at(0, END + 5n);
      expect((await push([corrected], 'loader', T0 + MINUTE + SECOND)).unconfirmed).toEqual([corrected]);
    });

    test('are taken while the end cannot be read', async () => {
      const { harness, push } = await polled();
      const topics = [
        aTopic('orders', { partitions: [aPartition(0, { end: null })] }),
        aTopic('audit', { partitions: [] }),
      ];
      await harness.save(T0 + MINUTE, { topics });
      const positions = [at(0, 10n ** 12n), at(7, 1n, 'audit')];
      expect((await push(positions)).unconfirmed).toEqual(positions);
    });

    test("cannot take another reader's name, and keep their own", async () => {
      const { harness, push, pushed } = await polled();
      const positions = [at(0, 500n)];
      await push(positions, 'early');
      await harness.save(T0 + MINUTE, {
        groups: [
          aGroup('billing', null),
          aGroup('early', null),
          aGroup('lake/a', 'lake'),
          aGroup('loader', PUSHED_SOURCE),
        ],
        subscriptions: [aSubscription('billing', 'orders')],
      });
      await expect(push(positions, 'billing')).rejects.toThrow('belongs to a consumer group');
      await expect(push(positions, 'lake/a')).rejects.toThrow('belongs to a reader from lake');
      const configured = [{ name: 'main', readers: [{ name: 'unread' }] }];
      await expect(pushed.push({ reader: 'unread', positions }, configured, T0)).rejects.toThrow(
        'a reader from unread',
      );
      await push(positions, 'early');
      await push(positions, 'loader');
      expect((await pushed.list({})).map(({ reader }) => reader)).toEqual(['early', 'loader']);
    });

    test.each([
      ['1,000 pushed readers', 999, (index: number) => ({ reader: `r${index}`, partition: 0 })],
      ['20,000 pushed positions', 19_999, (index: number) => ({ reader: 'wide', partition: index })],
    ])('stop at %s, also when sent together', async (limit, count, rowAt) => {
      const { harness, push } = await polled();
      const rows = Array.from({ length: count }, (_, index) => ({
        cluster: 'main',
        topic: 'old',
        offset: 1,
        pushedAt: T0,
        ...rowAt(index),
      }));
      await insertRows(harness.store.db, 'PushedPosition', rows);
      const results = await Promise.allSettled(['a', 'b', 'c'].map((reader) => push([at(0, 1n)], reader)));
      const refusals = results.flatMap((result) =>
        result.status === 'rejected' ? result.reason.message : [],
      );
      expect(refusals).toEqual([expect.stringContaining(limit), expect.stringContaining(limit)]);
      expect(await harness.count('PushedPosition')).toBe(count + 1);
    });

    test('are retired when they are removed, and no longer once they are pushed again', async () => {
      const { harness, push, pushed, offsets } = await polled();
      const retired = async () => (await harness.store.alerts.retirements()).map(({ match }) => match);
      const removal = { reader: 'load*', author: 'on-call' };
      await push([at(0, 1n), at(0, 2n, 'audit')], 'load*');
      await push([at(0, 3n)]);
      await pushed.remove({ ...removal, topic: 'audit' }, T0);
      expect(await offsets()).toEqual([1n, 3n]);
      await pushed.remove(removal, T0);
      expect(await offsets()).toEqual([3n]);
      await expect(pushed.remove(removal, T0)).rejects.toThrow('No position is stored for "load*"');
      expect(await retired()).toHaveLength(2);
      await push([at(0, 1n)], 'load*');
      expect(await retired()).toEqual([{ cluster: 'main', group: 'load\\*', topic: 'audit' }]);
    });

    test('go with a cluster that is forgotten', async () => {
      const { harness, push, pushed } = await polled();
      await push([at(0, 1n)]);
      await (await Harness.open(harness.url, 'other')).save(T0);
      const elsewhere = { reader: 'loader', positions: [at(0, 2n)] };
      await expect(pushed.push(elsewhere, [], T0)).rejects.toThrow('several clusters');
      await pushed.push({ ...elsewhere, cluster: 'other' }, [], T0);
      await harness.store.leases.release(harness.lease);
      await harness.store.forgetCluster('main');
      expect(await pushed.list({})).toMatchObject([{ cluster: 'other' }]);
    });

    test('are none in a database that is empty, or older than their table', async () => {
      const none = { clusterId: null, positions: [], disproved: [] };
      expect(await peekPushed(await newDatabase(), 'main')).toEqual(none);
      const { harness } = await polled();
      await harness.store.db.execute('DROP TABLE "PushedPosition"');
      expect(await peekPushed(harness.url, 'main')).toEqual(none);
    });
  });
}
