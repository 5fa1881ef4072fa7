import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { type ConnectSettings, DAY, emptyClusterMemory } from '@tideline/core';
import { ListedCluster, NOW } from '@tideline/core/testing';
import { freePort, issueCertificate } from '@tideline/lab';
import { temporaryFolder } from '@tideline/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectSource } from './connect-source';

const SECRET = 'hunter2';
const NO_ROUTE = { error_code: 404, message: 'HTTP 404 Not Found' };
const TRACE = [
  `org.apache.kafka.connect.errors.ConnectException: cannot log in with ${SECRET}`,
  '\tat org.example.Task.put(Task.java:1)',
  'Caused by: java.sql.SQLException: the record was',
  `Caused by: record.${SECRET}Exception`,
  '\t... 11 more',
].join('\n');

type Config = Record<string, string>;

function connector(type: string, config: Config, state = 'RUNNING', tasks = [state]) {
  return {
    info: { type, config: { 'connection.password': SECRET, ...config } },
    status: {
      connector: { state },
      tasks: tasks.map((state, id) => ({ id, state, ...(state === 'FAILED' && { trace: TRACE }) })),
    },
  };
}

const MIRROR = {
  'connector.class': 'org.apache.kafka.connect.mirror.MirrorSourceConnector',
  'source.cluster.alias': 'east',
  'target.cluster.alias': 'west',
};
const mirror = (config: Config = {}, state?: string) => connector('source', { ...MIRROR, ...config }, state);
const failedSink = (config: Config = { topics: 'orders' }) =>
  connector('sink', config, 'RUNNING', ['FAILED']);
const copied = (topic: string, offset: number, cluster = 'east') => ({
  partition: { cluster, topic, partition: 0 },
  offset: { offset },
});
const provided = (key: string) => `$\{env:${key}}`;

function sourceAt(url: string, more: Partial<ConnectSettings> = {}) {
  const source = connectSource({
    type: 'connect',
    name: 'dr',
    url,
    sourceAlias: null,
    login: null,
    ca: null,
    ...more,
  });
  return () => source.read(new AbortController().signal);
}

async function serve(listener: RequestListener, tls?: ServerOptions): Promise<string> {
  const server = (tls ? createTlsServer(tls, listener) : createServer(listener)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A connector's offsets, or the status and body to answer with. */
type Offsets = Record<string, object[] | { status: number; body: unknown }>;

function worker(connectors: object, offsets: Offsets = {}, clusterId = 'other'): RequestListener {
  return ({ url = '' }, response) => {
    const name = /^\/connectors\/([^/]+)\/offsets$/.exec(url)?.[1];
    const stored = offsets[decodeURIComponent(name ?? '')] ?? [];
    if (url === '/') response.end(JSON.stringify({ kafka_cluster_id: clusterId }));
    else if (url === '/connectors?expand=status&expand=info') response.end(JSON.stringify(connectors));
    else if (name === undefined) response.writeHead(404).end(JSON.stringify(NO_ROUTE));
    else if (Array.isArray(stored)) response.end(JSON.stringify({ offsets: stored }));
    else response.writeHead(stored.status).end(JSON.stringify(stored.body));
  };
}

async function read(connectors: object, offsets: Offsets = {}, more: Partial<ConnectSettings> = {}) {
  return sourceAt(await serve(worker(connectors, offsets)), more)();
}

describe('a mirror', () => {
  test('is at the offset after the last that it copied', async () => {
    const offsets = {
      'a/b ?#%': [copied('orders', 41), copied('reset', -1), { ...copied('deleted', 0), offset: null }],
    };
    expect(await read({ 'a/b ?#%': mirror({}, 'PAUSED') }, offsets)).toMatchObject({
      error: null,
      readers: [
        {
          name: 'dr/a/b ?#%',
          readerType: 'mirror-maker',
          state: 'paused',
          positions: [{ topic: 'orders', partition: 0, offset: 42n }],
        },
      ],
    });
  });

  test('has no position under an earlier alias, or on a topic that was taken off its list', async () => {
    const offsets = { m: [copied('orders', 1, 'old'), copied('dropped', 1), copied('heartbeats', 1)] };
    const { readers } = await read({ m: mirror({ topics: 'orders' }) }, offsets);
    expect(readers[0]?.positions).toMatchObject([{ topic: 'heartbeats' }]);
  });

  const TOPICS = [
    'orders',
    'orders-eu',
    'west.orders',
    'north.west.orders',
    '__consumer_offsets',
    'mm2.internal',
  ];
  test.each<[Config, string[]]>([
    [{}, ['orders', 'orders-eu']],
    [{ topics: 'other, orders' }, ['orders']],
    [{ topics: '(?i)ORD.*', 'topics.exclude': String.raw`.*\-eu` }, ['orders']],
    [
      { 'replication.policy.class': 'org.apache.kafka.connect.mirror.IdentityReplicationPolicy' },
      TOPICS.slice(0, 4),
    ],
    [{ 'source.consumer.auto.offset.reset': 'latest' }, []],
    [{ 'topic.filter.class': 'com.example.Filter' }, []],
    [{ topics: '(?!x).*' }, []],
    [{ enabled: 'false' }, []],
  ])('with %j owes %j', async (config, owed) => {
    const { readers } = await read({ m: mirror(config) });
    expect(TOPICS.filter((topic) => readers[0]?.owes?.(topic))).toEqual(owed);
  });

  test('keeps every position where its list cannot be worked out', async () => {
    const { readers } = await read(
      { m: mirror({ topics: provided('TOPICS') }) },
      { m: [copied('orders', 1)] },
    );
    expect(readers[0]?.positions).toHaveLength(1);
  });

  test.each([
    [{ status: 404, body: NO_ROUTE }, /Kafka 3\.5 or newer.*pushed\.md/],
    [{ status: 404, body: { message: 'Connector bad not found' } }, /no longer has/],
    [{ status: 500, body: { message: SECRET } }, /HTTP 500; see the worker's log$/],
    [[copied('orders', 2 ** 60)], /not what Kafka Connect/],
  ])('whose offsets are %j fails no other', async (bad, message) => {
    const findings = await read(
      { bad: mirror(), odd: { info: 1 }, good: mirror() },
      { bad, good: [copied('orders', 0)] },
    );
    expect(findings).toMatchObject({
      error: 'connector odd: its settings or status cannot be read',
      readers: [
        { positions: null, error: expect.stringMatching(message) },
        { positions: [{ offset: 1n }], error: null },
      ],
    });
  });

  test.each([
    [null, [], expect.stringContaining('several clusters (east, north); set sourceAlias')],
    ['north', ['dr/b'], null],
    ['west', [], null],
    ['nroth', [], expect.stringContaining('no MirrorMaker connector has the alias nroth, only east, north')],
  ])('of several clusters is picked by the alias %s', async (sourceAlias, names, error) => {
    const connectors = {
      a: mirror(),
      b: mirror({ 'source.cluster.alias': 'north' }),
      beats: mirror({ 'connector.class': 'MirrorHeartbeatConnector' }),
      sink: failedSink(),
    };
    expect(await read(connectors, {}, { sourceAlias })).toMatchObject({
      readers: names.map((name) => ({ name })),
      notes: [{ group: 'connect-sink' }],
      error,
    });
  });
});

describe('a sink', () => {
  test("that has failed gives its exception's class, and nothing else of its trace or settings", async () => {
    const findings = await read({
      s: connector('sink', { topics: 'a' }, 'RUNNING', ['FAILED', 'RUNNING', 'FAILED']),
    });
    expect(findings.notes[0]?.failure?.summary).toBe(
      'Tasks 0, 2 of connector s have failed with SQLException.',
    );
    expect(JSON.stringify(findings)).not.toContain(SECRET);
  });

  test('whose plugin is missing has failed without a task', async () => {
    const { notes } = await read({ s: connector('unknown', { topics: 'a' }, 'FAILED', []) });
    expect(notes[0]?.failure?.summary).toBe('Connector s has failed.');
  });

  test.each<[Config, string[]]>([
    [{ topics: 'a.b , c' }, ['a.b', 'c']],
    [{ topics: '', 'topics.regex': 'a.b{1,2}' }, ['a.b', 'axb']],
    [{ 'topics.regex': '(a+)+b' }, []],
    [{ topics: 'c', 'consumer.override.auto.offset.reset': 'latest' }, []],
  ])('with %j owes %j', async (config, owed) => {
    const { notes, error } = await read({ s: failedSink(config) });
    expect(['a.b', 'axb', 'c', 'a'.repeat(249)].filter((topic) => notes[0]?.owes(topic))).toEqual(owed);
    expect(error).toBeNull();
  });

  test.each<Config>([
    { 'topics.regex': '(?!x).*' },
    { topics: 'a', 'consumer.override.group.id': provided('GROUP') },
  ])('with %j is a fault only once it has failed', async (config) => {
    const { error } = await read({ well: connector('sink', config), ill: failedSink(config) });
    expect(error).toMatch(
      /^connector ill: it is not reading, and Tideline cannot work out its (topics|group)/,
    );
  });

  test('that runs does not hide a failed one of the same group', async () => {
    const shared = { 'consumer.override.group.id': 'g' };
    const running = connector('sink', { ...shared, topics: 'b' });
    const { notes } = await read({ a: running, b: failedSink({ ...shared, topics: 'a' }), c: running });
    expect(notes).toMatchObject([
      { group: 'g', failure: { summary: expect.stringContaining('connector b') } },
    ]);
    expect(['a', 'b'].filter((topic) => notes[0]?.owes(topic))).toEqual(['a']);
  });
});

describe('a worker', () => {
  test('is reached under a path, with a login and a private authority', async () => {
    const folder = temporaryFolder();
    const authority = await issueCertificate(folder, '/CN=authority', null);
    const own = await issueCertificate(folder, '/CN=worker', authority, { alternativeName: 'IP:127.0.0.1' });
    const url = await serve(
      (request, response) => {
        request.url = request.url?.startsWith('/api/') ? request.url.slice(4) : '/nowhere';
        if (request.headers.authorization === `Basic ${btoa(`me:${SECRET}`)}`)
          worker({ m: mirror() })(request, response);
        else response.writeHead(401).end();
      },
      { key: readFileSync(own.key), cert: readFileSync(own.certificate) },
    );
    const ca = readFileSync(authority.certificate, 'utf8');
    const login = { username: 'me', password: SECRET };
    expect((await sourceAt(`${url}/api/`, { ca, login })()).readers).toMatchObject([{ error: null }]);
    await expect(sourceAt(`${url}/api`, { login })()).rejects.toThrow('not trusted; set ca');
    await expect(sourceAt(`${url.replace('//', '//me:wrong@')}/api`, { ca })()).rejects.toThrow(
      `Kafka Connect at ${url}: it refused the request (HTTP 401); check username and password`,
    );
  });

  test.each<[string, RequestListener, RegExp]>([
    [
      'has no connectors route',
      (_, reply) => reply.writeHead(404).end(),
      /dedicated MirrorMaker.*pushed\.md/,
    ],
    ['is a web page', (_, reply) => reply.end(`<html>${SECRET}`), /REST API gives; check url$/],
    ['redirects', (_, reply) => reply.writeHead(302, { location: '/login' }).end(), /it redirects/],
    ['lists only names', worker(['a']), /older than Kafka 2\.3.*pushed\.md/],
    [
      'answers too much',
      (_, reply) => reply.writeHead(200, { 'content-length': 2 ** 30 }).end('{'),
      /limit of 32 MiB/,
    ],
    [
      'has too many connectors',
      worker({ ...Array(5001).fill(0) }),
      /5,001 connectors, and the limit is 5,000/,
    ],
  ])('that %s is an error', async (_, listener, message) => {
    await expect(sourceAt(await serve(listener))()).rejects.toThrow(message);
  });

  test('that never listened may be a dedicated MirrorMaker', async () => {
    await expect(sourceAt(`http://127.0.0.1:${await freePort()}`)()).rejects.toThrow(
      /connection refused.*dedicated/,
    );
  });

  test('with too many mirrors still gives its sinks', async () => {
    expect(await read({ ...Array(101).fill(mirror()), s: failedSink() })).toMatchObject({
      readers: [],
      notes: [{ group: 'connect-s' }],
      error: 'it has 101 MirrorMaker connectors, and the limit is 100',
    });
  });
});

describe('in a poll of a cluster with ten old records', () => {
  async function poller(listener: RequestListener) {
    const read = sourceAt(await serve(listener));
    const cluster = Object.assign(new ListedCluster(Array(10).fill(NOW - 6.99 * DAY), []), {
      readOutside: async () => [{ source: 'dr', ...(await read()) }],
    });
    const memory = emptyClusterMemory();
    return () => cluster.poll(memory);
  }
  const poll = async (listener: RequestListener) => (await poller(listener))();
  const HERE = 'first';

  test('a mirror that has copied nothing owes them all, until its first position', async () => {
    const offsets: Offsets = {};
    const next = await poller(worker({ m: mirror() }, offsets));
    await next();
    expect(await next()).toMatchObject({
      problems: [],
      subscriptions: [{ group: 'dr/m', readerType: 'mirror-maker', lag: 10n, status: 'critical' }],
    });
    offsets.m = [copied('orders', 9)];
    expect(await next()).toMatchObject({ problems: [], subscriptions: [{ lag: 0n, status: 'ok' }] });
  });

  test.each([
    ['matches no topic', mirror({ topics: 'odrers' }), 'other', 'no position on a topic of this cluster'],
    ['copies to this cluster', mirror(), HERE, 'set sourceAlias here to west'],
  ])('a mirror that %s is a problem, and no reader', async (_, m, clusterId, message) => {
    expect(await poll(worker({ m }, {}, clusterId))).toMatchObject({
      subscriptions: [],
      problems: [{ message: expect.stringContaining(message) }],
    });
  });

  test('a sink without commits owes them if it has failed or was stopped, but not if it runs', async () => {
    const sink = (state: string) => connector('sink', { topics: 'orders' }, state, []);
    const connectors = { failed: failedSink(), runs: sink('RUNNING'), stopped: sink('STOPPED') };
    expect((await poll(worker(connectors, {}, HERE))).subscriptions).toMatchObject([
      { group: 'connect-failed', lag: 10n, cause: { kind: 'task-failed' } },
      { group: 'connect-stopped', lag: 10n },
    ]);
  });

  test("a failed sink of another cluster's worker is none of its readers", async () => {
    expect(await poll(worker({ s: failedSink() }))).toMatchObject({ subscriptions: [], problems: [] });
  });
});
