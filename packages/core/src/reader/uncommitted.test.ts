import { expect, test } from 'vitest';
import { emptyClusterMemory } from '../cluster/cluster-memory';
import type { ClusterSnapshot } from '../model/snapshot';
import { ListedCluster, NOW } from '../testing/listed-cluster';
import { DAY, MINUTE } from '../text/duration';

/** Its group keeps up on partition 0, and never commits on partition 1. */
class HalfReadCluster extends ListedCluster {
  override partitionCount = 2;

  override async read(): Promise<ClusterSnapshot> {
    const snapshot = await super.read();
    const commits = [{ topic: 'orders', partition: 0, offset: BigInt(this.timestamps.length) }];
    return { ...snapshot, groups: snapshot.groups.map((group) => ({ ...group, commits })) };
  }
}

const EXPIRING = NOW + 6 * MINUTE - 7 * DAY;

test.each([
  { arrivals: 'about to expire', before: [], datedAt: EXPIRING, polls: 2 },
  { arrivals: 'about to expire, behind older records', before: [EXPIRING], datedAt: EXPIRING, polls: 2 },
  { arrivals: 'new, behind records about to expire', before: [EXPIRING], datedAt: NOW + MINUTE, polls: 6 },
])('a partition without a commit turns critical $polls polls after arrivals $arrivals', async (row) => {
  const cluster = new HalfReadCluster([...row.before], [0]);
  const memory = emptyClusterMemory();
  await cluster.poll(memory);
  cluster.timestamps.push(...Array(200).fill(row.datedAt));
  const statuses = [];
  while (statuses.length < row.polls) statuses.push((await cluster.poll(memory)).subscriptions[0]?.status);
  expect(statuses).toEqual([...Array(row.polls - 1).fill('warning'), 'critical']);
});

test.each([
  { before: [], doubt: '' },
  { before: [NOW], doubt: ' The group may never have been meant to read the records that are there.' },
])('only records from before first sight may not be meant for the group: $before', async (row) => {
  const cluster = new HalfReadCluster([...row.before], [0]);
  const memory = emptyClusterMemory();
  await cluster.poll(memory);
  cluster.timestamps.push(...Array(200).fill(NOW + MINUTE));
  const [subscription] = (await cluster.poll(memory)).subscriptions;
  expect(subscription?.reason).toBe(`Partition 1 has no commit, and nobody owns it.${row.doubt}`);
});
