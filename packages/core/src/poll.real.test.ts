import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openClusterSource } from '@tideline/kafka';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  commitsCsv,
  compareAlerts,
  DAY,
  HOUR,
  MINUTE,
  remedyFor,
  SECOND,
  summarizeSubscription,
} from './index';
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

  test('a topic one hour old with the commit at 0 has about a week left', async () => {
    const now = (await stage('young', { ageMs: HOUR })).subscription('young');
    expect(now).toMatchObject({ status: 'ok', lag: 1000n, limit: 'retention.ms' });
    expect(now.headroomMs! / HOUR).toBeCloseTo(167, 1);
  });

  test('ten unread records on an idle topic are critical, and go with the active segment', async () => {
    const watch = await stage('idle-tail', { ageMs: 7 * DAY - 25 * SECOND, commit: 990 });
    const { status, expectedLossAt, earliestLossAt } = watch.subscription('idle-tail');
    expect(status).toBe('critical');
    expect(expectedLossAt! - earliestLossAt!).toBeLessThanOrEqual(SECOND);
    await pollUntil(watch, 'the loss', () => watch.subscription('idle-tail').status === 'lost');
    expect(watch.assessment.sampledAt).toBeGreaterThan(earliestLossAt! - SECOND);
    expect(watch.lossesOf('idle-tail')).toMatchObject([
      { ranges: [{ from: 990n, to: 1000n, cause: 'retention.ms' }] },
    ]);
  });

  test('a six-day backlog has its lag age on the first poll, and again after a restart', async () => {
    await kafka.stage.createTopic('backlog');
    const oldestAt = Date.now() - 6.5 * DAY;
    await kafka.stage.produce('backlog', {
      count: 1300,
      timestamp: (index) => oldestAt + (index * DAY) / 200,
    });
    await kafka.stage.commit('backlog', 'backlog', 100);
    const watch = watchOf('backlog');
    await watch.poll();
    expect(watch.subscription('backlog').lagAgeMs! / HOUR).toBeCloseTo(144, 1);
    watch.restart();
    await watch.poll();
    expect(watch.subscription('backlog').lagAgeMs! / HOUR).toBeCloseTo(144, 1);
  });

  test('back-dated records on an empty topic fire a critical alert in the next poll', async () => {
    const watch = await stage('backdated', { count: 0 });
    expect(watch.subscription('backdated').status).toBe('ok');
    await kafka.stage.produce('backdated', { count: 50, timestamp: Date.now() - 7 * DAY + 10 * MINUTE });
    await watch.poll();
    expect(watch.firingsOf('backdated')).toMatchObject([{ kind: 'retention-risk', severity: 'critical' }]);
  });

  test('tenfold traffic under a size limit brings the deadline ten times nearer', async () => {
    await kafka.stage.createTopic('tenfold', { config: { 'retention.bytes': 1024 ** 3 } });
    await kafka.stage.commit('tenfold', 'tenfold', 0);
    const producer = kafka.stage.startProducer({ topic: 'tenfold', rate: 40, bytes: 1000, tickMs: 100 });
    const watch = watchOf('tenfold', { recentRateMs: 5 * SECOND, peakSpanMs: 5 * SECOND });
    const headroomAt = async (rate) => {
      producer.rate = rate;
      const expectedMs = (1024 ** 3 / (rate * 1020)) * SECOND;
      const isNear = () => Math.abs((watch.subscription('tenfold').headroomMs ?? 0) / expectedMs - 1) < 0.5;
      await pollUntil(watch, `the deadline at ${rate} records a second`, isNear);
      return watch.subscription('tenfold');
    };
    expect((await headroomAt(40)).limit).toBe('retention.bytes');
    expect((await headroomAt(400)).limit).toBe('retention.bytes');
    await producer.stop();
  });

  test('of two groups that replay, only the one that will leave its segment in time is recovering', async () => {
    // The limit comes last: a retention check between two batches would delete those written so far.
    const topics = ['replay', 'replay-tight'];
    const config = { 'retention.ms': -1, 'segment.ms': 2 * HOUR };
    for (const topic of topics) await kafka.stage.createTopic(topic, { config });
    const oldestAt = Date.now() - DAY - HOUR;
    await kafka.stage.produce('replay', {
      count: 25_000,
      bytes: 10,
      timestamp: (index) => oldestAt + index * 3600,
    });
    const tightAt = Date.now() - DAY - 2 * HOUR + 4 * MINUTE;
    await kafka.stage.produce('replay-tight', {
      count: 10_000,
      bytes: 10,
      timestamp: (index) => tightAt + index * 720,
    });
    await kafka.stage.produce('replay-tight');
    for (const topic of topics) await kafka.stage.alterTopic(topic, { 'retention.ms': DAY });
    const consumers = await Promise.all([
      kafka.stage.startConsumer({ group: 'replay-fast', topics: ['replay'], rate: 50 }),
      kafka.stage.startConsumer({ group: 'replay-slow', topics: ['replay-tight'], rate: 10 }),
    ]);
    const watch = watchOf('replay');
    // Two polls in quick succession can catch one commit between them, which looks like a great pace.
    const readsAt = (group: string, rate: number) =>
      watch.assessment.subscriptions.some(
        (now) =>
          now.group === group &&
          now.activity === 'keeping-up' &&
          Math.abs(now.readRecordsPerSecond! / rate - 1) < 0.5,
      );
    // Until the end of its segment has been looked up, the time at which that goes is a guess.
    const isDated = () => {
      const { expectedLossAt } = watch.subscription('replay-slow');
      return Math.abs(expectedLossAt! - (tightAt + 2 * HOUR + DAY)) < MINUTE;
    };
    const bothGain = () => readsAt('replay-fast', 50) && readsAt('replay-slow', 10) && isDated();
    await pollUntil(watch, 'both groups to show their pace', bothGain);
    await Promise.all(consumers.map((consumer) => consumer.stop()));
    expect(watch.subscription('replay-fast').status).toBe('recovering');
    expect(watch.firingsOf('replay-fast')).toEqual([]);
    expect(watch.subscription('replay-slow').status).toBe('critical');
    expect(watch.subscription('replay-slow').partitions[0]!.owner).toMatchObject({
      host: expect.stringContaining('127.0.0.1'),
    });
  });

  test.each([
    ['policy-compact', { 'cleanup.policy': 'compact' }, null],
    ['policy-unlimited', { 'retention.ms': -1 }, null],
    ['policy-both', { 'cleanup.policy': 'compact,delete' }, 'retention.ms'],
  ])('%s with %o has the limit %s', async (name, config, limit) => {
    const now = (await stage(name, { config, ageMs: 5 * DAY })).subscription(name);
    expect(now).toMatchObject({ limit, status: limit ? 'warning' : 'ok' });
    expect(now.earliestLossAt).toEqual(limit === null ? null : expect.any(Number));
    expect(now.lagAgeMs! / DAY).toBeCloseTo(5, 2);
  });

  test("after an idle hour the lag age is 0, then the new record's", async () => {
    const watch = await stage('idle-hour', { ageMs: HOUR, commit: 1000 });
    expect(watch.subscription('idle-hour')).toMatchObject({ lagAgeMs: 0, activity: 'caught-up' });
    const writtenAt = Date.now();
    await kafka.stage.produce('idle-hour', { timestamp: writtenAt });
    const { sampledAt } = await watch.poll();
    expect(watch.subscription('idle-hour').lagAgeMs).toBe(sampledAt - writtenAt);
  });

  test('records deleted past the commit are lost, not lag', async () => {
    // More than could pass for aborted records, since other cases use transactions on this broker.
    const watch = await stage('trimmed', { commit: 10 });
    await kafka.stage.deleteRecords('trimmed', 1000);
    await watch.poll();
    expect(watch.subscription('trimmed')).toMatchObject({ status: 'lost', lag: 0n, lost: 990n });
    expect(watch.lossesOf('trimmed')).toMatchObject([
      { certainty: 'certain', ranges: [{ cause: 'records-deleted' }] },
    ]);
  });

  test('a reset to latest extends the loss, and its alert stays open', async () => {
    const watch = await stage('reset', { count: 100, commit: 10 });
    await kafka.stage.deleteRecords('reset', 40);
    await watch.poll();
    await kafka.runTool('kafka-consumer-groups', [
      '--group',
      'reset',
      '--topic',
      'reset',
      '--reset-offsets',
      '--to-latest',
      '--execute',
    ]);
    await watch.poll();
    expect(watch.lossesOf('reset')).toMatchObject([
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
    { name: 'marker-tolerant', markerTolerance: 1, status: 'ok', lost: 0n, alerts: 0 },
    { name: 'marker-strict', markerTolerance: 0, status: 'lost', lost: 1n, alerts: 1 },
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
    const watch = await stage('open-transaction', { count: 10, ageMs: 6 * DAY, commit: 10 });
    const transaction = await kafka.stage.beginTransaction('open-transaction', {
      count: 20,
      timestamp: Date.now() - 6 * DAY,
    });
    await pollUntil(
      watch,
      'the block',
      () => watch.subscription('open-transaction').partitions[0]!.blockedByTransaction,
    );
    await transaction.abort();
    expect(watch.subscription('open-transaction')).toMatchObject({ status: 'warning', lag: 20n });
    expect(watch.subscription('open-transaction').reason).toContain('open transaction');
  });

  test('one record dated far ahead flags the topic', async () => {
    const config = { 'message.timestamp.after.max.ms': 1000 * DAY };
    const watch = await stage('future', { config });
    await kafka.stage.produce('future', { timestamp: Date.now() + 365.5 * DAY });
    await kafka.stage.produce('future', { count: 10 });
    await watch.poll();
    expect(watch.topic('future').findings[0]).toMatchObject({
      kind: 'future-timestamps',
      message: expect.stringContaining('365d'),
    });
  });

  test('lowered retention is reassessed in the next poll, and its remedy works as printed', async () => {
    const watch = await stage('lowered', { ageMs: 9 * HOUR });
    await kafka.stage.alterTopic('lowered', { 'retention.ms': 10 * HOUR });
    await watch.poll();
    expect(watch.subscription('lowered').status).toBe('critical');
    expect(watch.events).toMatchObject([
      { kind: 'config-changed', change: { setting: 'retention.ms', to: String(10 * HOUR) } },
    ]);

    const remedy = remedyFor(watch.context('lowered'), DAY)!;
    const run = (command) =>
      promisify(execFile)('sh', ['-c', command], { env: { ...process.env, PATH: kafka.toolsPath } });
    await run(remedy.command);
    await pollUntil(watch, 'the alert to resolve', () => watch.openAlerts.length === 0);
    await run(remedy.undo.command);
    await pollUntil(watch, 'the undo', () => watch.subscription('lowered').status === 'critical');
    expect(watch.events.at(-1)!.kind).toBe('raise-reverted');
  });

  test("vanished commits are kept, and Kafka's own tool restores them from the CSV", async () => {
    await kafka.stage.createTopic('vanished', { partitions: 3 });
    await kafka.stage.produce('vanished', { count: 100, partition: 'all' });
    await kafka.stage.commit('vanished', 'vanished', [10, 20, 30]);
    const watch = watchOf('vanished');
    await watch.poll();
    expect(watch.subscription('vanished').commitExpiry).toMatchObject({ exact: false, retentionMs: 7 * DAY });
    await kafka.stage.deleteGroup('vanished');
    await pollUntil(watch, 'the commits to go', () => watch.subscription('vanished').commitsGoneAt !== null);
    expect(watch.subscription('vanished').lag).toBe(240n);

    const file = join(kafka.directory, 'commits.csv');
    const commits = watch
      .subscription('vanished')
      .partitions.map(({ partition, committed }) => ({ partition, offset: committed! }));
    await writeFile(file, commitsCsv('vanished', commits));
    await kafka.runTool('kafka-consumer-groups', [
      '--group',
      'vanished',
      '--reset-offsets',
      '--from-file',
      file,
      '--execute',
    ]);
    expect(
      await Promise.all(
        [0, 1, 2].map((partition) => kafka.stage.committed('vanished', 'vanished', partition)),
      ),
    ).toEqual([10n, 20n, 30n]);
  });

  test('unread bytes stay right when records become five times larger', async () => {
    const watch = await stage('larger', {
      config: { 'retention.bytes': 1024 ** 3 },
      count: 2000,
      commit: 2000,
    });
    const sizeBefore = watch.topic('larger').sizeBytes!;
    for (let step = 0; step < 3; step++) {
      await kafka.stage.produce('larger', { count: 200, bytes: 500 });
      await watch.poll();
    }
    expect(watch.subscription('larger')).toMatchObject({
      lag: 600n,
      unreadBytes: watch.topic('larger').sizeBytes! - sizeBefore,
    });
  });

  test('a long-dead group that had lost data is dormant, and an idle one that is about to lose some pages', async () => {
    await kafka.stage.createTopic('abandoned');
    await kafka.stage.produce('abandoned', { count: 100, timestamp: Date.now() - 7 * DAY + HOUR });
    await kafka.stage.commit('abandoned-dead', 'abandoned', 10);
    await kafka.stage.commit('abandoned-dying', 'abandoned', 60);
    await kafka.stage.deleteRecords('abandoned', 40);
    const watch = watchOf('abandoned');
    await watch.poll();
    await kafka.stage.deleteRecords('abandoned', 50);
    await watch.poll();
    expect(watch.lossesOf('abandoned-dead')).toMatchObject([{ atFirstSight: true }]);
    expect(watch.subscription('abandoned-dead')).toMatchObject({ status: 'lost', lost: 40n });
    expect(watch.subscription('abandoned-dying')).toMatchObject({ status: 'critical', standing: 'idle' });
    expect(watch.openAlerts.toSorted(compareAlerts)).toMatchObject([
      { group: 'abandoned-dead', pages: false, quietReason: 'dormant' },
      { group: 'abandoned-dying', pages: true },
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
