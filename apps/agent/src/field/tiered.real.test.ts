import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '@tideline/api';
import { HOUR, MINUTE, SECOND } from '@tideline/core';
import { openClusterSource } from '@tideline/kafka';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { temporaryFolder } from '@tideline/testing';
import { runTideline } from '@tideline/tooling';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { expectLosses, expectPageBefore } from './testing/expectations';
import { Installation } from './testing/installation';

const TIERED = { 'remote.storage.enable': true, 'local.retention.ms': SECOND };

let kafka: LabKafka;

beforeAll(async () => {
  kafka = await startKafka({
    tiered: { leastReadMs: 50, mostReadMs: 300 },
    properties: { 'remote.log.manager.copier.thread.pool.size': 50, 'log.index.size.max.bytes': 4096 },
  });
});

afterAll(() => kafka?.stop());

describe.concurrent('tideline start, on a tiered broker that has never had a transaction', () => {
  let tideline: Installation;
  let lastRecordExpiresAt: number;

  beforeAll(async () => {
    const { stage } = kafka;
    lastRecordExpiresAt = Date.now() + 90 * SECOND;
    await stage.createTopic('one-short', { config: { 'retention.ms': 10 * HOUR } });
    await stage.produce('one-short', { count: 6, timestamp: lastRecordExpiresAt - 10 * HOUR });
    await stage.commit('one-short', 'one-short', 5);
    tideline = await Installation.start(kafka, { interval: '2s' });
    await tideline.pollAfter(0);
  });

  afterAll(() => tideline?.stop());

  it('takes one unread record for a record: critical, then a certain loss', async () => {
    expect((await tideline.subscription('one-short')).subscription).toMatchObject({
      status: 'critical',
      lag: '1',
    });
    await expectPageBefore(tideline, 'one-short', lastRecordExpiresAt);
    await expectLosses(tideline, 'one-short', ['0: 5-6 certain']);
  });

  it('learns the size limit from its first deletion, and pages in time', {
    timeout: 6 * MINUTE,
  }, async () => {
    const { stage } = kafka;
    const name = 'sized';
    // A minute of traffic, in segments of five seconds.
    const config = { ...TIERED, 'retention.bytes': 1_200_000, 'internal.segment.bytes': 100_000 };
    await stage.createTopic(name, { config });
    const consumer = await stage.startConsumer({ group: name, topics: [name] });
    stage.startProducer({ topic: name, rate: 20, bytes: 1000 });
    const logStart = async () => (await stage.offsets(name)).start;

    const unchecked = await waitFor('the subscription', async () => {
      const detail = await tideline.subscription(name);
      return detail.subscription.status === 'ok' && detail;
    });
    expect(unchecked.summary).toContain('size limit not checked');
    const checked = await waitFor(
      'the size limit to count',
      async () => {
        const detail = await tideline.subscription(name);
        return !detail.summary.includes('size limit not checked') && detail;
      },
      3 * MINUTE,
    );
    expect(await logStart()).toBeGreaterThan(0n);
    expect(checked.summary).toContain('retention.bytes (as observed)');
    expect(tideline.sent(({ group }) => group === name)).toEqual([]);

    await consumer.stop();
    const stoppedAt = Date.now();
    const commit = (await stage.committed(name, name))!;
    await tideline.pollAfter();
    const { subscription } = await tideline.subscription(name);
    const deadlineAt = Date.parse(subscription.earliestLossAt!);
    let intactAt = 0;
    await waitFor(
      'the loss',
      async () => {
        const askedAt = Date.now();
        if ((await logStart()) > commit) return true;
        intactAt = askedAt;
      },
      3 * MINUTE,
    );
    const [promised, expected, real] = [deadlineAt, Date.parse(subscription.expectedLossAt!), intactAt].map(
      (at) => Math.round((at - stoppedAt) / SECOND),
    );
    console.info(`After the stop: deadline ${promised} s, expected ${expected} s, deletion ${real} s`);
    expect(deadlineAt).toBeLessThanOrEqual(intactAt);
    // Tideline allows for Kafka's default of 30 seconds between remote deletions, which is half of this window.
    expect(deadlineAt - stoppedAt).toBeGreaterThan((intactAt - stoppedAt) / 4);
    await expectPageBefore(tideline, name, intactAt);
    expect(await tideline.losses({ group: name })).toMatchObject([
      { from: String(commit), certainty: 'certain', cause: 'retention.bytes' },
    ]);
  });
});

it('a cold check of 300 tiered partitions has no remote read rejected, and raises no false alarm', async (test) => {
  const { stage } = kafka;
  const name = 'wide';
  const partitions = 300;
  await stage.createTopic(name, { partitions, config: { ...TIERED, 'retention.ms': 10 * HOUR } });
  // A commit at the oldest record would be critical. This one is three hours behind.
  const oldestAt = Date.now() - 9 * HOUR;
  await stage.produce(name, { count: 20, partition: 'all', timestamp: (at) => oldestAt + at * 0.4 * HOUR });
  await stage.commit(name, name, Array(partitions).fill(15));
  const directory = temporaryFolder(test);
  const config = { clusters: [{ brokers: kafka.brokers, topics: { include: [name] } }] };
  writeFileSync(join(directory, 'tideline.yaml'), JSON.stringify(config));
  const describing = { timeoutMs: 30 * SECOND, knownTopics: [], knownGroups: [] };
  const source = openClusterSource({ ...kafka.settings(), topics: { include: [name], exclude: [] } });
  test.onTestFinished(() => source.close());
  await waitFor('every record to be remote only', async () => {
    const { topics } = await source.read(describing);
    return topics[0]?.partitions.every(({ replicas }) => replicas[0]?.sizeBytes === 0);
  });

  const { code, stdout } = await runTideline(['check', '--json', '--config', 'tideline.yaml'], { directory });
  const [subscription] = (JSON.parse(stdout) as Report).subscriptions;
  const statuses = subscription!.partitions.map(({ status }) => status);
  const dated = statuses.filter((status) => status === 'ok').length;
  const searched = subscription!.partitions.filter(({ lagSeconds }) => lagSeconds !== null).length;
  console.info(`Of ${partitions} partitions, the check began to search ${searched} and finished ${dated}`);
  expect(searched).toBeGreaterThan(0);
  expect(kafka.broker(1).timesLogged('RejectedExecutionException')).toBe(0);
  expect(statuses.filter((status) => status === 'unknown')).toHaveLength(partitions - dated);
  expect({ code, status: subscription!.status }).toEqual(
    dated === partitions ? { code: 0, status: 'ok' } : { code: 3, status: 'unknown' },
  );
});
