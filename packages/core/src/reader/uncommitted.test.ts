import { expect, test } from 'vitest';
import { emptyClusterMemory } from '../cluster/cluster-memory';
import type { ClusterSnapshot, GroupMember } from '../model/snapshot';
import { ListedCluster, NOW } from '../testing/listed-cluster';
import { DAY, MINUTE } from '../text/duration';

/** Its group keeps up on partition 0, and never commits on partition 1. */
class HalfReadCluster extends ListedCluster {
  override partitionCount = 2;
  members: GroupMember[] = [];
  /** On partition 0. */
  lag = 0;

  override async read(): Promise<ClusterSnapshot> {
    const snapshot = await super.read();
    const state = this.members.length > 0 ? 'Stable' : 'Empty';
    const commits = [{ topic: 'orders', partition: 0, offset: BigInt(this.timestamps.length - this.lag) }];
    return {
      ...snapshot,
      groups: snapshot.groups.map((group) => ({ ...group, state, members: this.members, commits })),
    };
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

test('a partition that nobody owns stays the cause, whether the others are caught up or only keep up', async () => {
  const cluster = new HalfReadCluster([NOW], [0]);
  const assignment = [{ topic: 'orders', partitions: [0] }];
  cluster.members = [{ id: 'one', clientId: 'billing-1', host: '192.0.2.1', assignment }];
  const memory = emptyClusterMemory();
  await cluster.poll(memory);
  const seen = [];
  for (const lag of [0, 1, 0, 1]) {
    cluster.timestamps.push(...Array(200).fill(cluster.now + MINUTE));
    cluster.lag = lag;
    seen.push((await cluster.poll(memory)).subscriptions[0]?.cause?.kind);
  }
  expect(seen).toEqual(Array(4).fill('unassigned-partition'));
});
