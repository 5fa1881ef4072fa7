import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ClusterSettings, type ClusterSnapshot, DAY, defaultClusterSettings } from '@tideline/core';
import { expect, it, onTestFinished } from 'vitest';
import {
  DescribeConfigs,
  DescribeLogDirs,
  DescribeShareGroupOffsets,
  EARLIEST_TIMESTAMP,
  ListGroups,
  ListOffsets,
  Metadata,
  OffsetFetch,
} from '../messages';
import { listenOnLoopback } from '../testing/loopback';
import { ScriptedBroker } from '../testing/scripted-broker';
import { defineApi } from '../wire/api';
import { ErrorCode } from '../wire/error-codes';
import { ZERO_UUID } from '../wire/schema';
import { openClusterSource } from './cluster-reader';
import { ConnectionPool } from './connection-pool';
import { Quota } from './quota';
import { TimeLimit } from './time-limit';

/** One topic of one partition and one group, on a service that offers neither sizes nor settings. */
async function managedService(log = { start: 0n, errorCodes: [] as number[] }): Promise<ScriptedBroker> {
  const broker = await ScriptedBroker.start();
  onTestFinished(broker.server.close);
  const partitions = [{ errorCode: 0, partition: 0, leader: 0 }];
  return broker
    .on(Metadata, () => ({
      clusterId: 'managed',
      brokers: [{ id: 0, host: '127.0.0.1', port: broker.server.port }],
      topics: [{ errorCode: 0, name: 'orders', id: ZERO_UUID, internal: false, partitions }],
    }))
    .on(ListGroups, () => ({
      errorCode: 0,
      groups: [{ id: 'billing', protocolType: '', state: 'Empty', type: '' }],
    }))
    .on(OffsetFetch, () => ({
      groups: [
        {
          id: 'billing',
          errorCode: 0,
          topics: [{ name: 'orders', partitions: [{ partition: 0, offset: 100n, errorCode: 0 }] }],
        },
      ],
    }))
    .on(ListOffsets, ({ topics }) => {
      const offset = topics[0]?.partitions[0]?.timestamp === EARLIEST_TIMESTAMP ? log.start : 100n;
      const errorCode = log.errorCodes.shift() ?? 0;
      return {
        topics: [{ name: 'orders', partitions: [{ partition: 0, errorCode, offset, timestamp: -1 }] }],
      };
    });
}

function reader(
  brokers: string[],
  overrides: Partial<ClusterSettings> = {},
): (timeoutMs?: number) => Promise<ClusterSnapshot> {
  const source = openClusterSource({ ...defaultClusterSettings('default', brokers), ...overrides });
  onTestFinished(() => source.close());
  return (timeoutMs = 30_000) => source.read({ timeoutMs, knownTopics: [], knownGroups: [] });
}

function directoryOf(sizeBytes: number) {
  const topics = [{ name: 'orders', partitions: [{ partition: 0, sizeBytes, future: false }] }];
  return { errorCode: 0, path: '/data', totalBytes: 10_000, usableBytes: 5000, topics };
}

it('reads the rest where sizes and settings are not offered, with retention from the config', async () => {
  const { server } = await managedService();
  const assumedRetention = [{ topic: 'ord*', retentionMs: DAY, retentionBytes: 'unlimited' as const }];
  const snapshot = await reader([server.address], { assumedRetention })();
  expect(snapshot.topics).toMatchObject([
    {
      id: null,
      config: { retentionMs: DAY, source: 'config' },
      partitions: [{ start: 0n, end: 100n, replicas: [], error: null }],
    },
  ]);
  expect(snapshot.groups).toMatchObject([{ commits: [{ offset: 100n }] }]);
  expect(snapshot.problems.map(({ kind, input }) => `${kind} ${input}`).sort()).toEqual([
    'coverage-gap broker-config',
    'coverage-gap sizes',
    'coverage-gap topic-config',
  ]);
});

it('takes an old broker’s empty list of directories as a refusal, not as size 0', async () => {
  const broker = await managedService();
  broker.on(DescribeLogDirs, () => ({ errorCode: 0, directories: [] }), { min: 0, max: 2 });
  const snapshot = await reader([broker.server.address])();
  expect(snapshot.topics[0]?.partitions[0]?.replicas).toEqual([]);
  expect(snapshot.problems).toContainEqual({
    kind: 'coverage-gap',
    input: 'sizes',
    message: expect.stringContaining('Describe ACL'),
  });
});

it('does not take settings that are left out as unlimited', async () => {
  const broker = await managedService();
  broker.on(DescribeConfigs, ({ resources }) => ({
    resources: resources.map(({ name }) => ({ name, errorCode: 0, configs: [] })),
  }));
  const { topics } = await reader([broker.server.address])();
  expect(topics).toMatchObject([{ config: null, configError: expect.stringContaining('withholds') }]);
});

it('reports an offline directory and keeps the other', async () => {
  const broker = await managedService();
  const offline = {
    errorCode: ErrorCode.KAFKA_STORAGE_ERROR,
    path: '/bad',
    totalBytes: -1,
    usableBytes: -1,
    topics: [],
  };
  broker.on(DescribeLogDirs, () => ({ errorCode: 0, directories: [offline, directoryOf(700)] }));
  const { volumes } = await reader([broker.server.address])();
  expect(volumes).toMatchObject([
    { freeBytes: null, error: expect.stringContaining('offline') },
    { freeBytes: 5000, error: null },
  ]);
});

it('never pairs the size from before a deletion with the start from after it', async () => {
  const log = { start: 0n, errorCodes: [] };
  const broker = await managedService(log);
  let deleting = false;
  broker.on(DescribeLogDirs, () => {
    const directories = [directoryOf(1000 - 10 * Number(log.start))];
    if (deleting) log.start = 60n;
    return { errorCode: 0, directories };
  });
  const read = reader([broker.server.address]);
  await read();
  deleting = true;
  expect((await read()).topics[0]?.partitions).toMatchObject([
    { start: 60n, replicas: [{ sizeBytes: 400 }] },
  ]);
});

it.each(['sizes', 'groups'])(
  'pairs a size with the end of its own time when the %s are slow',
  async (slow) => {
    const broker = await managedService();
    let end = 100n;
    let lagging = false;
    async function writeWhileAnswering(what: string): Promise<void> {
      if (!lagging || what !== slow) return;
      lagging = false;
      await sleep(400);
      end = 200n;
    }
    broker
      .on(ListGroups, () => writeWhileAnswering('groups').then(() => ({ errorCode: 0, groups: [] })))
      .on(DescribeLogDirs, async () => {
        await writeWhileAnswering('sizes');
        return { errorCode: 0, directories: [directoryOf(10 * Number(end))] };
      })
      .on(ListOffsets, ({ topics }) => {
        const offset = topics[0]?.partitions[0]?.timestamp === EARLIEST_TIMESTAMP ? 0n : end;
        return {
          topics: [{ name: 'orders', partitions: [{ partition: 0, errorCode: 0, offset, timestamp: -1 }] }],
        };
      });
    const read = reader([broker.server.address]);
    await read();
    lagging = true;
    expect((await read()).topics[0]?.partitions).toMatchObject([
      { end: 200n, replicas: [{ sizeBytes: 2000 }] },
    ]);
  },
);

it('asks again when a new leader is not ready, and says why if it stays so', async () => {
  const log = { start: 0n, errorCodes: [0, ErrorCode.OFFSET_NOT_AVAILABLE] };
  const read = reader([(await managedService(log)).server.address]);
  expect((await read()).topics[0]?.partitions).toMatchObject([{ end: 100n, error: null }]);
  log.errorCodes = Array(4).fill(ErrorCode.NOT_LEADER_OR_FOLLOWER);
  expect((await read()).topics[0]?.partitions).toMatchObject([
    { end: null, error: expect.stringContaining('NOT_LEADER') },
  ]);
});

it('keeps what it has read when the time limit passes', async () => {
  const broker = await managedService();
  broker.on(DescribeConfigs, () => null);
  const snapshot = await reader([broker.server.address])(3000);
  expect(snapshot.topics).toMatchObject([
    { configError: expect.stringContaining('no answer'), partitions: [{ end: 100n }] },
  ]);
  expect(snapshot.problems).toContainEqual(
    expect.objectContaining({ kind: 'unreachable', input: 'topic-config' }),
  );
});

it('reconnects unnoticed after the broker has dropped its connection', async () => {
  const { server } = await managedService();
  const read = reader([server.address]);
  await read();
  server.dropConnections();
  expect(await read()).toMatchObject({ error: null, brokers: [{ error: null }] });
});

it('passes over a silent bootstrap address', async () => {
  const silent = await listenOnLoopback(createServer());
  onTestFinished(silent.close);
  const snapshot = await reader([silent.address, (await managedService()).server.address])(10_000);
  expect(snapshot).toMatchObject({ error: null, topics: [{ partitions: [{ end: 100n }] }] });
});

it('does not believe a broker that knows no brokers yet', async () => {
  const broker = await managedService();
  broker.on(Metadata, () => ({ clusterId: 'managed', brokers: [], topics: [] }));
  expect(await reader([broker.server.address])()).toMatchObject({
    error: expect.stringContaining('still starting'),
    deletedTopics: [],
  });
});

it('gives one line for a cluster that is down, or a client file that is missing', async () => {
  const { server } = await managedService();
  await server.close();
  expect((await reader([server.address])()).error).toBe(
    `Cannot reach Kafka at ${server.address}: connection refused`,
  );
  expect((await reader([server.address], { commandConfig: 'missing.properties' })()).error).toMatch(
    /^.*missing\.properties.*$/,
  );
});

it('cannot send a request that is not on the read-only list', async () => {
  const broker = await managedService();
  const versions = { min: 0, max: 0 };
  const DeleteTopics = defineApi({
    name: 'DeleteTopics',
    key: 20,
    versions,
    flexibleSince: null,
    request: {},
    response: {},
  });
  const pool = new ConnectionPool(async () => ({}), new Quota());
  const address = { host: '127.0.0.1', port: broker.server.port };
  await expect(pool.send(address, DeleteTopics, {}, new TimeLimit(1000))).rejects.toThrow(
    /not a read-only request/,
  );
  expect(broker.received).toEqual([]);
});

it('asks nothing about a topic or group that the filters leave out', async () => {
  const broker = await managedService();
  const everything = { include: [], exclude: ['*'] };
  await reader([broker.server.address], { topics: everything, groups: everything })();
  expect(new Set(broker.received.map(({ name }) => name))).toEqual(
    new Set(['ApiVersions', 'Metadata', 'ListGroups']),
  );
});

it('a share group with nothing left is at the end, and steps back only when it is reset', async () => {
  const broker = await managedService();
  const stored = { partition: 0, offset: 90n, lag: 0n, errorCode: 0 };
  const listed = { id: 'workers', protocolType: 'share', state: 'Empty', type: 'Share' };
  broker.on(ListGroups, () => ({ errorCode: 0, groups: [listed] }));
  broker.on(DescribeShareGroupOffsets, () => ({
    groups: [{ id: 'workers', errorCode: 0, topics: [{ name: 'orders', partitions: [stored] }] }],
  }));
  const read = reader([broker.server.address]);
  const positionAfter = async (change: Partial<typeof stored>): Promise<bigint | undefined> => {
    Object.assign(stored, change);
    return (await read()).groups[0]?.commits?.[0]?.offset;
  };
  expect(await positionAfter({ lag: 10n })).toBe(90n);
  expect(await positionAfter({ lag: 0n })).toBe(100n);
  expect(await positionAfter({ lag: 5n })).toBe(100n);
  expect(await positionAfter({ offset: 20n, lag: 80n })).toBe(20n);
});
