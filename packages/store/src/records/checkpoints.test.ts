import { DAY } from '@tideline/core';
import { ListedCluster, NOW } from '@tideline/core/testing';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Checkpoints } from './checkpoints';

vi.spyOn(console, 'warn').mockImplementation(() => {});

const aged = (days: number[]) => days.map((day) => NOW - day * DAY);

test('offsets beyond 2^53 stay exact, through a restart', async () => {
  const cluster = new ListedCluster(aged([6, 5, 4, 3, 2]), [1]);
  cluster.start = 2n ** 62n + 1n;
  const checkpoints = new Checkpoints([]);
  await cluster.poll(checkpoints.memory);
  const { subscriptions } = await cluster.poll(new Checkpoints(checkpoints.take('all')).memory);
  expect(subscriptions[0]).toMatchObject({ lag: 4n, earliestLossAt: NOW + 2 * DAY, standing: 'idle' });
  expect(subscriptions[0]!.partitions[0]!.segmentMap!.spans).toMatchObject([
    { from: cluster.start, to: cluster.start + 5n },
  ]);
});

test('a cluster whose id has changed is refused, and its history is left alone', async () => {
  const cluster = new ListedCluster(aged([3, 2, 1]), [0]);
  const checkpoints = new Checkpoints([]);
  await cluster.poll(checkpoints.memory);
  cluster.clusterId = 'second';
  cluster.start = 500n;
  const refused = await cluster.poll(new Checkpoints(checkpoints.take('due')).memory);
  expect(refused.error).toMatch(/cluster first.*cluster second/);
  expect(refused).toMatchObject({ losses: [], events: [], subscriptions: [{ status: 'unknown' }] });
});

test('a checkpoint that failed is repeated, removals included', async () => {
  const cluster = new ListedCluster(aged([3, 2, 1]), [0, 1]);
  const checkpoints = new Checkpoints([{ key: 'topic:gone', data: '{}' }]);
  await cluster.poll(checkpoints.memory);
  const first = checkpoints.take('due');
  expect(first).toHaveLength(5);
  expect(first).toContainEqual({ key: 'topic:gone', data: null });
  checkpoints.failed();
  expect(checkpoints.take('due')).toEqual(first);
  expect(checkpoints.take('due').length).toBeLessThanOrEqual(1);
});

test('a damaged memory record is learnt again', async () => {
  const cluster = new ListedCluster(aged([6, 5, 4]), [1]);
  const checkpoints = new Checkpoints([]);
  await cluster.poll(checkpoints.memory);
  const records = checkpoints.take('all');
  const survives = async (pick: number, at: number, length: number, filler: string) => {
    const damaged = records.map(({ key, data }, index) => {
      const cut = at % data!.length;
      return {
        key,
        data:
          index === pick % records.length ? data!.slice(0, cut) + filler + data!.slice(cut + length) : data,
      };
    });
    const { subscriptions } = await cluster.poll(new Checkpoints(damaged).memory);
    expect(subscriptions).toMatchObject([{ lag: 2n, earliestLossAt: NOW + 2 * DAY }]);
  };
  await fc.assert(fc.asyncProperty(fc.nat(), fc.nat(), fc.nat(8), fc.string({ maxLength: 3 }), survives), {
    seed: 5,
    numRuns: 300,
  });
});

test('a reader that passes a milestone is saved with that poll, and one that does not waits its turn', async () => {
  const cluster = new ListedCluster(aged([1, 1, 1]), [3, 3]);
  const checkpoints = new Checkpoints([]);
  await cluster.poll(checkpoints.memory);
  for (let turn = 0; turn < 4; turn++) checkpoints.take('due');
  cluster.commits[1] = 0;
  await cluster.poll(checkpoints.memory);
  expect(checkpoints.take('due')).toEqual([
    { key: expect.any(String), data: expect.stringContaining('group-1') },
  ]);
});
