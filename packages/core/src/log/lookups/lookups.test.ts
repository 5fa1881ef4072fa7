import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyClusterMemory } from '../../cluster/cluster-memory';
import { ListedCluster, NOW, steady } from '../../testing/listed-cluster';
import { DAY } from '../../text/duration';

test('on the first poll the deadline is never late, and within 1% of the window, for timestamps in any order', async () => {
  const anyOrder = fc.array(fc.integer({ min: NOW - 7 * DAY, max: NOW }), {
    minLength: 2,
    maxLength: 300,
    size: 'max',
  });
  const timestamps = fc.oneof(
    anyOrder,
    anyOrder.map((list) => list.toSorted((a, b) => a - b)),
  );
  const isRight = async (list: number[], picks: number[], hasLargestQuery: boolean) => {
    const cluster = new ListedCluster(
      list,
      picks.map((pick) => pick % list.length),
    );
    cluster.hasLargestQuery = hasLargestQuery;
    const { subscriptions } = await cluster.poll(emptyClusterMemory());
    cluster.commits.forEach((commit, index) => {
      const truth = Math.max(...list.slice(0, commit + 1)) + 7 * DAY;
      expect(subscriptions[index]!.earliestLossAt).toBeLessThanOrEqual(truth);
      expect(subscriptions[index]!.earliestLossAt).toBeGreaterThanOrEqual(truth - 0.01 * 7 * DAY);
    });
  };
  const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 4 });
  await fc.assert(fc.asyncProperty(timestamps, picks, fc.boolean(), isRight), { seed: 11, numRuns: 150 });
});

test('a large first poll asks in overlapping parts and dates every partition; a warm one asks once a round', async () => {
  const timestamps = steady(20, 6 * DAY);
  const cluster = new ListedCluster(timestamps, [7]);
  cluster.partitionCount = 2600;
  const findOffsets = cluster.findOffsets.bind(cluster);
  let [open, mostOpen] = [0, 0];
  cluster.findOffsets = (queries) => {
    mostOpen = Math.max(mostOpen, ++open);
    return findOffsets(queries).finally(() => open--);
  };
  const memory = emptyClusterMemory();
  const deadlines = async () => {
    mostOpen = 0;
    const { subscriptions } = await cluster.poll(memory);
    return new Set(subscriptions[0]!.partitions.map(({ earliestLossAt }) => earliestLossAt));
  };
  expect(await deadlines()).toEqual(new Set([timestamps[7]! + 7 * DAY]));
  expect(mostOpen).toBe(3);

  cluster.commits[0] = 2;
  expect(await deadlines()).toEqual(new Set([timestamps[2]! + 7 * DAY]));
  expect(mostOpen).toBe(1);
});

test('stalled groups cost no lookups once they are dated, however many share the partition', async () => {
  const cluster = new ListedCluster(
    steady(5000, 6 * DAY),
    Array.from({ length: 60 }, (_, index) => index * 80),
  );
  const memory = emptyClusterMemory();
  for (let poll = 0; poll < 40; poll++) await cluster.poll(memory);
  cluster.lookups = 0;
  await cluster.poll({ ...structuredClone(memory), cold: true });
  await cluster.poll(memory);
  expect(cluster.lookups).toBe(0);
});

test('a failed lookup gives unknown, with its cause', async () => {
  const cluster = new ListedCluster(steady(100, DAY), [5]);
  cluster.findOffsets = async (queries) =>
    queries.map(() => ({ kind: 'error', reason: 'broker 1 timed out' }));
  const { subscriptions } = await cluster.poll(emptyClusterMemory());
  expect(subscriptions[0]).toMatchObject({ status: 'unknown', lag: 95n, headroomMs: null });
  expect(subscriptions[0]!.reason).toContain('broker 1 timed out');
});
