import { expect, it } from 'vitest';
import { DescribeShareGroupOffsets, OffsetFetch } from '../messages';
import { kindsOf, ScriptedCluster } from '../testing/scripted-cluster';
import { ErrorCode } from '../wire/error-codes';

const UNREAD = {
  kind: 'unreachable',
  input: 'groups',
  message: 'The commits of group "billing" could not be read',
};

function shareOffsets(cluster: ScriptedCluster, stored: { offset: bigint; lag: bigint }): void {
  cluster.first.on(DescribeShareGroupOffsets, ({ groups }) => ({
    groups: groups.map(({ id }) => ({
      id,
      errorCode: 0,
      topics: [{ name: 'orders', partitions: [{ partition: 0, errorCode: 0, ...stored }] }],
    })),
  }));
}

it('asks the true coordinator when the broker that listed a group has lost it', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.coordinate(cluster.first, ErrorCode.NOT_COORDINATOR);
  cluster.coordinate(cluster.second, ErrorCode.NONE, 55n);
  expect(await cluster.read()).toMatchObject({
    groups: [{ id: 'billing', protocolType: 'consumer', commits: [{ offset: 55n }], error: null }],
    problems: [],
  });
});

it.each(['consumer', 'connect'])(
  'keeps and names a new %s group that no coordinator answers for',
  async (protocolType) => {
    const cluster = await ScriptedCluster.start();
    cluster.list(cluster.first, [{ protocolType }]);
    cluster.coordinate(cluster.first, ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
    expect(await cluster.read()).toMatchObject({
      groups: [{ id: 'billing', commits: null, error: expect.stringContaining('LOAD_IN_PROGRESS') }],
      problems: [UNREAD],
    });
  },
);

it('keeps a known group of another protocol that has become forbidden', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.list(cluster.first, [{ protocolType: 'custom' }]);
  cluster.coordinate(cluster.first, ErrorCode.GROUP_AUTHORIZATION_FAILED);
  expect((await cluster.read()).groups).toEqual([]);
  expect(await cluster.read(30_000, ['billing'])).toMatchObject({
    groups: [{ commits: null }],
    problems: [{ kind: 'forbidden' }],
  });
});

it('does not take an error on a healthy topic’s partition for a missing commit', async () => {
  const cluster = await ScriptedCluster.start();
  const partitions = [{ partition: 0, offset: -1n, errorCode: ErrorCode.UNKNOWN_TOPIC_OR_PARTITION }];
  cluster.first.on(OffsetFetch, () => ({
    groups: [{ id: 'billing', errorCode: 0, topics: [{ name: 'orders', partitions }] }],
  }));
  expect(await cluster.read()).toMatchObject({ groups: [{ commits: null }], problems: [UNREAD] });
});

it('does not take a known share group that nobody lists for a deleted one', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.list(cluster.first, []);
  cluster.coordinate(cluster.first, ErrorCode.NONE, null);
  shareOffsets(cluster, { offset: 30n, lag: 70n });
  expect((await cluster.read(30_000, ['billing'])).groups).toMatchObject([
    { type: 'share', commits: [{ offset: 30n }] },
  ]);
});

it('reads commits again with one request, and says so when that fails', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.list(cluster.first, [{}, { id: 'shipping' }]);
  const snapshot = await cluster.read();
  cluster.coordinate(cluster.first, ErrorCode.NONE, 70n);
  cluster.first.received.length = 0;
  await cluster.source.rereadCommits(snapshot.groups, 30_000);
  expect(snapshot.groups).toMatchObject(Array(2).fill({ commits: [{ offset: 70n }] }));
  expect(cluster.first.received).toMatchObject([{ name: 'OffsetFetch' }]);

  cluster.coordinate(cluster.first, ErrorCode.COORDINATOR_NOT_AVAILABLE);
  await cluster.source.rereadCommits(snapshot.groups, 30_000);
  expect(snapshot.groups).toMatchObject(
    Array(2).fill({ commits: null, error: expect.stringContaining('NOT_AVAILABLE') }),
  );
  expect(kindsOf(snapshot)).toEqual(['unreachable groups']);
});

it('keeps the corrected positions of share groups when one is read again', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.list(
    cluster.first,
    ['a', 'b'].map((id) => ({ id, protocolType: 'share', type: 'Share' })),
  );
  const stored = { offset: 90n, lag: 0n };
  shareOffsets(cluster, stored);
  const { groups } = await cluster.read();
  stored.lag = 5n;
  await cluster.source.rereadCommits(groups.slice(0, 1), 30_000);
  const atTheEnd = Array(2).fill({ commits: [{ offset: 100n }] });
  expect(groups).toMatchObject(atTheEnd);
  expect((await cluster.read()).groups).toMatchObject(atTheEnd);
});
