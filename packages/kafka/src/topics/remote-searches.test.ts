import { setTimeout as sleep } from 'node:timers/promises';
import type { TimestampQuery } from '@tideline/core';
import { expect, it } from 'vitest';
import { ListOffsets } from '../messages';
import { ScriptedCluster } from '../testing/scripted-cluster';

function queries(
  topic: string,
  partitions: number[],
  timestamp: TimestampQuery['timestamp'] = 0,
): TimestampQuery[] {
  return partitions.map((partition) => ({ topic, partition, timestamp }));
}

const TWELVE = Array.from({ length: 12 }, (_, index) => 11 - index);

/** `asked` gets the partitions of each request, and a remote search is answered after `remoteRead`. */
async function tieredCluster(
  remoteRead: () => Promise<unknown>,
): Promise<{ cluster: ScriptedCluster; asked: number[][] }> {
  const cluster = await ScriptedCluster.start();
  cluster.topics.set('tiered', 20).set('orders', 20);
  await cluster.read();
  const asked: number[][] = [];
  cluster.first.on(ListOffsets, async (request) => {
    const partitions = request.topics.flatMap((topic) => topic.partitions);
    asked.push(partitions.map(({ partition }) => partition));
    if (request.topics[0]?.name === 'tiered' && partitions[0]!.timestamp >= 0) await remoteRead();
    return cluster.offsets(request);
  });
  return { cluster, asked };
}

it('searches tiered partitions five at a time, in the order asked, across calls', async () => {
  const { cluster, asked } = await tieredCluster(() => sleep(5));
  const answers = await Promise.all(
    [TWELVE, [19, 18]].map((each) => cluster.source.findOffsets(queries('tiered', each), 30_000)),
  );
  expect(asked).toEqual([
    [11, 10, 9, 8, 7],
    [6, 5, 4, 3, 2],
    [1, 0],
    [19, 18],
  ]);
  expect(answers.flat()).toMatchObject(Array(14).fill({ kind: 'found' }));
});

it('adds no remote search while some hang, and leaves time for those that stay local', async () => {
  const { cluster, asked } = await tieredCluster(() => new Promise(() => {}));
  const { source } = cluster;
  const endsAt = performance.now() + 3000;
  const mixed = [...queries('tiered', TWELVE), ...queries('orders', TWELVE)];
  for (let round = 0; round < 3; round++) {
    expect(await source.findOffsets(mixed, endsAt - performance.now())).toMatchObject([
      ...Array(12).fill({ kind: 'error', reason: expect.stringContaining('a few partitions at a time') }),
      ...Array(12).fill({ kind: 'found' }),
    ]);
  }
  expect(await source.findOffsets(queries('tiered', TWELVE, 'largest'), 30_000)).toMatchObject(
    Array(12).fill({ kind: 'found' }),
  );
  expect(asked.map(({ length }) => length).sort((a, b) => a - b)).toEqual([5, 12, 12, 12, 12]);
});
