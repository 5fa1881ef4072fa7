import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HOUR, MINUTE } from '@tideline/core';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { scopedTo, Watchers } from '../testing/watcher';

let kafka: LabKafka;
const watchers = new Watchers();

function withCluster(controllerProperties = {}): void {
  beforeAll(async () => {
    // One copy keeps each group on its coordinator.
    const properties = { 'offsets.topic.replication.factor': 1 };
    kafka = await startKafka({ brokers: 3, logDirs: 2, properties, controllerProperties });
    // The topic was created as soon as one broker was up.
    await reassign(
      [1, 2, 3].map((id) => ({ topic: '__consumer_offsets', partition: id - 1, replicas: [id] })),
    );
    // These names hash to its partitions 0, 1 and 2.
    for (const [index, group] of ['c', 'a', 'b'].entries()) {
      await waitFor(
        `partition ${index} to move`,
        async () => (await kafka.stage.coordinatorOf(group)) === index + 1,
      );
    }
  });
  afterAll(() => kafka?.stop());
}

afterAll(() => watchers.close());

async function reassign(partitions: object[], options: string[] = []): Promise<void> {
  const plan = join(kafka.directory, 'reassignment.json');
  await writeFile(plan, JSON.stringify({ version: 1, partitions }));
  await kafka.runTool('kafka-reassign-partitions', [
    '--execute',
    '--reassignment-json-file',
    plan,
    ...options,
  ]);
}

async function groupOn(broker: number, prefix: string): Promise<string> {
  for (let index = 0; index < 50; index++) {
    if ((await kafka.stage.coordinatorOf(`${prefix}-${index}`)) === broker) return `${prefix}-${index}`;
  }
  throw new Error(`Broker ${broker} coordinates no group`);
}

describe('three brokers', () => {
  withCluster();

  it('three replicas are one copy and three times the disk, also while one moves', async () => {
    await kafka.stage.createTopic('moving', { assignment: [[1, 2, 3]] });
    await kafka.stage.produce('moving', { count: 2000, bytes: 1000 });
    const watcher = await watchers
      .watch({ ...scopedTo('moving', kafka.settings()), logDirs: kafka.logDirs })
      .poll();
    const { sizeBytes, partitions } = watcher.assessment.topics[0]!;
    expect(sizeBytes).toBeGreaterThan(2_000_000);
    expect(watcher.snapshot.volumes).toHaveLength(6);

    const target = kafka.broker(1).logDirs.find((path) => path !== partitions[0]?.replicas[0]?.path)!;
    const move = { topic: 'moving', partition: 0, replicas: [1, 2, 3], log_dirs: [target, 'any', 'any'] };
    const moving = reassign([move], ['--replica-alter-log-dirs-throttle', '1000000']);
    const seen = new Set<string>();
    await waitFor('the replica to move', async () => {
      const topic = (await watcher.poll()).assessment.topics[0]!;
      seen.add(`${topic.sizeBytes} ${topic.diskBytes} ${topic.segments}`);
      return topic.partitions[0]?.replicas[0]?.path === target;
    });
    await moving;
    expect([...seen]).toEqual([`${sizeBytes} ${sizeBytes! * 3} 1`]);
  });

  it('a coordinator’s restart is a gap, never offset 0 or a vanished group', async () => {
    const group = await groupOn(2, 'restarted');
    await kafka.stage.createTopic('restarted', { assignment: [[1]] });
    await kafka.stage.produce('restarted', { count: 100 });
    await kafka.stage.commit(group, 'restarted', 90);
    const watcher = await watchers.watch(scopedTo('restarted', kafka.settings())).poll();
    let restarted = false;
    const restart = kafka
      .broker(2)
      .restart()
      .finally(() => {
        restarted = true;
      });
    const seen = new Set<string>();
    await waitFor(
      'the group to be back',
      async () => {
        const { status, lag, commitsGoneAt } = (await watcher.poll()).subscription(group, 'restarted');
        seen.add(`${status} ${lag} ${commitsGoneAt}`);
        return restarted && status === 'ok';
      },
      170_000,
    );
    await restart;
    expect([...seen].sort()).toEqual(['ok 10 null', 'unknown null null']);
  });
});

describe('three brokers that stay listed while they are silent', () => {
  // A broker cannot start again within its session, so the cases above need the usual one.
  withCluster({ 'broker.session.timeout.ms': 120_000 });

  it('with one broker killed and one frozen, the third is sampled and the rest are unknown', async () => {
    const groups = [await groupOn(1, 'outage'), await groupOn(2, 'outage'), await groupOn(3, 'outage')];
    await kafka.stage.createTopic('outage', {
      assignment: [[1], [2], [3]],
      config: { 'retention.ms': 10 * HOUR },
    });
    await kafka.stage.produce('outage', {
      count: 10,
      partition: 'all',
      timestamp: Date.now() - 10 * HOUR + 30 * MINUTE,
    });
    for (const group of groups) await kafka.stage.commit(group, 'outage', [5, 5, 5]);
    // The first address, from which the metadata has come so far, is the one that freezes.
    const watcher = await watchers.watch(scopedTo('outage', kafka.settings())).poll();
    const statuses = (): string[][] =>
      groups.map((group) => watcher.subscription(group, 'outage').partitions.map(({ status }) => status));
    expect(statuses().flat()).toEqual(Array(9).fill('critical'));

    await kafka.broker(2).kill();
    kafka.broker(1).freeze();
    await kafka.stage.produce('outage', { count: 1, partition: 2 });
    for (let round = 0; round < 2; round++) {
      await watcher.poll(10_000);
      expect(watcher.topic('outage').partitions.map(({ end }) => end)).toEqual([null, null, 11n]);
      expect(statuses()).toEqual([
        Array(3).fill('unknown'),
        Array(3).fill('unknown'),
        ['unknown', 'unknown', 'critical'],
      ]);
      expect(watcher.snapshot.groupListComplete).toBe(false);
      expect(watcher.snapshot.brokers.map(({ error }) => error)).toEqual([
        expect.stringContaining('no answer'),
        expect.stringMatching(/broker 2 advertises .*, which is unreachable: connection refused/),
        null,
      ]);
    }

    kafka.broker(1).thaw();
    await waitFor(
      'the thawed broker to be read',
      async () => (await watcher.poll()).topic('outage').partitions[0]?.end === 10n,
    );
  });
});
