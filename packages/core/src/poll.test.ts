import { expect, test } from 'vitest';
import { emptyClusterMemory } from './cluster/cluster-memory';
import type { BrokerSnapshot } from './model/snapshot';
import { ListedCluster, NOW } from './testing/listed-cluster';
import { DAY } from './text/duration';

const aged = (days: number[]) => days.map((day) => NOW - day * DAY);

test.each([-DAY, DAY])('the clock stepping by %s ms gives no negative rate and no loss', async (stepMs) => {
  const cluster = new ListedCluster(aged([3, 2]), [0]);
  const memory = emptyClusterMemory();
  for (let poll = 0; poll < 6; poll++) {
    if (poll === 3) cluster.now += stepMs;
    cluster.timestamps.push(NOW, NOW);
    cluster.commits[0]! += 1;
    const { subscriptions, losses } = await cluster.poll(memory);
    expect(subscriptions[0]!.writeRecordsPerSecond).toBeGreaterThanOrEqual(0);
    expect(subscriptions[0]!.readRecordsPerSecond ?? 0).toBeGreaterThanOrEqual(0);
    expect(losses).toEqual([]);
  }
});

test('remedies name a broker that advertises an IPv6 address in brackets', async () => {
  const cluster = new ListedCluster(aged([1]), [0]);
  cluster.bootstrap = [];
  cluster.brokers = [{ id: 1, host: 'fd00::7', port: 9092 } as BrokerSnapshot];
  expect((await cluster.poll(emptyClusterMemory())).tooling.bootstrap).toEqual(['[fd00::7]:9092']);
});
