import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openClusterSource } from '@tideline/kafka';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commitsCsv, DAY, HOUR, MINUTE, remedyFor, SECOND, summarizeSubscription } from './index';
import { Watch } from './testing/watch';

const WEEK_OF_RETENTION = { 'retention.ms': 7 * DAY };
const sources: { close(): Promise<void> }[] = [];
let kafka: LabKafka;

/** Cases share a broker, and each sees only the topics and groups that begin with its name. */
function watchOf(name: string, forecast = {}) {
  const only = { include: [`${name}*`], exclude: [] };
  const cluster = { ...kafka.settings(), topics: only, groups: only };
  const source = openClusterSource(cluster);
  sources.push(source);
  return new Watch(source, { intervalMs: SECOND, forecast, policy: { cluster } });
}

/** A topic and a group of one name, with `count` records that are `ageMs` old. */
async function stage(name, { config = WEEK_OF_RETENTION, count = 1000, ageMs = 0, commit = 0 }) {
  await kafka.stage.createTopic(name, { config });
  await kafka.stage.produce(name, { count, timestamp: Date.now() - ageMs, key: String });
  await kafka.stage.commit(name, name, commit);
  const watch = watchOf(name);
  await watch.poll();
  return watch;
}

function pollUntil(watch: Watch, what: string, holds: () => boolean) {
  return waitFor(what, () => watch.poll().then(holds), 2 * MINUTE);
}

async function stopBroker() {
  await Promise.all(sources.splice(0).map((source) => source.close()));
  await kafka?.stop();
}

describe.concurrent('on Kafka 4.4', () => {
  beforeAll(async () => {
    kafka = await startKafka();
  });
  afterAll(stopBroker);

  test('a topic one hour old with the commit at 0 has about a week of headroom', async () => {
    const now = (await stage('f01', { ageMs: HOUR })).subscription('f01');
    expect(now).toMatchObject({ status: 'ok', lag: 1000n, limit: 'retention.ms' });
    expect(now.headroomMs! / HOUR).toBeCloseTo(167, 1);
  });

  test('ten unread records on an idle topic are critical, and go with the active segment', async () => {
    const watch = await stage('f02', { ageMs: 7 * DAY - 25 * SECOND, commit: 990 });
    const { status, expectedLossAt, earliestLossAt } = watch.subscription('f02');
    expect(status).toBe('critical');
    expect(expectedLossAt! - earliestLossAt!).toBeLessThanOrEqual(SECOND);
    await pollUntil(watch, 'the loss', () => watch.subscription('f02').status === 'lost');
    expect(watch.assessment.sampledAt).toBeGreaterThan(earliestLossAt! - SECOND);
    expect(watch.lossesOf('f02')).toMatchObject([
      { ranges: [{ from: 990n, to: 1000n, cause: 'retention.ms' }] },
    ]);
  });

  test('a six-day backlog has its lag age on the first poll, and again after a restart', async () => {
    await kafka.stage.createTopic('f03');
    const oldestAt = Date.now() - 6.5 * DAY;
    await kafka.stage.produce('f03', { count: 1300, timestamp: (index) => oldestAt + (index * DAY) / 200 });
    await kafka.stage.commit('f03', 'f03', 100);
    const watch = watchOf('f03');
    await watch.poll();
    expect(watch.subscription('f03').lagAgeMs! / HOUR).toBeCloseTo(144, 1);
    watch.restart();
    await watch.poll();
    expect(watch.subscription('f03').lagAgeMs! / HOUR).toBeCloseTo(144, 1);
  });

  test('back-dated records on an empty topic fire a critical alert in the next poll', async () => {
    const watch = await stage('f04', { count: 0 });
    expect(watch.subscription('f04').status).toBe('ok');
    await kafka.stage.produce('f04', { count: 50, timestamp: Date.now() - 7 * DAY + 10 * MINUTE });
    await watch.poll();
    expect(watch.firingsOf('f04')).toMatchObject([{ kind: 'retention-risk', severity: 'critical' }]);
  });

  test('tenfold traffic under a size limit brings the deadline ten times nearer', async () => {
    await kafka.stage.createTopic('f05', { config: { 'retention.bytes': 1024 ** 3 } });
    await kafka.stage.commit('f05', 'f05', 0);
    const producer = kafka.stage.startProducer({ topic: 'f05', rate: 40, bytes: 1000, tickMs: 100 });
    const watch = watchOf('f05', { recentRateMs: 5 * SECOND, peakSpanMs: 5 * SECOND });
    const headroomAt = async (rate) => {
      producer.rate = rate;
      const expectedMs = (1024 ** 3 / (rate * 1020)) * SECOND;
      const isNear = () => Math.abs((watch.subscription('f05').headroomMs ?? 0) / expectedMs - 1) < 0.5;
      await pollUntil(watch, `the deadline at ${rate} records a second`, isNear);
      return watch.subscription('f05');
    };
    expect((await headroomAt(40)).limit).toBe('retention.bytes');
    expect((await headroomAt(400)).limit).toBe('retention.bytes');
    await producer.stop();
  });

  test('of two groups that replay, only the one that will leave its segment in time is recovering', async () => {
    await kafka.stage.createTopic('f06', { config: { 'retention.ms': DAY, 'segment.ms': 2 * HOUR } });
    const oldestAt = Date.now() - DAY - HOUR;
    await kafka.stage.produce('f06', {
      count: 25_000,
      bytes: 10,
      timestamp: (index) => oldestAt + index * 3600,
    });
    await kafka.stage.createTopic('f06-tight', { config: { 'retention.ms': DAY, 'segment.ms': 2 * HOUR } });
    const tightAt = Date.now() - DAY - 2 * HOUR + 4 * MINUTE;
    await kafka.stage.produce('f06-tight', {
      count: 10_000,
      bytes: 10,
      timestamp: (index) => tightAt + index * 720,
    });
    await kafka.stage.produce('f06-tight');
    const consumers = await Promise.all([
      kafka.stage.startConsumer({ group: 'f06-fast', topics: ['f06'], rate: 50 }),
      kafka.stage.startConsumer({ group: 'f06-slow', topics: ['f06-tight'], rate: 10 }),
    ]);
    const watch = watchOf('f06');
    // Two polls in quick succession can catch one commit between them, which looks like a great pace.
    const readsAt = (group: string, rate: number) =>
      watch.assessment.subscriptions.some(
        (now) =>
          now.group === group &&
          now.activity === 'keeping-up' &&
          Math.abs(now.readRecordsPerSecond! / rate - 1) < 0.5,
      );
    const bothGain = () => readsAt('f06-fast', 50) && readsAt('f06-slow', 10);
    await pollUntil(watch, 'both groups to show their pace', bothGain);
    await Promise.all(consumers.map((consumer) => consumer.stop()));
    expect(watch.subscription('f06-fast').status).toBe('recovering');
    expect(watch.firingsOf('f06-fast')).toEqual([]);
    expect(watch.subscription('f06-slow').status).toBe('critical');
    expect(watch.subscription('f06-slow').partitions[0]!.owner).toMatchObject({
      host: expect.stringContaining('127.0.0.1'),
    });
  });

  test.each([
    ['f08-compact', { 'cleanup.policy': 'compact' }, null],
    ['f08-unlimited', { 'retention.ms': -1 }, null],
    ['f08-both', { 'cleanup.policy': 'compact,delete' }, 'retention.ms'],
  ])('%s with %o has the limit %s', async (name, config, limit) => {
    const now = (await stage(name, { config, ageMs: 5 * DAY })).subscription(name);
    expect(now).toMatchObject({ limit, status: limit ? 'warning' : 'ok' });
    expect(now.earliestLossAt === null).toBe(limit === null);
    expect(now.lagAgeMs! / DAY).toBeCloseTo(5, 2);
  });

  test("after an idle hour the lag age is 0, then the new record's", async () => {
    const watch = await stage('f09', { ageMs: HOUR, commit: 1000 });
    expect(watch.subscription('f09')).toMatchObject({ lagAgeMs: 0, activity: 'caught-up' });
    const writtenAt = Date.now();
    await kafka.stage.produce('f09', { timestamp: writtenAt });
    const { sampledAt } = await watch.poll();
    expect(watch.subscription('f09').lagAgeMs).toBe(sampledAt - writtenAt);
  });

  test('records deleted past the commit are lost, not lag', async () => {
    // More than could pass for aborted records, since other cases use transactions on this broker.
    const watch = await stage('f10', { commit: 10 });
    await kafka.stage.deleteRecords('f10', 1000);
    await watch.poll();
    expect(watch.subscription('f10')).toMatchObject({ status: 'lost', lag: 0n, lost: 990n });
    expect(watch.lossesOf('f10')).toMatchObject([
      { certainty: 'certain', ranges: [{ cause: 'records-deleted' }] },
    ]);
  });

  test('a reset to latest extends the loss, and its alert stays open', async () => {
    const watch = await stage('f11', { count: 100, commit: 10 });
    await kafka.stage.deleteRecords('f11', 40);
    await watch.poll();
    await kafka.runTool('kafka-consumer-groups', [
      '--group',
      'f11',
      '--topic',
      'f11',
      '--reset-offsets',
      '--to-latest',
      '--execute',
    ]);
    await watch.poll();
    expect(watch.lossesOf('f11')).toMatchObject([
      {
        ranges: [
          { from: 10n, to: 40n },
          { from: 40n, to: 100n, cause: 'skipped-by-reset' },
        ],
      },
    ]);
    expect(watch.openAlerts).toMatchObject([{ kind: 'data-lost', state: 'firing' }]);
  });

  test.each([
    { name: 'f12-tolerant', markerTolerance: 1, status: 'ok', lost: 0n, alerts: 0 },
    { name: 'f12-strict', markerTolerance: 0, status: 'lost', lost: 1n, alerts: 1 },
  ])(
    'an expired marker is $status at a tolerance of $markerTolerance',
    async ({ name, markerTolerance, ...right }) => {
      await kafka.stage.createTopic(name);
      await (await kafka.stage.beginTransaction(name, { count: 5 })).commit();
      // The marker is written after the commit is answered, and a poll before it would see the group at the end.
      await waitFor('the marker', async () => (await kafka.stage.offsets(name)).end === 6n);
      await kafka.stage.commit(name, name, 5);
      const watch = watchOf(name, { markerTolerance });
      await watch.poll();
      expect(watch.subscription(name).lag).toBe(1n);
      await kafka.stage.alterTopic(name, { 'retention.ms': 3 * SECOND });
      await pollUntil(watch, 'the wipe', () => watch.subscription(name).partitions[0]!.start === 6n);
      await watch.poll();
      expect(watch.subscription(name)).toMatchObject({ status: right.status, lost: right.lost });
      expect(watch.openAlerts).toHaveLength(right.alerts);
      expect(watch.lossesOf(name)).toMatchObject([
        { markersOnly: markerTolerance > 0, ranges: [{ from: 5n, to: 6n }] },
      ]);
    },
  );

  test('under an open transaction the risk is measured to the high watermark', async () => {
    const watch = await stage('f13', { count: 10, ageMs: 6 * DAY, commit: 10 });
    const transaction = await kafka.stage.beginTransaction('f13', {
      count: 20,
      timestamp: Date.now() - 6 * DAY,
    });
    await pollUntil(watch, 'the block', () => watch.subscription('f13').partitions[0]!.blockedByTransaction);
    await transaction.abort();
    expect(watch.subscription('f13')).toMatchObject({ status: 'warning', lag: 20n });
    expect(watch.subscription('f13').reason).toContain('open transaction');
  });

  test('one record dated far ahead flags the topic', async () => {
    const config = { 'message.timestamp.after.max.ms': 1000 * DAY };
    const watch = await stage('f14', { config });
    await kafka.stage.produce('f14', { timestamp: Date.now() + 365.5 * DAY });
    await kafka.stage.produce('f14', { count: 10 });
    await watch.poll();
    expect(watch.topic('f14').findings[0]).toMatchObject({
      kind: 'future-timestamps',
      message: expect.stringContaining('365d'),
    });
  });

  test('lowered retention is reassessed in the next poll, and its remedy works as printed', async () => {
    const watch = await stage('f15', { ageMs: 9 * HOUR });
    await kafka.stage.alterTopic('f15', { 'retention.ms': 10 * HOUR });
    await watch.poll();
    expect(watch.subscription('f15').status).toBe('critical');
    expect(watch.events).toMatchObject([
      { kind: 'config-changed', change: { setting: 'retention.ms', to: String(10 * HOUR) } },
    ]);

    const remedy = remedyFor(watch.context('f15'), DAY)!;
    const run = (command) =>
      promisify(execFile)('sh', ['-c', command], { env: { ...process.env, PATH: kafka.toolsPath } });
    await run(remedy.command);
    await pollUntil(watch, 'the alert to resolve', () => watch.openAlerts.length === 0);
    await run(remedy.undo.command);
    await pollUntil(watch, 'the undo', () => watch.subscription('f15').status === 'critical');
    expect(watch.events.at(-1)!.kind).toBe('raise-reverted');
  });

  test("vanished commits are kept, and Kafka's own tool restores them from the CSV", async () => {
    await kafka.stage.createTopic('f16', { partitions: 3 });
    await kafka.stage.produce('f16', { count: 100, partition: 'all' });
    await kafka.stage.commit('f16', 'f16', [10, 20, 30]);
    const watch = watchOf('f16');
    await watch.poll();
    expect(watch.subscription('f16').commitExpiry).toMatchObject({ exact: false, retentionMs: 7 * DAY });
    await kafka.stage.deleteGroup('f16');
    await pollUntil(watch, 'the commits to go', () => watch.subscription('f16').commitsGoneAt !== null);
    expect(watch.subscription('f16').lag).toBe(240n);

    const file = join(kafka.directory, 'commits.csv');
    const commits = watch
      .subscription('f16')
      .partitions.map(({ partition, committed }) => ({ partition, offset: committed! }));
    await writeFile(file, commitsCsv('f16', commits));
    await kafka.runTool('kafka-consumer-groups', [
      '--group',
      'f16',
      '--reset-offsets',
      '--from-file',
      file,
      '--execute',
    ]);
    expect(
      await Promise.all([0, 1, 2].map((partition) => kafka.stage.committed('f16', 'f16', partition))),
    ).toEqual([10n, 20n, 30n]);
  });

  test('unread bytes stay right when records become five times larger', async () => {
    const watch = await stage('f17', { config: { 'retention.bytes': 1024 ** 3 }, count: 2000, commit: 2000 });
    const sizeBefore = watch.topic('f17').sizeBytes!;
    for (let step = 0; step < 3; step++) {
      await kafka.stage.produce('f17', { count: 200, bytes: 500 });
      await watch.poll();
    }
    expect(watch.subscription('f17')).toMatchObject({
      lag: 600n,
      unreadBytes: watch.topic('f17').sizeBytes! - sizeBefore,
    });
  });

  test('a long-dead group that had lost data is dormant, and an idle one that is about to lose some pages', async () => {
    await kafka.stage.createTopic('g09');
    await kafka.stage.produce('g09', { count: 100, timestamp: Date.now() - 7 * DAY + HOUR });
    await kafka.stage.commit('g09-dead', 'g09', 10);
    await kafka.stage.commit('g09-dying', 'g09', 60);
    await kafka.stage.deleteRecords('g09', 40);
    const watch = watchOf('g09');
    await watch.poll();
    await kafka.stage.deleteRecords('g09', 50);
    await watch.poll();
    expect(watch.lossesOf('g09-dead')).toMatchObject([{ atFirstSight: true }]);
    expect(watch.subscription('g09-dead')).toMatchObject({ status: 'lost', lost: 40n });
    expect(watch.subscription('g09-dying')).toMatchObject({ status: 'critical', standing: 'idle' });
    expect(watch.openAlerts).toMatchObject([
      { group: 'g09-dead', pages: false, quietReason: 'dormant' },
      { group: 'g09-dying', pages: true },
    ]);
  });
});

describe('on Kafka 3.9 with tiered storage', () => {
  beforeAll(async () => {
    kafka = await startKafka({ version: '3.9.1', tiered: true });
  });
  afterAll(stopBroker);

  test('the deadline comes from retention.ms, and local deletion is no loss', async () => {
    const config = {
      'remote.storage.enable': true,
      'local.retention.ms': SECOND,
      'retention.ms': DAY,
      'retention.bytes': 1024 ** 3,
    };
    const watch = await stage('tiered', { config, ageMs: 20 * HOUR, commit: 10 });
    await pollUntil(watch, 'the local copy to go', () => watch.topic('tiered').sizeBytes === 0);
    const fresh = watchOf('tiered');
    await fresh.poll();
    expect(fresh.subscription('tiered')).toMatchObject({
      status: 'critical',
      lost: 0n,
      limit: 'retention.ms',
    });
    expect(fresh.subscription('tiered').headroomMs! / HOUR).toBeCloseTo(4, 1);
    expect(summarizeSubscription(fresh.context('tiered'))).toContain('size limit not checked');
    expect(watch.lossesOf('tiered')).toEqual([]);
  });
});
