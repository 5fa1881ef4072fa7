import {
  commitMany,
  joinClassicGroup,
  joinStreamsGroup,
  type LabKafka,
  startKafka,
  waitFor,
} from '@tideline/lab';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { scopedTo, type Watcher, Watchers } from '../testing/watcher';

let kafka: LabKafka;
const watchers = new Watchers();

beforeAll(async () => {
  const properties = {
    'group.streams.initial.rebalance.delay.ms': 0,
    'group.streams.session.timeout.ms': 60_000,
    'share.coordinator.state.topic.num.partitions': 1,
    'group.share.min.heartbeat.interval.ms': 500,
    'group.share.heartbeat.interval.ms': 500,
  };
  kafka = await startKafka({ properties });
});

afterAll(async () => {
  await watchers.close();
  await kafka?.stop();
});

/** A topic with ten records in each partition, and a watcher of everything that shares its name. */
async function staged(topic: string, partitions = 1): Promise<Watcher> {
  await kafka.stage.createTopic(topic, { partitions });
  await kafka.stage.produce(topic, { count: 10, partition: 'all' });
  return watchers.watch(scopedTo(topic, kafka.settings()));
}

function until(watcher: Watcher, what: string, holds: () => unknown): Promise<unknown> {
  return waitFor(what, async () => (await watcher.poll()) && holds());
}

describe.concurrent('groups on a real broker', () => {
  it('a commit is never ahead of the end, however fast both move', async () => {
    const watcher = await staged('racing');
    const producer = kafka.stage.startProducer({ topic: 'racing', rate: 2000 });
    const consumer = await kafka.stage.startConsumer({
      group: 'racing',
      topics: ['racing'],
      commitIntervalMs: 100,
    });
    const commits = new Set<bigint>();
    while (commits.size < 12) {
      const commit = (await watcher.poll()).group('racing').commits?.[0];
      if (!commit) continue;
      commits.add(commit.offset);
      expect(commit.offset).toBeLessThanOrEqual(watcher.topic('racing').partitions[0]!.end!);
      expect(watcher.subscription('racing', 'racing').status).toBe('ok');
    }
    await Promise.all([producer.stop(), consumer.stop()]);
  });

  it('a commit beyond the end is unknown', async () => {
    const watcher = await staged('beyond');
    await kafka.stage.commit('beyond', 'beyond', 1000);
    expect((await watcher.poll()).subscription('beyond', 'beyond')).toMatchObject({
      status: 'unknown',
      reason: expect.stringMatching(/beyond the end/),
    });
  });

  it('a missing or negative commit is no commit, not 0', async () => {
    const watcher = await staged('partial', 4);
    await kafka.stage.commit('partial', 'partial', { 0: 4, 1: -1, 2: -2 });
    await kafka.stage.startConsumer({
      group: 'partial-silent',
      topics: ['partial'],
      commitIntervalMs: 'never',
    });
    expect((await watcher.poll()).subscription('partial', 'partial')).toMatchObject({
      // Those without a commit count from their log start.
      lag: 36n,
      partitionsCovered: 4,
      partitions: [{ committed: 4n }, { committed: null }, { committed: null }, { committed: null }],
    });
    expect(watcher.group('partial-silent')).toMatchObject({
      commits: [],
      members: [{ assignment: [{ topic: 'partial', partitions: [0, 1, 2, 3] }] }],
    });
    expect(watcher.assessment.subscriptions).toHaveLength(1);
  });

  it('a subscription outlives its members, and its lag grows', async () => {
    const watcher = await staged('deserted');
    await staged('deserted-other');
    const both = await kafka.stage.startConsumer({
      group: 'deserted',
      topics: ['deserted', 'deserted-other'],
      clientId: 'worker',
    });
    await until(
      watcher,
      'the group to catch up',
      () => watcher.subscription('deserted', 'deserted').lag === 0n,
    );
    expect(watcher.subscription('deserted', 'deserted').partitions[0]?.owner).toEqual({
      clientId: 'worker',
      host: '127.0.0.1',
    });
    await both.stop();
    await kafka.stage.produce('deserted', { count: 5 });
    expect((await watcher.poll()).subscription('deserted', 'deserted')).toMatchObject({
      lag: 5n,
      members: 0,
    });
    await kafka.stage.startConsumer({ group: 'deserted', topics: ['deserted-other'] });
    await kafka.stage.produce('deserted', { count: 5 });
    expect((await watcher.poll()).subscription('deserted', 'deserted')).toMatchObject({
      lag: 10n,
      members: 0,
    });
    expect(watcher.subscription('deserted', 'deserted-other').members).toBe(1);
  });

  it('a group that only commits is healthy while the commit moves', async () => {
    const watcher = await staged('manual');
    for (const offset of [2, 5, 8]) {
      await kafka.stage.commit('manual', 'manual', offset);
      await watcher.poll();
    }
    expect(watcher.group('manual')).toMatchObject({ protocolType: '', members: [] });
    expect(watcher.subscription('manual', 'manual')).toMatchObject({
      status: 'ok',
      activity: 'keeping-up',
      dormant: false,
    });
  });

  it.each([
    [
      'consumer',
      'kafka-console-consumer',
      [
        '--from-beginning',
        '--command-property',
        'group.protocol=consumer',
        '--command-property',
        'auto.commit.interval.ms=200',
      ],
    ],
    ['share', 'kafka-console-share-consumer', []],
  ] as const)('a %s group has its true state, members and position', async (type, tool, options) => {
    const name = `typed-${type}`;
    const watcher = await staged(name);
    const client = kafka.startTool(tool, ['--topic', name, '--group', name, ...options]);
    // A share group begins at the end of the log, and has a position once it has read from there.
    const producer = kafka.stage.startProducer({ topic: name, rate: 5 });
    await until(watcher, 'a position', () => watcher.subscription(name, name));
    await producer.stop();
    await until(
      watcher,
      'the client to read',
      () => watcher.subscription(name, name).lag === 0n && watcher.group(name).state === 'Stable',
    );
    expect(watcher.group(name)).toMatchObject({
      type,
      members: [{ assignment: [{ topic: name, partitions: [0] }] }],
    });
    await client.stop('SIGKILL');
    await kafka.stage.produce(name, { count: 7 });
    expect((await watcher.poll()).subscription(name, name)).toMatchObject({ lag: 7n, status: 'ok' });
  });

  it('a share group is listed with its assignment, and without a position where it has not started', async () => {
    const name = 'unstarted';
    const watcher = await staged(name, 2);
    const client = kafka.startTool('kafka-console-share-consumer', ['--topic', name, '--group', name]);
    await until(watcher, 'the assignment', () => watcher.group(name).members?.[0]?.assignment.length);
    expect(watcher.group(name)).toMatchObject({
      type: 'share',
      members: [{ assignment: [{ topic: name, partitions: [0, 1] }] }],
      commits: [],
      error: null,
    });

    await waitFor('a position', async () => {
      await kafka.stage.produce(name, { partition: 1 });
      return (await watcher.poll()).group(name).commits?.length;
    });
    expect(watcher.group(name)).toMatchObject({
      members: [{ assignment: [{ topic: name, partitions: [0, 1] }] }],
      commits: [{ partition: 1 }],
      error: null,
    });
    await client.stop();
    await until(watcher, 'the member to leave', () => watcher.group(name).members?.length === 0);
    expect(watcher.snapshot).toMatchObject({ groups: [{ commits: [{ partition: 1 }] }], problems: [] });
  });

  it('a group whose only commits are negative does not look as if they were deleted', async () => {
    const watcher = await staged('negative');
    await kafka.stage.commit('negative', 'negative', -1);
    expect((await watcher.poll()).group('negative')).toMatchObject({
      commits: [],
      error: expect.stringContaining('negative offsets'),
    });
  });

  it('reads the commits of chosen groups again', async () => {
    const watcher = await staged('again');
    const ids = ['again-moved', 'again-deleted', 'again-unasked'];
    for (const id of ids) await kafka.stage.commit(id, 'again', 2);
    const groups = await watcher.poll().then(() => ids.map((id) => watcher.group(id)));
    for (const id of ids) await kafka.stage.commit(id, 'again', 7);
    await kafka.stage.deleteGroup('again-deleted');
    await watcher.source.rereadCommits(groups.slice(0, 2), 30_000);
    expect(groups).toMatchObject([
      { commits: [{ offset: 7n }], error: null },
      { commits: [], error: null },
      { commits: [{ offset: 2n }] },
    ]);
  });

  it('a streams group has its true state, and its tasks as partitions', async () => {
    const watcher = await staged('typed-streams', 2);
    await kafka.stage.commit('typed-streams', 'typed-streams', [3, 4]);
    await joinStreamsGroup(kafka.brokers[0]!, 'typed-streams', 'typed-streams');
    expect((await watcher.poll()).group('typed-streams')).toMatchObject({
      type: 'streams',
      state: 'Stable',
      members: [{ assignment: [{ topic: 'typed-streams', partitions: [0, 1] }] }],
    });
    expect(watcher.subscription('typed-streams', 'typed-streams')).toMatchObject({ lag: 13n, members: 1 });
  });

  it('groups of other protocols are skipped, and an unreadable assignment is empty', async () => {
    const watcher = await staged('foreign');
    for (const protocol of ['sr', 'connect', 'consumer']) {
      await joinClassicGroup(
        kafka.brokers[0]!,
        `foreign-${protocol}`,
        protocol,
        Buffer.from('{"master":"elected"}'),
      );
    }
    expect((await watcher.poll()).snapshot.groups).toMatchObject([
      { id: 'foreign-consumer', members: [{ assignment: [] }], error: null },
    ]);
  });

  it('keeps any group name, and tells a deleted group from an unread one', async () => {
    const watcher = await staged('names');
    const name = 'names/#%"<b>\n=😀';
    await kafka.stage.commit(name, 'names', 3);
    expect((await watcher.poll()).group(name).commits).toEqual([
      { topic: 'names', partition: 0, offset: 3n },
    ]);
    await kafka.stage.deleteGroup(name);
    expect((await watcher.poll()).snapshot).toMatchObject({ groups: [], groupListComplete: true });
    expect(watcher.subscription(name, 'names')).toMatchObject({ commitsGoneAt: expect.any(Number), lag: 7n });
    await kafka.stage.commit(name, 'names', 5);
    expect((await watcher.poll()).subscription(name, 'names')).toMatchObject({
      commitsGoneAt: null,
      lag: 5n,
    });
  });

  it('reads the last stable offset only while it can explain a commit that stands still', async () => {
    const watcher = await staged('open');
    const lastStable = async (): Promise<bigint | null> =>
      (await watcher.poll()).topic('open').partitions[0]!.lastStable;
    const transaction = await kafka.stage.beginTransaction('open', { count: 5 });
    await kafka.stage.commit('open', 'open', 4);
    expect(await lastStable()).toBe(10n);
    await kafka.stage.commit('open', 'open', 10);
    expect([await lastStable(), await lastStable(), await lastStable()]).toEqual([null, 10n, 10n]);
    expect(watcher.subscription('open', 'open').partitions).toMatchObject([
      { end: 15n, blockedByTransaction: true },
    ]);
    await transaction.commit();
    // A read that the marker lands in sees the transaction closed at the old end, and never asks again.
    const other = watchers.watch(scopedTo('open', kafka.settings()));
    await until(other, 'the marker', () => other.topic('open').partitions[0]?.end === 16n);
    await waitFor('the transaction to close', async () => (await lastStable()) === 16n);
    expect(await lastStable()).toBeNull();
  });
});

it('10,000 throw-away groups are filtered out, or capped with a warning', async () => {
  await staged('crowd');
  await kafka.stage.startConsumer({ group: 'crowd-z-live', topics: ['crowd'] });
  const commits = Array.from({ length: 10_000 }, (_, index) => ({
    group: `crowd-tmp-${index}`,
    topic: 'crowd',
    offsets: [1n],
  }));
  await commitMany(kafka.brokers[0]!, commits);
  const settings = scopedTo('crowd', kafka.settings());

  const filtered = await watchers
    .watch({ ...settings, groups: { include: ['crowd*'], exclude: ['*-tmp-*'] } })
    .poll();
  expect(filtered.snapshot).toMatchObject({
    groups: [{ id: 'crowd-z-live' }],
    groupListComplete: true,
    problems: [],
  });

  const capped = await watchers.watch({ ...settings, maxGroups: 100 }).poll();
  expect(capped.snapshot.groups).toHaveLength(100);
  expect(capped.group('crowd-z-live').members).toHaveLength(1);
  expect(capped.snapshot).toMatchObject({
    groupListComplete: false,
    problems: [{ kind: 'cap', input: 'groups' }],
  });
});
