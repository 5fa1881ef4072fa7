import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, MINUTE } from '@tideline/core';
import { temporaryFolder } from '@tideline/testing';
import { expect, test } from 'vitest';
import { aSubscription } from '../testing/assessments';
import { FIXTURE, FIXTURES_FOLDER } from '../testing/fixture';
import { collect, Harness } from '../testing/harness';

const { firstAt, polls, group } = FIXTURE;
const KEY = { cluster: 'main', group, topic: 'orders' };

test.each(readdirSync(FIXTURES_FOLDER))('opens, reads and adds to the database %s', async (name) => {
  const path = join(temporaryFolder(), name);
  copyFileSync(join(FIXTURES_FOLDER, name), path);
  const harness = await Harness.open(`file:${path}`);
  const { store } = harness;
  expect((await store.current.subscription(KEY))?.subscription).toMatchObject({
    group,
    lag: BigInt(polls - 1),
    retentionUsed: 0.124,
    activity: 'keeping-up',
    partitions: [{ committed: 9090n, segmentMap: { spans: [{ from: 100n }] } }, { owner: null }],
  });
  expect(await store.losses.incident('loss')).toMatchObject({ group, ranges: [{ from: 10n, to: 100n }] });
  expect((await store.history.events({ ...KEY, limit: 5 })).items).toMatchObject([{ change: { to: '2' } }]);
  expect(await store.loadMemory('main')).toEqual([{ key: 'kept', data: '{}' }]);
  expect(await store.alerts.retirements()).toMatchObject([{ match: { group: 'old-*' } }]);

  const now = firstAt + polls * MINUTE;
  const next = aSubscription(group, 'orders', { lag: BigInt(polls), lagAgeMs: polls ** 2 });
  await harness.save(now, { subscriptions: [next] });
  expect(await harness.maintain(now + DAY)).toEqual([]);
  const samples = await collect(store.history.subscriptionSamples(KEY, { from: firstAt, to: now }));
  expect(samples.map(({ lag, lagAgeMs, status }) => [lag, lagAgeMs, status])).toEqual(
    Array.from({ length: polls + 1 }, (_, index) => [index, index ** 2, 'ok']),
  );
  const month = { from: now - 30 * DAY, to: now };
  expect((await store.charts.subscription(KEY, month)).points.map(({ lag }) => lag)).toEqual([119, polls]);
  expect((await store.charts.partitions(KEY, month)).partitions[1]?.points).toMatchObject([
    { sizeBytes: 1000 },
  ]);
});
