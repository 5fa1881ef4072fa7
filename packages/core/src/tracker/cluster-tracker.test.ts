import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_FORECAST_SETTINGS, defaultClusterSettings } from '../model/settings';
import type { BrokerSnapshot } from '../model/snapshot';
import { ListedCluster, NOW } from '../testing/listed-cluster';
import { DAY, MINUTE } from '../text/duration';
import { ClusterTracker } from './cluster-tracker';
import storedInFormat1 from './fixtures/memory-1.json';

const aged = (days: number[]) => days.map((day) => NOW - day * DAY);

test('offsets beyond 2^53 stay exact, through a restart', async () => {
  const cluster = new ListedCluster(aged([6, 5, 4, 3, 2]), [1]);
  cluster.start = 2n ** 62n + 1n;
  const tracker = new ClusterTracker();
  await cluster.poll(tracker);
  const { subscriptions } = await cluster.poll(new ClusterTracker(tracker.checkpoint('all')));
  expect(subscriptions[0]).toMatchObject({ lag: 4n, earliestLossAt: NOW + 2 * DAY, standing: 'idle' });
  expect(subscriptions[0]!.partitions[0]!.segmentMap!.spans).toMatchObject([
    { from: cluster.start, to: cluster.start + 5n },
  ]);
});

test('a cluster whose id has changed is refused, and its history is left alone', async () => {
  const cluster = new ListedCluster(aged([3, 2, 1]), [0]);
  const tracker = new ClusterTracker();
  await cluster.poll(tracker);
  cluster.clusterId = 'second';
  cluster.start = 500n;
  const refused = await cluster.poll(new ClusterTracker(tracker.checkpoint('due')));
  expect(refused.error).toMatch(/cluster first.*cluster second/);
  expect(refused).toMatchObject({ losses: [], events: [], subscriptions: [{ status: 'unknown' }] });
});

test('a checkpoint that failed is repeated, removals included', async () => {
  const cluster = new ListedCluster(aged([3, 2, 1]), [0, 1]);
  const tracker = new ClusterTracker([{ key: 'topic:gone', data: '{}' }]);
  await cluster.poll(tracker);
  const first = tracker.checkpoint('due');
  expect(first).toHaveLength(5);
  expect(first).toContainEqual({ key: 'topic:gone', data: null });
  tracker.checkpointFailed();
  expect(tracker.checkpoint('due')).toEqual(first);
  expect(tracker.checkpoint('due').length).toBeLessThanOrEqual(1);
});

test('a damaged memory record is learnt again', async () => {
  const cluster = new ListedCluster(aged([6, 5, 4]), [1]);
  const tracker = new ClusterTracker();
  await cluster.poll(tracker);
  const records = tracker.checkpoint('all');
  const survives = async (pick: number, at: number, length: number, filler: string) => {
    const damaged = records.map(({ key, data }, index) => {
      const cut = at % data!.length;
      return {
        key,
        data:
          index === pick % records.length ? data!.slice(0, cut) + filler + data!.slice(cut + length) : data,
      };
    });
    const { subscriptions } = await cluster.poll(new ClusterTracker(damaged));
    expect(subscriptions).toMatchObject([{ lag: 2n, earliestLossAt: NOW + 2 * DAY }]);
  };
  await fc.assert(fc.asyncProperty(fc.nat(), fc.nat(), fc.nat(8), fc.string({ maxLength: 3 }), survives), {
    seed: 5,
    numRuns: 300,
  });
});

test.each([-DAY, DAY])('the clock stepping by %s ms gives no negative rate and no loss', async (stepMs) => {
  const cluster = new ListedCluster(aged([3, 2]), [0]);
  const tracker = new ClusterTracker();
  for (let poll = 0; poll < 6; poll++) {
    if (poll === 3) cluster.now += stepMs;
    cluster.timestamps.push(NOW, NOW);
    cluster.commits[0]! += 1;
    const { subscriptions, losses } = await cluster.poll(tracker);
    expect(subscriptions[0]!.writeRecordsPerSecond).toBeGreaterThanOrEqual(0);
    expect(subscriptions[0]!.readRecordsPerSecond ?? 0).toBeGreaterThanOrEqual(0);
    expect(losses).toEqual([]);
  }
});

test('memory stored in format 1 carries on: its loss, its commits and what it knew of the groups', async () => {
  const cluster = new ListedCluster(aged([5, 4, 3, 2]), [-2, 1]);
  cluster.start = 2n;
  cluster.now += 2 * MINUTE;
  const { subscriptions, losses } = await cluster.poll(new ClusterTracker(storedInFormat1));
  expect(losses).toEqual([]);
  expect(subscriptions).toMatchObject([
    {
      group: 'group-0',
      status: 'lost',
      lost: 2n,
      lossId: '29b51f7905cc19d7',
      dormant: true,
      firstSeenAt: NOW + MINUTE,
    },
    { group: 'group-1', lag: 3n, lagAgeMs: 4 * DAY + 3 * MINUTE, dormant: false },
  ]);
});

test('records that were encoded ahead of their turn are those that the poll before left', async () => {
  const cluster = new ListedCluster(aged([3, 2, 1]), [0, 1]);
  const [early, plain] = [new ClusterTracker(), new ClusterTracker()];
  const storedKeys = new Set<string>();
  let before = plain.checkpoint('all');
  let preparedCount = 0;
  for (let poll = 0; poll < 25; poll++) {
    while (early.prepareCheckpoint()) preparedCount++;
    const { now } = cluster;
    cluster.timestamps.push(now);
    await cluster.poll(early);
    cluster.now = now;
    await cluster.poll(plain);
    const after = plain.checkpoint('all');
    for (const record of early.checkpoint('due')) {
      expect([...before, ...after]).toContainEqual(record);
      storedKeys.add(record.key);
    }
    before = after;
  }
  expect(preparedCount).toBeGreaterThanOrEqual(storedKeys.size);
});

test('remedies name a broker that advertises an IPv6 address in brackets', async () => {
  const snapshot = await new ListedCluster(aged([1]), [0]).read();
  snapshot.brokers = [{ id: 1, host: 'fd00::7', port: 9092 } as BrokerSnapshot];
  const cluster = defaultClusterSettings('default', []);
  const policy = { cluster, forecast: DEFAULT_FORECAST_SETTINGS, rules: [], retirements: [], once: true };
  const tracker = new ClusterTracker();
  expect(tracker.assess(tracker.observe(snapshot, policy), true).tooling.bootstrap).toEqual([
    '[fd00::7]:9092',
  ]);
});
