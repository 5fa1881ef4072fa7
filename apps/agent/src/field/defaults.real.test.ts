import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiOverview, Report } from '@tideline/api';
import { HOUR, MINUTE, SECOND } from '@tideline/core';
import { commitMany, type LabKafka, type Stage, startKafka, startStreamsApp, waitFor } from '@tideline/lab';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { DELETION_MS, expectLosses, expectNothingSent, expectPageBefore } from './testing/expectations';
import { LONGEST_WAIT_MS } from './testing/installation';
import { type FieldCase, playSideBySide, type Run, type Times } from './testing/side-by-side';

// Tideline runs with its default settings here, so this file takes real minutes. A case's group and topic share a name.
// The broker has had transactions, so a loss of up to 100 offsets is only possible: they may have been aborted.
// So is a live member's for five minutes, in which a commit could still show that it had read ahead.

const RETENTION_MS = 10 * HOUR;
const TEN_HOURS = { 'retention.ms': RETENTION_MS, 'segment.ms': 2 * MINUTE };
/** A transaction marker is dated by the broker, so only a short retention can make one expire. */
const THREE_MINUTES = { 'retention.ms': 3 * MINUTE, 'segment.ms': 20 * SECOND };

function expiring(count: number, at: number, partition = 0) {
  return { count, partition, timestamp: at - RETENTION_MS };
}

function waitForCommit(stage: Stage, name: string, offset: bigint): Promise<unknown> {
  return waitFor(`${name} to commit`, async () => (await stage.committed(name, name)) === offset);
}

function waitForStart(stage: Stage, topic: string, offset: bigint): Promise<unknown> {
  return waitFor(`a deletion on ${topic}`, async () => (await stage.offsets(topic)).start >= offset);
}

/** A member that has committed offset 0 and will never fetch. */
async function startHungConsumer(stage: Stage, name: string) {
  await stage.createTopic(name, { config: TEN_HOURS });
  await stage.commit(name, name, 0);
  return stage.startConsumer({ group: name, topics: [name], hungOn: [0] });
}

async function commitTransaction(stage: Stage, topic: string): Promise<void> {
  await (await stage.beginTransaction(topic, { count: 5 })).commit();
}

const resetsToTheEnd =
  (name: string, deleteOldRecords: (stage: Stage) => Promise<void>): FieldCase =>
  async ({ kafka: { stage }, times, firstPoll }) => {
    const consumer = await startHungConsumer(stage, name);
    const { late } = await times();
    await stage.produce(name, expiring(30, Date.now() + HOUR));
    await stage.produce(name, { count: 10 });
    const tideline = await firstPoll();
    await consumer.stop();
    await tideline.firstPage(name);

    await stage.commit(name, name, 3);
    await tideline.pollAfter();
    await deleteOldRecords(stage);
    await waitForStart(stage, name, 30n);
    await stage.commit(name, name, 40);

    await tideline.pollAfter(late);
    await expectLosses(tideline, name, ['0: 3-40 possible']);
    const sent = tideline.sent(({ group }) => group === name);
    expect(sent.map(({ kind }) => kind)).toContain('data-lost');
    expect(sent.map(({ resolution }) => resolution)).not.toContain('recovered');
    expect(JSON.stringify(sent)).not.toMatch(/danger is over/i);
  };

const leavesAnAddedPartition =
  (name: string, when: keyof Times, count: number): FieldCase =>
  async ({ kafka: { stage }, times, firstPoll }) => {
    await stage.createTopic(name, { config: TEN_HOURS });
    await stage.startConsumer({ group: name, topics: [name], ignoresNewPartitions: true });
    await stage.produce(name, { count: 5 });
    await waitForCommit(stage, name, 5n);
    const expiresAt = (await times())[when];
    const tideline = await firstPoll();
    await stage.addPartitions(name, 1);
    await stage.produce(name, expiring(count, expiresAt, 1));
    stage.startProducer({ topic: name, rate: 0.5, tickMs: 2 * SECOND });

    const page = await expectPageBefore(tideline, name, expiresAt);
    expect(page.text).toContain('Partition 1 has no commit, and nobody owns it.');
    await expectLosses(tideline, name, [`1: 0-${count} possible`]);
  };

const streamsApplication =
  (name: string, exactlyOnce: boolean): FieldCase =>
  async ({ kafka, times, firstPoll }) => {
    await kafka.stage.createTopic(name, { config: THREE_MINUTES });
    const options = { applicationId: name, topic: name, exactlyOnce, purgeIntervalMs: 250 };
    const { repartitionTopic } = await startStreamsApp(kafka, options);
    kafka.stage.startProducer({ topic: name, rate: 10 });
    await waitForStart(kafka.stage, repartitionTopic, 1n);
    const { late } = await times();
    const tideline = await firstPoll();

    await tideline.pollAfter(late);
    expectNothingSent(tideline, name);
    await expectLosses(tideline, name, []);
    expect((await kafka.stage.offsets(repartitionTopic)).start).toBeGreaterThan(1000n);
    for (const topic of [name, repartitionTopic])
      expect((await tideline.subscription(name, topic)).subscription.status).toBe('ok');
  };

const CASES: Record<string, FieldCase> = {
  async 'a hung consumer that had lost records before the start is paged for what goes next'(steps) {
    const { stage } = steps.kafka;
    const name = 'hung';
    await startHungConsumer(stage, name);
    const { soon } = await steps.times();
    await stage.produce(name, expiring(6, Date.now() - HOUR));
    await stage.produce(name, expiring(40, soon));
    stage.startProducer({ topic: name, rate: 0.5, tickMs: 2 * SECOND });
    await waitForStart(stage, name, 6n);
    const tideline = await steps.firstPoll();

    await expectPageBefore(tideline, name, soon);
    await expectLosses(tideline, name, ['0: 0-46 possible']);
  },

  async 'a group that commits on one partition and hangs on another is paged, with the owner'(steps) {
    const { stage } = steps.kafka;
    const name = 'half-hung';
    await stage.createTopic(name, { partitions: 2, config: TEN_HOURS });
    await stage.startConsumer({ group: name, topics: [name], hungOn: [1], clientId: 'worker-7' });
    await stage.produce(name, { count: 5 });
    await waitForCommit(stage, name, 5n);
    const { late } = await steps.times();
    await stage.produce(name, expiring(20, late, 1));
    const tideline = await steps.firstPoll();
    // The stall wait runs from the first poll, however slow the start was.
    const expiresAt = Math.max(late, Date.now() + 350 * SECOND);
    await stage.produce(name, expiring(145, expiresAt, 1));
    stage.startProducer({ topic: name, rate: 0.5, tickMs: 2 * SECOND });

    const page = await expectPageBefore(tideline, name, expiresAt);
    expect(page.text).toContain('Partition 1 has no commit, and its owner is worker-7 at');
    await expectLosses(tideline, name, ['1: 0-165 possible']);
  },

  'an added partition that nobody takes is paged': leavesAnAddedPartition('grown', 'late', 150),

  'an added partition is paged when its records go before the stall wait is over': leavesAnAddedPartition(
    'grown-soon',
    'soon',
    50,
  ),

  async 'a consumer that crashed before the first poll is paged'({ kafka: { stage }, times, firstPoll }) {
    const name = 'crashed';
    await stage.createTopic(name, { config: TEN_HOURS });
    const consumer = await stage.startConsumer({ group: name, topics: [name] });
    const { soon } = await times();
    await stage.produce(name, expiring(5, soon));
    await waitForCommit(stage, name, 5n);
    await consumer.stop();
    await stage.produce(name, expiring(120, soon));
    const tideline = await firstPoll();

    await expectPageBefore(tideline, name, soon);
    await expectLosses(tideline, name, ['0: 5-125 certain']);
  },

  'a group at risk that commits once and resets past expired records may have lost them': resetsToTheEnd(
    'reset-expired',
    (stage) => stage.alterTopic('reset-expired', { 'retention.ms': 8 * HOUR }),
  ),

  'a group at risk that commits once and resets past deleted records may have lost them': resetsToTheEnd(
    'reset-deleted',
    (stage) => stage.deleteRecords('reset-deleted', 30),
  ),

  async 'raising retention under a hung consumer is a mitigation'({ kafka: { stage }, times, firstPoll }) {
    const name = 'raised';
    await startHungConsumer(stage, name);
    const { soon } = await times();
    await stage.produce(name, expiring(30, soon));
    stage.startProducer({ topic: name, rate: 0.5, tickMs: 2 * SECOND });
    const tideline = await firstPoll();
    await tideline.firstPage(name);
    await stage.alterTopic(name, { 'retention.ms': 100 * HOUR });

    await expectPageBefore(tideline, name, soon);
    const ending = await waitFor(
      'the end of the alert',
      () => tideline.sent(({ group, resolution }) => group === name && resolution !== null)[0],
      LONGEST_WAIT_MS,
    );
    expect(ending.resolution).toBe('mitigated');
    expect(ending.details?.summary).toMatch(
      /raised is stalled on raised, .* can start deleting .* in 3d 1[78]h/,
    );
    await expectLosses(tideline, name, []);
  },

  async 'members that never commit are listed as not guarded'({ kafka: { stage }, times, firstPoll }) {
    const name = 'broadcast';
    await stage.createTopic(name, { config: THREE_MINUTES });
    await stage.startConsumer({ group: name, topics: [name], commitIntervalMs: 'never' });
    stage.startProducer({ topic: name, rate: 0.5, tickMs: 2 * SECOND });
    const { late } = await times();
    const tideline = await firstPoll();
    const { blindSpots } = await tideline.get<ApiOverview>('/overview');
    expect(blindSpots.map(({ message }) => message)).toContainEqual(
      expect.stringContaining('Not guarded: broadcast has members on broadcast'),
    );

    const sent = () => tideline.sent(({ topic }) => topic === name);
    await waitFor('the notice', () => sent().length > 0, LONGEST_WAIT_MS);
    await tideline.pollAfter(late);
    expect(sent()).toMatchObject([{ kind: 'reader-unguarded', pages: false }]);
    expect(tideline.pages(name)).toEqual([]);
    await expectLosses(tideline, name, []);
  },

  async 'a share group is paged for the partition that it has not started on'({ kafka, times, firstPoll }) {
    const { stage } = kafka;
    const name = 'shared';
    await stage.createTopic(name, { partitions: 2, config: { 'retention.ms': RETENTION_MS } });
    await stage.produce(name, expiring(10, Date.now() + 6 * MINUTE));
    const client = kafka.startTool('kafka-console-share-consumer', ['--topic', name, '--group', name]);
    // A share group begins at the end of the log, and has a position only where it has read from there.
    const producer = stage.startProducer({ topic: name, partition: 1, rate: 2, tickMs: SECOND });
    await waitFor('the share group to read', () => client.stdout.includes('xxx'), 3 * MINUTE);
    await producer.stop();
    const { late } = await times();
    const tideline = await firstPoll();
    expect((await tideline.subscription(name)).partitions[0]).toMatchObject({
      partition: 0,
      committed: null,
      status: 'warning',
    });
    await client.stop();
    await stage.produce(name, expiring(120, late));

    const page = await expectPageBefore(tideline, name, late);
    expect(page.text).toContain('Partition 0 has no commit');
    await expectLosses(tideline, name, ['0: 0-130 certain']);
  },

  async 'groups that catch up and are deleted are gone, and lose nothing'({ kafka, times, firstPoll }) {
    const { stage } = kafka;
    const topic = 'throw-away';
    const groups = Array.from({ length: 40 }, (_, index) => `${topic}-${index}`);
    const commitAll = (offset: bigint) =>
      commitMany(
        kafka.brokers[0]!,
        groups.map((group) => ({ group, topic, offsets: [offset] })),
      );
    await stage.createTopic(topic, { config: TEN_HOURS });
    await stage.produce(topic, { count: 10 });
    await commitAll(5n);
    const { late } = await times();
    const tideline = await firstPoll();
    const watched = async () =>
      (await tideline.get<Report>('/report')).subscriptions.filter((row) => row.topic === topic);
    expect(await watched()).toHaveLength(groups.length);

    await commitAll(10n);
    await tideline.pollAfter();
    for (const group of groups) await stage.deleteGroup(group);
    await stage.produce(topic, { count: 10 });
    await stage.alterTopic(topic, { 'retention.ms': MINUTE });

    await tideline.pollAfter(late);
    expect(await stage.offsets(topic)).toEqual({ start: 20n, end: 20n });
    expect(await watched()).toEqual([]);
    expect(await tideline.losses({ topic })).toEqual([]);
    for (const group of groups) expectNothingSent(tideline, group);
  },

  'Kafka Streams, which purges its repartition topic, causes nothing': streamsApplication('streams', false),

  'Kafka Streams with exactly-once causes nothing': streamsApplication('streams-once', true),

  async 'a consumer that keeps up with transactions causes nothing'({ kafka: { stage }, times, firstPoll }) {
    const name = 'transactional';
    await stage.createTopic(name, { config: THREE_MINUTES });
    await stage.startConsumer({ group: name, topics: [name] });
    await commitTransaction(stage, name);
    const { late } = await times();
    const tideline = await firstPoll();
    while (Date.now() < late) {
      await commitTransaction(stage, name);
      await sleep(12 * SECOND);
    }

    await tideline.pollAfter(late);
    expect((await stage.offsets(name)).start).toBeGreaterThan(0n);
    expectNothingSent(tideline, name);
    await expectLosses(tideline, name, []);
  },

  async 'the marker that a consumer always stays short of is only listed when it expires'(steps) {
    const { stage } = steps.kafka;
    const name = 'last-marker';
    await stage.createTopic(name, { config: THREE_MINUTES });
    await stage.startConsumer({ group: name, topics: [name] });
    const { late } = await steps.times();
    await commitTransaction(stage, name);
    await waitForCommit(stage, name, 5n);
    const tideline = await steps.firstPoll();

    await tideline.pollAfter(late);
    expectNothingSent(tideline, name);
    expect(await tideline.losses({ group: name })).toMatchObject([
      { from: '5', to: '6', certainty: 'possible', markersOnly: true },
    ]);
  },

  async 'an aborted transaction that expires behind a live consumer is a possible loss, without a page'(
    steps,
  ) {
    const { stage } = steps.kafka;
    const name = 'aborted';
    await stage.createTopic(name, { config: THREE_MINUTES });
    await stage.startConsumer({ group: name, topics: [name] });
    const { late } = await steps.times();
    await commitTransaction(stage, name);
    await waitForCommit(stage, name, 5n);
    const tideline = await steps.firstPoll();
    await (await stage.beginTransaction(name, { count: 20 })).abort();

    await tideline.pollAfter(late + DELETION_MS);
    expect(tideline.pages(name)).toEqual([]);
    expect(tideline.sent(({ group, pages }) => group === name && pages)).toEqual([]);
    await expectLosses(tideline, name, ['0: 5-27 possible']);
  },
};

let kafka: LabKafka;
let run: Run;

beforeAll(async () => {
  kafka = await startKafka();
  run = playSideBySide(kafka, CASES);
});

afterAll(async () => {
  try {
    await (await run?.installation)?.stop();
  } finally {
    await kafka?.stop();
  }
});

for (const title of Object.keys(CASES)) it(title, () => run.outcomes.get(title), 12 * MINUTE);
