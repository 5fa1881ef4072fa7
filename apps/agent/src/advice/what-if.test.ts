import { DAY, HOUR, MINUTE } from '@tideline/core';
import { dailyCycle, during, everyDay } from '@tideline/lab/simulated';
import { describe, expect, test } from 'vitest';
import { NOW, watched } from './testing/watched';

const FRIDAY = '2026-03-27 18:00:00 UTC';
const NIGHTLY = everyDay(2, HOUR, 1e4, 0);

function orders(topic: object, group: object | null) {
  return (cluster) => {
    cluster.addTopic({ name: 'orders', writeRate: 10, segmentMs: HOUR, ...topic });
    if (group) cluster.addGroup({ id: 'billing', topics: ['orders'], ...group });
  };
}

describe('what if retention is cut', () => {
  const cut = ['what-if', 'retention', '--topic', 'orders'];

  test('by half in size, when a reader had 91% of it unread six minutes ago', async () => {
    const readRate = during(NOW - 97 * MINUTE, NOW - 6 * MINUTE, 0, 1e4);
    const { ask } = await watched(2 * HOUR, orders({ partitions: 4, retentionBytes: 60e6 }, { readRate }), {
      intervalMs: MINUTE,
    });
    expect(await ask(...cut, '--retention-bytes', '30MB')).toMatchObject({
      code: 2,
      text: expect.stringMatching(/^billing would lose data/),
    });
    // The limit is each partition's, which the total of four would pass.
    expect(await ask(...cut, '--retention-bytes', '58MB')).toMatchObject({ code: 1 });
  });

  test('to 18h, under a batch that lags 23h every night', async () => {
    const { ask } = await watched(5 * DAY, orders({}, { readRate: NIGHTLY }));
    const { code, text } = await ask(...cut, '--retention-ms', '18h');
    expect(code).toBe(2);
    expect(text).toContain('This covers billing, looking back 5d.');
    expect(text).toMatch(
      /loses-data .* 180\d{3} +It would have lost data on 2026-03-24, 2026-03-23, 2026-03-22 and 3 more days/,
    );
  });

  test('to 3.5d, when a reader lagged 6d 21h twelve days ago', async () => {
    const readRate = during(NOW - 12 * DAY - 165 * HOUR, NOW - 12 * DAY, 0, 1e4);
    const { ask } = await watched(20 * DAY, orders({}, { readRate }));
    const { code, text } = await ask(...cut, '--retention-ms', '3.5d');
    expect(code).toBe(2);
    expect(text).toMatch(/lost data on 2026-03-12, .* in the 20d looked at, when it was up to 6d 21h behind/);
    expect(await ask(...cut, '--retention-ms', '8d')).toMatchObject({ code: 0 });
  });

  test.each([
    ['no group commits', null],
    ['a group has never committed', { commits: 'never' }],
  ])('is unknown where %s, though a raise is safe', async (_, group) => {
    const { ask } = await watched(2 * HOUR, orders({}, group));
    expect(await ask(...cut, '--retention-ms', '1d')).toMatchObject({
      code: 3,
      text: expect.stringContaining('could not be checked'),
    });
    expect(await ask(...cut, '--retention-ms', '8d')).toMatchObject({ code: 0 });
  });

  test('has no answer from a database that no agent writes', async () => {
    const { ask, cluster } = await watched(2 * HOUR, orders({}, {}));
    cluster.advanceTo(NOW + DAY);
    await expect(ask(...cut, '--retention-ms', '1d')).rejects.toThrow('A what-if needs a recent poll');
  });
});

describe('what if a group stops', () => {
  const stop = ['what-if', 'stop', '--group', 'billing', '--json'];

  test.each([
    [
      'by size, on traffic that swings',
      { retentionBytes: 500e6, writeRate: (at) => 10 * dailyCycle(at, 0.8) },
      {},
    ],
    ['in measured segments', { retentionMs: 20 * HOUR, segmentMs: 5 * HOUR }, { segments: 'disk' as const }],
  ])("from now, its first loss is its page's deadline: %s", async (_, topic, options) => {
    const readRate = during(NOW - 2 * HOUR, Infinity, 0, 1e4);
    const { ask, store } = await watched(8 * DAY, orders(topic, { readRate }), options);
    const { subscription } = (await store.current.subscription({
      cluster: 'default',
      group: 'billing',
      topic: 'orders',
    }))!;
    const [answer] = JSON.parse((await ask(...stop, '--for', '3d')).text).topics;
    expect(Date.parse(answer.lossAt)).toBe(subscription.earliestLossAt);
  });

  test('on Friday, a nightly batch runs as usual until then', async () => {
    const { ask } = await watched(9 * DAY, orders({ retentionMs: 36 * HOUR }, { readRate: NIGHTLY }));
    expect(await ask(...stop, '--from', FRIDAY, '--for', '12h')).toMatchObject({ code: 0 });
    const [answer] = JSON.parse((await ask(...stop, '--from', FRIDAY, '--for', '62h')).text).topics;
    // Its last run ends at 03:00 on Friday.
    expect(answer.lossAt).toMatch(/^2026-03-28T1[45]:/);
  });

  test('on Friday, a batch that has missed its last run is not taken to run again', async () => {
    const readRate = during(NOW - 20 * HOUR, Infinity, 0, NIGHTLY);
    const { ask } = await watched(9 * DAY, orders({ retentionMs: 48 * HOUR }, { readRate }));
    const [answer] = JSON.parse((await ask(...stop, '--from', FRIDAY, '--for', '1h')).text).topics;
    expect(answer.lossAt).toMatch(/^2026-03-25T/);
  });

  test.each(['now+5m', FRIDAY])(
    'from %s, a batch whose runs no longer clear its backlog is judged where it stands',
    async (from) => {
      const readRate = during(NOW - 3 * DAY, Infinity, everyDay(2, HOUR, 10, 0), NIGHTLY);
      const { ask } = await watched(12 * DAY, orders({ retentionMs: 4 * DAY }, { readRate }));
      const lossAt = async (start) =>
        JSON.parse((await ask(...stop, '--from', start, '--for', '48h')).text).topics[0].lossAt;
      expect(await lossAt('now')).toMatch(/^2026-03-25T/);
      expect(await lossAt(from)).toBe(await lossAt('now'));
    },
  );

  test.each([
    [FRIDAY, '50h'],
    ['2026-04-03 18:00:00 UTC', '44h'],
  ])(
    'from %s, a batch that falls a little further behind each night does not last %s',
    async (from, length) => {
      const readRate = during(NOW - 3 * DAY, Infinity, everyDay(2, HOUR, 225, 0), NIGHTLY);
      const { ask } = await watched(9 * DAY, orders({ retentionMs: 3 * DAY }, { readRate }));
      expect(await ask(...stop, '--from', from, '--for', length)).toMatchObject({ code: 2 });
      expect(await ask(...stop, '--from', from, '--for', '12h')).toMatchObject({ code: 0 });
    },
  );

  test('its read speed may have a decimal comma, and one that never catches up is refused in words', async () => {
    const { ask } = await watched(2 * HOUR, orders({}, {}));
    expect(JSON.parse((await ask(...stop, '--for', '1h', '--read-speed', '1,5')).text).topics).toMatchObject([
      { readSpeed: 1.5 },
    ]);
    await expect(ask(...stop, '--for', '1h', '--read-speed', '0.5')).rejects.toThrow('above 1');
  });
});
