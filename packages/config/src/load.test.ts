import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, DEFAULT_FORECAST_SETTINGS, defaultClusterSettings, UserError } from '@tideline/core';
import { temporaryFolderForFile } from '@tideline/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Config, type FlagValues, loadConfig, selectClusters } from './index';

const directory = temporaryFolderForFile();
const file = join(directory, 'tideline.yaml');

function fromFlags(flags: FlagValues, env: Record<string, string> = {}): Config {
  return loadConfig(flags, { directory: '/srv', env });
}

function fromFile(text: string | Uint8Array, flags: FlagValues = {}, env = {}): Config {
  writeFileSync(file, text);
  return fromFlags({ config: file, ...flags }, env);
}

const ONE_CLUSTER = 'clusters:\n  - name: prod\n    brokers: [kafka-1:9092]\n';
const TWO_CLUSTERS = `${ONE_CLUSTER}  - name: test\n    brokers: [kafka-2:9092]\n`;

describe('flags and variables', () => {
  it('needs only the brokers', () => {
    expect(fromFlags({ brokers: 'a:1, SASL_SSL://b:2,[::1]:3' })).toMatchObject({
      clusters: [defaultClusterSettings('default', ['a:1', 'b:2', '[::1]:3'])],
      intervalMs: 30_000,
      listen: { host: '127.0.0.1', port: 9480 },
      databaseUrl: 'file:/srv/tideline-data/tideline.db',
      forecast: DEFAULT_FORECAST_SETTINGS,
      history: { detailMs: 30 * DAY, hourlyMs: 90 * DAY, dailyMs: 730 * DAY, maxBytes: null },
    });
  });

  it('prefers a flag to its variable, and a variable to the file', () => {
    const env = { TIDELINE_INTERVAL: '2s' };
    expect(fromFile('interval: 3s', { interval: '1s' }, env).intervalMs).toBe(1000);
    expect(fromFile('interval: 3s', {}, env).intervalMs).toBe(2000);
    expect(fromFile('interval: 3s', {}, { TIDELINE_INTERVAL: '' }).intervalMs).toBe(3000);
  });

  it.each([
    [{ interval: '500ms' }, '--interval: must be at least 1s'],
    [{ interval: '30' }, '--interval: "30" is not a duration'],
    [{ brokers: 'kafka' }, '--brokers: "kafka" is not HOST:PORT'],
    [{ brokers: 'kafka:99999' }, '--brokers: "kafka:99999" is not HOST:PORT'],
    [{ brokers: ',' }, '--brokers: must not be empty'],
    [{ listen: 'localhost' }, '--listen: "localhost" is not HOST:PORT'],
    [{ database: 'mysql://x' }, '--database: must be file:PATH'],
    [{ webhook: 'example.com/hook' }, '--webhook: must be a URL'],
    [{ config: 'absent.yaml' }, 'cannot read /srv/absent.yaml: there is no such file'],
  ])('refuses %j', (flags, message) => {
    expect(() => fromFlags(flags)).toThrow(message);
  });

  it('names the variable when the fault is there', () => {
    expect(() => fromFlags({}, { TIDELINE_LISTEN: 'x' })).toThrow(/^TIDELINE_LISTEN: /);
  });

  it.each([
    ['file:data.db', 'file:/srv/data.db'],
    ['file:./a b.db', 'file:/srv/a b.db'],
    ['file:///var/a%20b.db', 'file:/var/a b.db'],
    ['postgres://u@h/db', 'postgres://u@h/db'],
  ])('reads the database %s', (database, url) => {
    expect(fromFlags({ database }).databaseUrl).toBe(url);
  });

  it('applies filters to every cluster, and keeps their own exclusions', () => {
    const { clusters } = fromFile(TWO_CLUSTERS, { topics: 'a*,b', 'exclude-groups': 'tmp-*' });
    expect(clusters.map(({ topics, groups }) => [topics.include, groups.exclude])).toEqual(
      Array(2).fill([
        ['a*', 'b'],
        ['console-consumer-*', 'tmp-*'],
      ]),
    );
  });

  it("never gives one cluster's credentials to another", () => {
    const flags = { 'command-config': 'client.properties' };
    expect(() => fromFile(TWO_CLUSTERS, flags)).toThrow('fit one cluster');
    const { clusters } = fromFile(ONE_CLUSTER, { ...flags, brokers: 'c:3' });
    expect(clusters.map((cluster) => cluster.commandConfig)).toEqual([null, '/srv/client.properties']);
  });

  it('says what to do without a cluster', () => {
    expect(() => selectClusters(fromFlags({}).clusters)).toThrow('pass --brokers');
    expect(() => selectClusters(fromFile(TWO_CLUSTERS).clusters, 'x')).toThrow('the config has prod, test');
  });
});

describe('the file', () => {
  it('reads every setting of a cluster, with paths from its own folder', () => {
    writeFileSync(join(directory, 'token'), 's3cret \r\n  \r\n');
    const text = `${ONE_CLUSTER}    commandConfig: client.properties
    properties: { sasl.password: { env: PASSWORD } }
    groups: { exclude: [] }
    namedGroups: billing
    maxGroups: 5
    logDirs: /a,/b
    probes: [{ broker: 1, url: "http://kafka-1:9481", token: { file: token } }]
    jmxExporters: [{ broker: 1, url: "http://kafka-1:9404/metrics" }]
    assumedRetention: [{ time: 7d }, { topic: logs, time: -1, size: 1GiB }]
    managedBy: strimzi
    namespace: kafka`;
    expect(fromFile(text, {}, { PASSWORD: 'pa$$' }).clusters).toEqual([
      {
        name: 'prod',
        brokers: ['kafka-1:9092'],
        commandConfig: join(directory, 'client.properties'),
        properties: { 'sasl.password': 'pa$$' },
        topics: { include: [], exclude: [] },
        groups: { include: [], exclude: [] },
        namedGroups: ['billing'],
        maxGroups: 5,
        logDirs: ['/a', '/b'],
        probes: [{ broker: 1, url: 'http://kafka-1:9481', token: 's3cret' }],
        jmxExporters: [{ broker: 1, url: 'http://kafka-1:9404/metrics' }],
        assumedRetention: [
          { topic: '*', retentionMs: 7 * DAY, retentionBytes: 'unlimited' },
          { topic: 'logs', retentionMs: 'unlimited', retentionBytes: 2 ** 30 },
        ],
        managedBy: 'strimzi',
        readers: [],
        holds: null,
        pricePerGiBMonth: null,
        namespace: 'kafka',
      },
    ]);
  });

  it.each(['["a:1,b:1"]', '["a:1, b:1,"]', 'a:1 b:1', '|\n      a:1\n      b:1'])(
    'reads the brokers %j',
    (brokers) => {
      expect(fromFile(`clusters:\n  - brokers: ${brokers}`).clusters[0]?.brokers).toEqual(['a:1', 'b:1']);
    },
  );

  it('takes one pattern for a list, and splits only what cannot be one name', () => {
    const { clusters, auth } = fromFile(`${ONE_CLUSTER}    topics: { include: "a*", exclude: ["a1, a2"] }
    groups: { include: etl, exclude: ["x, y"] }
auth:
  oidc: { issuer: "https://id.example", clientId: a, scopes: openid email, viewers: { groups: "CN=ops,O=x" } }`);
    expect(clusters[0]).toMatchObject({
      topics: { include: ['a*'], exclude: ['a1', 'a2'] },
      groups: { include: ['etl'], exclude: ['x, y'] },
    });
    expect(auth.oidc).toMatchObject({ scopes: ['openid', 'email'], viewers: { groups: ['CN=ops,O=x'] } });
  });

  it('reads a team and a match as it reads the rest', () => {
    const { alerting, rules } = fromFile(`teams:
  - name: pay
    topics: orders, refunds
    channels: [{ type: email, host: h, port: "25", from: a@b, to: a@b, username: u, password: 007 }]
rules: [{ name: a, match: { topic: "orders, refunds" } }]`);
    expect(alerting.channels).toMatchObject([{ port: 25, login: { password: '007' } }]);
    expect(rules[0]?.match.topic).toEqual(['orders', 'refunds']);
  });

  it('reads an anchor that is used a thousand times', () => {
    const rules = Array.from({ length: 1000 }, (_, n) => `  - { <<: *base, name: r${n} }`);
    const { length } = fromFile(['x-base: &base { stalledFor: 5min }', 'rules:', ...rules].join('\n')).rules;
    expect(length).toBe(1000);
  });

  it('keeps text that looks like a number or a boolean as it was typed', () => {
    const text = `${ONE_CLUSTER}    properties: { a: 007, b: true, c: 1e3 }\n    topics: { include: [1.10] }`;
    const [cluster] = fromFile(text).clusters;
    expect(cluster?.properties).toEqual({ a: '007', b: 'true', c: '1e3' });
    expect(cluster?.topics.include).toEqual(['1.10']);
  });

  it.each([
    ['CRLF', ONE_CLUSTER.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${ONE_CLUSTER}`],
    ['UTF-16', Buffer.from(`\ufeff${ONE_CLUSTER}`, 'utf16le')],
    ['a quoted number', `${ONE_CLUSTER}    maxGroups: "20000"`],
    ['an empty section', `---\n${ONE_CLUSTER}forecast:\n`],
    ['anchors', 'x-base: &base { brokers: "kafka-1:9092" }\nclusters: [{ <<: *base, name: prod }]'],
  ])('reads a file with %s', (_, content) => {
    expect(fromFile(content).clusters).toEqual([defaultClusterSettings('prod', ['kafka-1:9092'])]);
  });

  it.each([
    [`${ONE_CLUSTER}    log_dirs: /a`, ':4: clusters[0].log_dirs: is not a setting; did you mean logDirs?'],
    [`${ONE_CLUSTER}    maxGroups: 0`, ':4: clusters[0].maxGroups: must be at least 1'],
    [`${ONE_CLUSTER}    managedBy: hand`, ':4: clusters[0].managedBy: must be one of kafka-configs, rpk'],
    [`${ONE_CLUSTER}  - name: other`, ':4: clusters[1].brokers: is missing'],
    [TWO_CLUSTERS.replace('test', 'prod'), ':4: clusters[1].name: "prod" is used twice'],
    ['channels: [{ name: a, type: Email }]', ':1: channels[0].type: must be one of webhook, slack'],
    ['\n\ninterval: 30', ':3: interval: "30" is not a duration'],
    ['history:\n  detail:', ':2: history.detail: has no value'],
    ['forecast:\n  stallMin: 1h', ':2: forecast.stallMin: must not be longer than stallMax'],
    ['database: { env: ABSENT }', ':1: database: ABSENT is not set'],
    [`database: \${URL}`, ':1: database: variables are not expanded in text; write { env: URL }'],
    ['interval: 1s\ninterval: 2s', ':2: not valid YAML: this key is given twice'],
    ['log:\n\tlevel: info', ':2: not valid YAML: indent with spaces'],
    ['interval: 1s\n---\ninterval: 2s', ':2: not valid YAML: the file holds a second document'],
    ['interval:\u00a01s\nlisten: 1', ':1: not valid YAML: the line holds a no-break space'],
    ['```yaml\ninterval: 1s\n```', ':1: not valid YAML: remove the ``` line'],
    ['\n', ' is empty'],
    ['- a', ':1: the file: must be a section'],
  ])('names the line and key of the fault in %j', (text, message) => {
    expect(() => fromFile(text)).toThrow(`${file}${message}`);
  });

  it.each([
    'database: mysql://u:hunter2@h',
    'database: "hunter2',
    'database: *hunter2',
    'database: !hunter2',
  ])('keeps the secret in %j out of the error', (text) => {
    expect(() => fromFile(text)).toThrow(UserError);
    expect(() => fromFile(text)).not.toThrow('hunter2');
  });

  it('refuses a file over the size limit, and aliases that expand without bound', () => {
    expect(() => fromFile('#'.repeat(2 ** 20 + 1))).toThrow('larger than the limit of 1 MiB');
    const levels = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
    expect(() => fromFile(['x-0: &a0 [1]', ...levels].join('\n'))).toThrow('used more than 10000 times');
  });

  it('gives a config or a one-line error for any content', () => {
    const pieces = fc.constantFrom(...ONE_CLUSTER.split(/\b/), ...'&*!|>{}[]#"\'\t\n:-?%', '<<', '~', '1');
    const content = fc.oneof(
      fc.uint8Array(),
      fc.array(pieces, { maxLength: 40, size: 'max' }).map((parts) => parts.join('')),
    );
    const outcome = fc.property(content, (given) => {
      try {
        expect(fromFile(given).intervalMs).toBe(30_000);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
        expect((error as Error).message).toMatch(/^\S+tideline\.yaml/);
      }
    });
    fc.assert(outcome, { seed: 1, numRuns: 300 });
  });
});
