import { exec } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { HOUR, MINUTE, SECOND } from '@tideline/core';
import { type LabKafka, MONITOR_ACLS, startKafka, waitFor } from '@tideline/lab';
import { type Receiver, startReceiver } from '@tideline/notify/testing';
import { type RunningTideline, runTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const RETENTION_MS = 30 * SECOND;
const TOKEN = 'a-token-of-at-least-24-characters';

let kafka: LabKafka;
let webhook: Receiver;
let tideline: RunningTideline;

async function get(path: string) {
  const response = await fetch(`${tideline.url}/api/v1${path}`, {
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  return response.json();
}

function sent(topic: string) {
  return webhook
    .accepted()
    .flatMap(({ body }) => JSON.parse(body).data.alerts)
    .filter((alert) => alert.topic === topic);
}

function ask(line: string) {
  return runTideline([...line.split(' '), '--config', tideline.configFile], {
    directory: tideline.directory,
  });
}

/** With the source of each setting, as Kafka's own tool prints it. */
async function ownConfig(topic: string): Promise<string> {
  return (
    await kafka.runTool('kafka-configs', ['--describe', '--entity-type', 'topics', '--entity-name', topic])
  ).stdout;
}

/** A stopped group of the same name, with records that are `ageMs` into an hour. */
async function stageBacklog(topic: string, ageMs: number): Promise<void> {
  await kafka.stage.createTopic(topic, { config: { 'retention.ms': HOUR } });
  const firstAt = Date.now() - ageMs;
  await kafka.stage.produce(topic, { count: 200, timestamp: (index) => firstAt + index });
  await kafka.stage.commit(topic, topic, 10);
}

beforeAll(async () => {
  [kafka, webhook] = await Promise.all([
    startKafka({ users: ['monitor', 'holder'], properties: { 'log.retention.ms': RETENTION_MS } }),
    startReceiver(),
  ]);
  await kafka.stage.addAcls('monitor', MONITOR_ACLS);
  await kafka.stage.addAcls(
    'holder',
    ['held-auto', 'held-asked'].map((name) => ({ resource: 'topic', name, operation: 'AlterConfigs' })),
  );
  await kafka.stage.createTopic('held-auto', { config: { 'segment.ms': 3 * SECOND } });
  await stageBacklog('held-asked', 35 * MINUTE);
  await stageBacklog('held-denied', 50 * MINUTE);
  await stageBacklog('by-hand', 50 * MINUTE);
  // Seen with a member, it is paged for by itself.
  await kafka.stage.startConsumer({ group: 'held-denied', topics: ['held-denied'], rate: 0 });

  const { brokers, properties } = kafka.settings('monitor');
  const holds = {
    properties: kafka.settings('holder').properties,
    topics: ['held-*'],
    automatic: true,
    maxDiskUsed: '99%',
  };
  const config = {
    interval: '1s',
    timeout: '15s',
    forecast: { paceWindow: '5s', stallMin: '3s', stallMax: '10s', settle: '3s', recentRate: '10s' },
    alerts: { pending: '1s', groupWait: '0' },
    auth: { tokens: [{ name: 'ci', role: 'operator', token: TOKEN }] },
    channels: [{ name: 'hook', type: 'webhook', url: webhook.url }],
    clusters: [{ brokers, properties, holds }],
  };
  tideline = await startTideline(['start'], { config });
  await waitFor('the first poll', async () => (await get('/report')).subscriptions.length >= 3);
}, 5 * MINUTE);

afterAll(async () => {
  await tideline?.stop();
  await Promise.all([kafka?.stop(), webhook?.close()]);
});

// One after another: on two cores, Kafka's tools would starve a hold whose window is half a minute.
describe('on a broker with ACLs', { timeout: 5 * MINUTE }, () => {
  test("a consumer that is down for three times its topic's retention reads every record, and the config is then as before", async () => {
    const topic = 'held-auto';
    const { stage } = kafka;
    const before = await ownConfig(topic);
    const producer = stage.startProducer({ topic, rate: 20, tickMs: 250 });
    const consumer = await stage.startConsumer({ group: 'mailer', topics: [topic] });
    await waitFor('a first deletion', async () => (await stage.offsets(topic)).start > 0n, 2 * MINUTE);
    await consumer.stop();
    const commit = (await stage.committed('mailer', topic))!;

    await sleep(3 * RETENTION_MS);
    // It would skip to the end, had any record gone.
    await stage
      .startConsumer({ group: 'mailer', topics: [topic], reset: 'latest', rate: 0 })
      .then(async (returned) => {
        expect((await stage.offsets(topic)).start).toBeLessThanOrEqual(commit);
        returned.rate = Number.POSITIVE_INFINITY;
      });
    await waitFor(
      'the release',
      async () => (await get(`/holds?topic=${topic}`)).holds[0]?.state === 'released',
    );
    await producer.stop();
    const { end } = await stage.offsets(topic);
    await waitFor('the last record', async () => (await stage.committed('mailer', topic)) === end);

    expect(await ownConfig(topic)).toBe(before);
    expect((await get(`/losses?topic=${topic}`)).losses).toEqual([]);
    expect((await get(`/raises?topic=${topic}`)).raises).toMatchObject([
      {
        state: 'ended',
        neededBy: ['mailer'],
        undo: { command: expect.stringMatching(/--delete-config retention.ms$/) },
      },
    ]);
    const logged = (await get('/changes')).changes.filter(({ subject }) => subject.includes(topic));
    expect(new Set(logged.map(({ operation }) => operation))).toEqual(
      new Set(['holdApplied', 'holdExtended', 'holdReleased']),
    );
    expect(sent(topic).filter(({ kind }) => kind === 'hold-step')).toHaveLength(logged.length);
    expect(sent(topic).filter(({ pages }) => pages)).toEqual([]);
  });

  test('a missing ACL gives a clear message and the ordinary page, and doctor finds it without a change', async () => {
    expect(sent('held-denied')).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          kind: 'hold-step',
          details: expect.objectContaining({
            summary: expect.stringContaining('lacks the AlterConfigs ACL'),
          }),
        }),
        expect.objectContaining({ kind: 'retention-risk', pages: true }),
      ]),
    );
    const { code, stdout } = await ask('doctor');
    expect(stdout).toMatch(/ok +holds .*held-auto.* nothing was changed/);
    expect(stdout).toMatch(/WARNING +holds +held-denied +the login of holds lacks the AlterConfigs ACL/);
    expect(code).toBe(1);
    expect((await get('/topic?topic=held-auto')).topic.config.inherited).toEqual([
      'retention.ms',
      'retention.bytes',
    ]);
  });

  test("`tideline hold` buys the time, on the named topics only, and leaves someone else's change alone", async () => {
    expect(await ask('hold --group by-hand')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('not among the topics of holds'),
    });
    expect(await ask('hold --group held-asked --buy 24h')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('retention.ms from 1h to 1d 1h'),
    });
    await kafka.stage.alterTopic('held-asked', { 'retention.ms': 2 * HOUR });
    await kafka.stage.commit('held-asked', 'held-asked', 200);
    await waitFor('the end of the hold', async () => (await get('/holds?topic=held-asked')).holds[0].endedAt);
    expect((await get('/holds?topic=held-asked')).holds).toMatchObject([{ state: 'stopped' }]);
    expect(await ownConfig('held-asked')).toContain('retention.ms=7200000 ');
  });

  test('the printed remedy, run twice, and then the undo that is sent leave the config as it was', async () => {
    const topic = 'by-hand';
    const before = await ownConfig(topic);
    const { properties } = kafka.settings('holder');
    const jaas = `org.apache.kafka.common.security.plain.PlainLoginModule required username="holder" password="${properties['sasl.password']}";`;
    writeFileSync(
      join(kafka.directory, 'admin.properties'),
      `security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=${jaas}\n`,
    );
    await kafka.stage.addAcls('holder', [{ resource: 'topic', name: topic, operation: 'AlterConfigs' }]);
    const run = (command: string) =>
      promisify(exec)(command, { cwd: kafka.directory, env: { ...process.env, PATH: kafka.toolsPath } });
    const page = () => get(`/subscription?group=${topic}&topic=${topic}`);
    for (let round = 0; round < 2; round++) {
      const { remedy } = await page();
      await run(remedy.command);
      await waitFor(
        'the raise',
        async () => (await page()).topic.config.retentionMs === remedy.changes[0].to,
      );
    }
    expect((await page()).remedy.undo.command).toMatch(/retention.ms=3600000$/);

    const manifest = join(kafka.directory, 'topic.yaml');
    writeFileSync(
      manifest,
      `kind: KafkaTopic\nmetadata: { name: ${topic} }\nspec: { config: { retention.ms: 600000 } }\n`,
    );
    const check = (token: string) =>
      runTideline(['what-if', 'plan', manifest, '--url', tideline.url], { env: { TIDELINE_TOKEN: token } });
    expect(await check(TOKEN)).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('by-hand on by-hand would lose data'),
    });
    expect(await check('wrong')).toMatchObject({ code: 3, stderr: expect.stringContaining('refused') });

    await kafka.stage.commit(topic, topic, 200);
    const notice = await waitFor('the notice', () =>
      sent(topic).find(({ kind }) => kind === 'raise-safe-to-undo'),
    );
    await run(notice.details.actions[0].command);
    expect(await ownConfig(topic)).toBe(before);
    await waitFor(
      'the end of the raise',
      async () => (await get(`/raises?topic=${topic}`)).raises[0].state === 'ended',
    );
  });

  test('neither login reaches the log or the database', async () => {
    const { databaseUrl } = tideline;
    const stored = await promisify(exec)(`cat '${databaseUrl.slice(5)}'*`, {
      encoding: 'latin1',
      maxBuffer: 2 ** 30,
    });
    const password = kafka.settings('holder').properties['sasl.password']!;
    expect([stored.stdout.includes(password), tideline.output().includes(password)]).toEqual([false, false]);
  });
});
