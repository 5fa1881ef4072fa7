import { DAY, HOUR } from '@tideline/core';
import {
  type Acl,
  commitMany,
  createManyTopics,
  freePort,
  type LabKafka,
  MONITOR_ACLS,
  startKafka,
} from '@tideline/lab';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type CountingProxy, startCountingProxy } from '../testing/counting-proxy';
import { scopedTo, Watchers } from '../testing/watcher';

let kafka: LabKafka;
let proxy: CountingProxy;
let deadEnd: string;
const watchers = new Watchers();

beforeAll(async () => {
  deadEnd = `127.0.0.1:${await freePort()}`;
  kafka = await startKafka({
    users: ['monitor', 'limited', 'denied', 'nobody', 'groupless'],
    properties: { 'auto.create.topics.enable': true, 'log.index.size.max.bytes': 4096 },
    listeners: {
      ASTRAY: { protocol: 'PLAINTEXT', advertise: () => deadEnd },
      PROXIED: {
        protocol: 'PLAINTEXT',
        async advertise({ ports }) {
          proxy = await startCountingProxy(ports.PROXIED!);
          return proxy.address;
        },
      },
    },
  });
});

afterAll(async () => {
  await watchers.close();
  await proxy?.close();
  await kafka?.stop();
});

/** Ten records, of which the group of the same name has read four. */
async function stage(name: string): Promise<void> {
  await kafka.stage.createTopic(name, { config: { 'retention.ms': DAY } });
  await kafka.stage.produce(name, { count: 10 });
  await kafka.stage.commit(name, name, 4);
}

describe.concurrent('one real broker', () => {
  it('gives everything to Describe and DescribeConfigs alone, and a changed retention at the next poll', async () => {
    await Promise.all([stage('all'), kafka.stage.addAcls('monitor', MONITOR_ACLS)]);
    const watcher = await watchers.watch(kafka.settings('monitor')).poll();
    expect(watcher.snapshot.brokers).toMatchObject([
      { retentionCheckIntervalMs: 1000, commitRetentionMs: 7 * DAY },
    ]);
    expect(watcher.snapshot.volumes[0]?.freeBytes).toBeGreaterThan(0);
    expect(watcher.topic('__consumer_offsets').internal).toBe(true);
    expect(watcher.topic('all').partitions[0]?.replicas[0]?.sizeBytes).toBeGreaterThan(1000);
    expect(watcher.subscription('all', 'all')).toMatchObject({ status: 'ok', lag: 6n, windowMs: DAY });
    await kafka.stage.alterTopic('all', { 'retention.ms': HOUR });
    expect((await watcher.poll()).subscription('all', 'all').windowMs).toBe(HOUR);
  });

  it('finds offsets by timestamp, in the order asked', async () => {
    const at = Date.now() - HOUR;
    await kafka.stage.createTopic('find', { partitions: 3 });
    await kafka.stage.produce('find', {
      count: 5,
      partition: 'all',
      timestamp: (index) => at + index * 1000,
    });
    const { source } = await watchers.watch(scopedTo('find', kafka.settings())).poll();
    const queries = [
      [2, at + 1500],
      [0, 'largest'],
      [9, 0],
      [1, at + 5000],
    ] as const;
    expect(
      await source.findOffsets(
        queries.map(([partition, timestamp]) => ({ topic: 'find', partition, timestamp })),
        30_000,
      ),
    ).toMatchObject([
      { kind: 'found', offset: 2n, timestamp: at + 2000 },
      { kind: 'found', timestamp: at + 4000 },
      { kind: 'error' },
      { kind: 'none' },
    ]);
  });

  it('a topic re-created between polls is a new series, and its unread records a loss', async () => {
    await stage('recreated');
    const watcher = await watchers.watch(scopedTo('recreated', kafka.settings())).poll();
    const { topicId } = watcher.assessment.topics[0]!;
    await kafka.stage.deleteTopic('recreated');
    await kafka.stage.createTopic('recreated');
    await kafka.stage.produce('recreated', { count: 20 });
    const { topics, events, losses } = (await watcher.poll()).assessment;
    expect(topics[0]?.topicId).not.toBe(topicId);
    expect(events).toContainEqual(expect.objectContaining({ kind: 'topic-recreated' }));
    expect(losses).toMatchObject([{ topicId, ranges: [{ from: 4n, to: 10n, cause: 'topic-deleted' }] }]);
  });

  it('denied sizes and settings are gaps, and retention can come from the config', async () => {
    const acls = MONITOR_ACLS.filter(
      ({ resource, operation }) => resource !== 'cluster' && operation === 'Describe',
    );
    await Promise.all([stage('withheld'), stage('withheld-assumed'), kafka.stage.addAcls('limited', acls)]);
    const assumedRetention = [{ topic: '*-assumed', retentionMs: DAY, retentionBytes: 1_000_000 }];
    const watcher = await watchers
      .watch({ ...scopedTo('withheld', kafka.settings('limited')), assumedRetention })
      .poll();
    expect(watcher.subscription('withheld-assumed', 'withheld-assumed')).toMatchObject({
      status: 'ok',
      limit: 'retention.ms',
      sizeLimitChecked: false,
    });
    expect(watcher.subscription('withheld', 'withheld')).toMatchObject({
      status: 'unknown',
      lag: 6n,
      reason: expect.stringContaining('DescribeConfigs ACL'),
    });
    expect(watcher.assessment.topics.map(({ sizeBytes }) => sizeBytes)).toEqual([null, null]);
    expect(new Set(watcher.snapshot.problems.map(({ kind, input }) => `${kind} ${input}`))).toEqual(
      new Set(['coverage-gap sizes', 'coverage-gap topic-config', 'coverage-gap broker-config']),
    );
  });

  it('a forbidden group or topic fails alone, names its ACL, and is not taken as deleted', async () => {
    await Promise.all([
      stage('barred-group'),
      stage('barred-topic'),
      stage('barred-open'),
      kafka.stage.addAcls('denied', MONITOR_ACLS),
    ]);
    const watcher = await watchers.watch(scopedTo('barred', kafka.settings('denied'))).poll();
    const denials: Acl[] = [
      { resource: 'group', name: 'barred-group', operation: 'Describe', deny: true },
      { resource: 'topic', name: 'barred-topic', operation: 'Describe', deny: true },
    ];
    await kafka.stage.addAcls('denied', denials);
    const check = async (): Promise<void> => {
      expect((await watcher.poll()).assessment).toMatchObject({ losses: [], events: [] });
      expect(watcher.subscription('barred-open', 'barred-open').status).toBe('ok');
      for (const name of ['barred-group', 'barred-topic']) {
        expect(watcher.subscription(name, name)).toMatchObject({
          status: 'unknown',
          commitsGoneAt: null,
          reason: expect.stringContaining('Describe ACL'),
        });
      }
    };
    await check();
    // Without this right the broker no longer even lists the forbidden group.
    await kafka.stage.removeAcls('denied', [{ resource: 'cluster', operation: 'Describe' }]);
    await check();
  });

  it('an advertised address that cannot be reached is named', async () => {
    const { snapshot } = await watchers
      .watch({ ...kafka.settings(), brokers: kafka.addresses('ASTRAY') })
      .poll();
    expect(snapshot.error).toBe(
      `Bootstrap worked; broker 1 advertises ${deadEnd}, which is unreachable: connection refused`,
    );
  });

  it('credentials without ACLs are not an empty, healthy cluster', async () => {
    await Promise.all([
      stage('unshared'),
      kafka.stage.addAcls('groupless', [{ resource: 'topic', operation: 'Describe' }]),
    ]);
    for (const [user, input] of [
      ['nobody', 'topics'],
      ['groupless', 'groups'],
    ]) {
      const { assessment } = await watchers.watch(kafka.settings(user)).poll();
      expect(assessment.problems).toContainEqual({
        kind: 'forbidden',
        input,
        message: expect.stringContaining('ACL'),
      });
    }
  });

  it('names a wrong password, and SASL on one side only', async () => {
    const secured = kafka.settings('monitor');
    const errorWith = async (change: object): Promise<string | null> =>
      (await watchers.watch({ ...secured, ...change }).poll()).snapshot.error;
    const refused = await errorWith({
      properties: { ...secured.properties, 'sasl.password': 'not-the-secret' },
    });
    expect(refused).toMatch(/^Cannot reach Kafka at .*SASL PLAIN authentication failed.*$/);
    expect(refused).not.toContain('not-the-secret');
    expect(await errorWith({ properties: {} })).toContain('may require SASL');
    expect(await errorWith({ brokers: kafka.brokers })).toContain('does not use SASL');
  });
});

it('a deleted topic stays deleted although auto-creation is on, and only reads are sent', async () => {
  await stage('deleted');
  const watcher = await watchers
    .watch({ ...scopedTo('deleted', kafka.settings()), brokers: [proxy.address] })
    .poll();
  await kafka.stage.deleteTopic('deleted');
  for (let round = 0; round < 3; round++) {
    const snapshot = await watcher.source.read({
      timeoutMs: 60_000,
      knownTopics: ['deleted'],
      knownGroups: ['deleted', 'deleted-never'],
    });
    expect(snapshot).toMatchObject({ topics: [], deletedTopics: ['deleted'] });
  }
  await expect(kafka.stage.createTopic('deleted')).resolves.toBeUndefined();
  const everything = await watchers.watch(kafka.settings()).poll();
  expect(everything.snapshot.topics.map(({ name }) => name)).not.toContain('__share_group_state');
  const readOnlyKeys = [2, 3, 9, 15, 16, 18, 32, 35, 90];
  expect([...new Set(proxy.requests)].sort((a, b) => a - b)).toEqual(readOnlyKeys);
});

it('3,000 topics behind 70 ms take as few requests and round trips as 300', async () => {
  const names = Array.from({ length: 3000 }, (_, index) => `wide-${String(index).padStart(4, '0')}`);
  await createManyTopics(kafka.brokers[0]!, names);
  await commitMany(
    kafka.brokers[0]!,
    names.map((name) => ({ group: name, topic: name, offsets: [0n] })),
  );
  proxy.latencyMs = 70;
  const warmPoll = async (
    prefix: string,
  ): Promise<{ subscriptions: number; requests: number; roundTrips: number }> => {
    const watcher = await watchers
      .watch({ ...scopedTo(prefix, kafka.settings()), brokers: [proxy.address] })
      .poll();
    Object.assign(proxy, { requests: [], roundTrips: 0 });
    const { subscriptions } = (await watcher.poll()).assessment;
    return {
      subscriptions: subscriptions.filter(({ status }) => status === 'ok').length,
      requests: proxy.requests.length,
      roundTrips: proxy.roundTrips,
    };
  };
  const [tenth, whole] = [await warmPoll('wide-???0'), await warmPoll('wide')];
  expect([tenth.subscriptions, whole.subscriptions]).toEqual([300, 3000]);
  expect(whole.requests).toBe(tenth.requests);
  expect(whole.requests).toBeLessThanOrEqual(20);
  expect(whole.roundTrips).toBeLessThanOrEqual(8);
}, 400_000);
