import { expect, it, onTestFinished, vi } from 'vitest';
import { BROKER_RESOURCE, DescribeConfigs, DescribeLogDirs, ListOffsets } from '../messages';
import { HANG_UP } from '../testing/scripted-broker';
import { directory, kindsOf, ScriptedCluster } from '../testing/scripted-cluster';
import { Watcher } from '../testing/watcher';

const FAULTS = [
  ['hangs', null],
  ['closes the connection', HANG_UP],
] as const;
const REFUSAL = { errorCode: 0, directories: [directory('/data', null), directory('remote://', null)] };

async function expectDeadlines(cluster: ScriptedCluster, problem: string): Promise<void> {
  const watcher = new Watcher(cluster.settings);
  onTestFinished(() => watcher.source.close());
  for (let poll = 0; poll < 3; poll++) {
    await watcher.poll(4000);
    expect(watcher.subscription('billing', 'orders')).toMatchObject({
      status: 'ok',
      lag: 60n,
      limit: 'retention.ms',
    });
    expect(watcher.snapshot.brokers).toMatchObject([{ error: null }, { error: null }]);
    expect(kindsOf(watcher.snapshot)).toEqual([problem]);
    const query = { topic: 'orders', partition: 0, timestamp: 0 };
    expect(await watcher.source.findOffsets([query], 4000)).toMatchObject([{ kind: 'found' }]);
  }
}

it.each(FAULTS)('keeps time deadlines, poll after poll, when DescribeLogDirs %s', async (_, answer) => {
  const cluster = await ScriptedCluster.start();
  cluster.first.on(DescribeLogDirs, () => answer);
  await expectDeadlines(cluster, 'coverage-gap sizes');
});

it.each(FAULTS)('keeps time deadlines when the request for a broker’s settings %s', async (_, answer) => {
  const cluster = await ScriptedCluster.start();
  cluster.first.on(DescribeConfigs, (request) =>
    request.resources[0]?.type === BROKER_RESOURCE ? answer : cluster.configs(request),
  );
  await expectDeadlines(cluster, 'coverage-gap broker-config');
});

it.each(FAULTS)('asks another broker when the request for a topic’s settings %s', async (_, answer) => {
  const cluster = await ScriptedCluster.start();
  cluster.first.on(DescribeConfigs, () => answer);
  const snapshot = await cluster.read(3000);
  expect(snapshot.topics).toMatchObject(Array(2).fill({ config: { source: 'broker' }, configError: null }));
  expect(kindsOf(snapshot)).toEqual(['coverage-gap broker-config']);
});

it('sends no second DescribeLogDirs while one hangs, and has sizes again once it is answered', async () => {
  const cluster = await ScriptedCluster.start();
  await cluster.read();
  let free = (): void => {};
  const freed = new Promise<void>((resolve) => {
    free = resolve;
  });
  cluster.first.on(DescribeLogDirs, () =>
    freed.then(() => ({ errorCode: 0, directories: [directory('/data', 900)] })),
  );
  for (let poll = 0; poll < 3; poll++)
    expect(kindsOf(await cluster.read(2000))).toEqual(['coverage-gap sizes']);
  expect(cluster.first.count('DescribeLogDirs')).toBe(2);
  free();
  await vi.waitFor(async () => expect(kindsOf(await cluster.read())).toEqual([]), 30_000);
});

it('keeps its last word on a restricted group list while sizes are not answered', async () => {
  const cluster = await ScriptedCluster.start();
  const restricted: boolean[] = [];
  const granted = { errorCode: 0, directories: [directory('/data', 700)] };
  for (const answer of [HANG_UP, granted, HANG_UP, REFUSAL, HANG_UP]) {
    for (const broker of [cluster.first, cluster.second]) broker.on(DescribeLogDirs, () => answer);
    restricted.push((await cluster.read()).groupListRestricted);
  }
  expect(restricted).toEqual([true, false, false, true, true]);
});

it.each([
  ['two empty directories, one of them remote', REFUSAL],
  ['no answer about sizes', HANG_UP],
])('does not take no topics and %s for an empty cluster', async (_, answer) => {
  const cluster = await ScriptedCluster.start();
  cluster.topics.clear();
  cluster.list(cluster.first, []);
  for (const broker of [cluster.first, cluster.second]) broker.on(DescribeLogDirs, () => answer);
  const { problems, volumes } = await cluster.read();
  expect(problems).toContainEqual({
    kind: 'forbidden',
    input: 'topics',
    message: expect.stringMatching(/ACLs.*Describe/),
  });
  expect(volumes).toEqual([]);
});

it('takes a remote directory for neither a volume nor a replica', async () => {
  const cluster = await ScriptedCluster.start();
  const directories = [directory('/data', 700), directory('remote://bucket', 90_000)];
  cluster.first.on(DescribeLogDirs, () => ({ errorCode: 0, directories }));
  const { volumes, topics, problems } = await cluster.read();
  expect(volumes.map(({ path }) => path)).toEqual(['/data', '/data']);
  expect(topics[1]?.partitions[0]?.replicas).toEqual([{ broker: 0, path: '/data', sizeBytes: 700 }]);
  expect(problems).toEqual([]);
});

it('has a broker work on two overlapping searches at once, and no more', async () => {
  const cluster = await ScriptedCluster.start();
  await cluster.read();
  const waiting: (() => void)[] = [];
  let mostAtOnce = 0;
  cluster.first.on(ListOffsets, async (request) => {
    await new Promise<void>((resolve) => {
      mostAtOnce = Math.max(mostAtOnce, waiting.push(resolve));
      if (waiting.length === 2) setTimeout(() => waiting.splice(0).map((answer) => answer()), 20);
    });
    return cluster.offsets(request);
  });
  const search = () => cluster.source.findOffsets([{ topic: 'orders', partition: 0, timestamp: 0 }], 3000);
  expect(await Promise.all(Array.from({ length: 4 }, search))).toMatchObject(
    Array(4).fill([{ kind: 'found' }]),
  );
  expect(mostAtOnce).toBe(2);
});
