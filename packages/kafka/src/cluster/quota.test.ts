import { expect, it } from 'vitest';
import { kindsOf, ScriptedCluster } from '../testing/scripted-cluster';

const SEARCH = [{ topic: 'orders', partition: 0, timestamp: 0 }];

it('sends a broker nothing on any lane until its pause has passed, and goes on with the others', async () => {
  const cluster = await ScriptedCluster.start();
  const { first, second } = cluster;
  await cluster.read();
  first.received.length = 0;
  second.received.length = 0;
  first.throttleMs = () => (first.received.length === 1 ? 1500 : 0);
  const snapshot = await cluster.read();
  const [throttled, next] = first.received;
  expect(next!.at - throttled!.at).toBeGreaterThanOrEqual(1500);
  expect(second.received[0]!.at - throttled!.at).toBeLessThan(1500);
  expect(snapshot.groups).toMatchObject([{ commits: [{ offset: 40n }] }]);
  expect(kindsOf(snapshot)).toEqual(['throttled broker']);
});

it('blames the quota and not the broker when a pause outlasts the poll, which is then no all-clear', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.first.throttleMs = () => 60_000;
  const snapshot = await cluster.read(2000);
  expect(cluster.first.received.map(({ name }) => name)).toEqual(['ApiVersions', 'Metadata']);
  expect(snapshot).toMatchObject({ brokers: [{ error: null }, { error: null }], groupListComplete: false });
  expect(snapshot.topics[1]?.partitions[0]?.error).toContain('quota');
  expect(kindsOf(snapshot)).toEqual(expect.arrayContaining(['throttled broker', 'unreachable groups']));
});

it('gives up searches that a pause leaves no time for, and reports a quota that only they met', async () => {
  const cluster = await ScriptedCluster.start();
  const snapshot = await cluster.read();
  cluster.first.throttleMs = () => 60_000;
  expect(await cluster.source.findOffsets(SEARCH, 30_000)).toMatchObject([{ kind: 'found' }]);
  expect(await cluster.source.findOffsets(SEARCH, 30_000)).toEqual([
    { kind: 'error', reason: expect.stringContaining('quota') },
  ]);
  expect(kindsOf(snapshot)).toEqual(['throttled broker']);
});
