import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiSubscription } from '@tideline/api';
import { MINUTE } from '@tideline/core';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { runTideline } from '@tideline/tooling';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Installation } from './testing/installation';

/** The waits of the defaults, shrunk from minutes to seconds. */
const SETTINGS = {
  interval: '1s',
  forecast: { paceWindow: '12s', recentRate: '6s', stallMin: '6s', settle: '6s' },
  alerts: { groupWait: '0s' },
  rules: [
    { name: 'fresh', match: { group: 'slow' }, maxLagAge: '8s', stalledFor: 'off' },
    { name: 'quick', stalledFor: '10s' },
  ],
};

let kafka: LabKafka;
let tideline: Installation;

beforeAll(async () => {
  kafka = await startKafka();
  tideline = await Installation.start(kafka, SETTINGS);
  await tideline.pollAfter(0);
});
afterAll(async () => {
  await tideline?.stop();
  await kafka?.stop();
});

function once<Found>(group: string, what: string, find: (subscription: ApiSubscription) => Found) {
  const look = async () => find((await tideline.subscription(group)).subscription);
  return waitFor(`${group}: ${what}`, look, 2 * MINUTE);
}

function causeOf(group: string, kind: string) {
  return once(group, kind, ({ cause }) => cause?.kind === kind && cause);
}

/** A group on a topic of its name, which Tideline has seen keep up. */
async function stageWell(name: string, partitions: number, options = {}) {
  const { stage } = kafka;
  await stage.createTopic(name, { partitions });
  const producer = stage.startProducer({ topic: name, rate: 10, tickMs: 500 });
  const consumer = await stage.startConsumer({
    group: name,
    topics: [name],
    clientId: `${name}-1`,
    commitIntervalMs: 500,
    ...options,
  });
  await once(name, 'progress', ({ lastProgressAt, activity }) => lastProgressAt && /-up$/.test(activity));
  return { producer, consumer };
}

function told(group: string, kind: string) {
  return waitFor(
    `${kind} for ${group}`,
    () => tideline.sent((alert) => alert.group === group && alert.kind === kind)[0],
    MINUTE,
  );
}

describe.concurrent('with real consumers, Tideline names', { timeout: 5 * MINUTE }, () => {
  test('a group without members: in the message, the events, `check` and the postmortem', async () => {
    const { consumer } = await stageWell('dead', 1);
    await consumer.stop();
    const sent = await told('dead', 'reader-stalled');
    expect(sent).toMatchObject({
      pages: false,
      details: { summary: expect.stringContaining('Why: The group has had no members since') },
    });
    const { stdout } = await runTideline(['check', '--brokers', kafka.brokers.join()]);
    expect(stdout).toMatch(
      /^dead has stopped.*\n {2}Why: The group has no members.*\n {2}Next step: Start the consumer/m,
    );

    await kafka.stage.startConsumer({ group: 'dead', topics: ['dead'] });
    await waitFor(
      'the end',
      () => tideline.sent(({ id, resolution }) => id === sent.id && resolution === 'recovered')[0],
      MINUTE,
    );
    await tideline.pollAfter();
    const { alerts, timeline } = await tideline.get(`/alerts/${sent.id}/export`);
    expect(alerts[0].cause.kind).toBe('no-members');
    expect(timeline.map(({ message }) => message)).toEqual(
      expect.arrayContaining([
        alerts[0].cause.summary,
        'Members changed: dead-1 at 127.0.0.1 left. It has 0 members.',
      ]),
    );
    expect(tideline.pages('dead')).toEqual([]);
  });

  test('a stuck partition with its offset, client and host; and a consumer that hangs on all', async () => {
    const { consumer } = await stageWell('stuck', 3);
    consumer.hungOn = [1];
    const { summary, partitions } = await causeOf('stuck', 'stuck-partition');
    expect(partitions).toEqual([1]);
    expect(summary).toContain(`at offset ${await kafka.stage.committed('stuck', 'stuck', 1)} since`);
    expect(summary).toContain('under stuck-1 at 127.0.0.1');
    expect(await tideline.check()).toContain(`  Why: ${summary}\n  Next step: Look in that client’s log`);
    consumer.hungOn = [0, 1, 2];
    await causeOf('stuck', 'stalled');
  });

  test('an added partition that nobody owns', async () => {
    await stageWell('grown', 2, { ignoresNewPartitions: true });
    await kafka.stage.addPartitions('grown', 1);
    expect(await causeOf('grown', 'unassigned-partition')).toMatchObject({ partitions: [2] });
  });

  test('an open transaction', async () => {
    await stageWell('blocked', 2);
    await kafka.stage.beginTransaction('blocked', { partition: 1 });
    expect(await causeOf('blocked', 'open-transaction')).toMatchObject({ partitions: [1] });
  });

  test('a hot partition', async () => {
    await stageWell('hot', 3, { rate: 30 });
    kafka.stage.startProducer({ topic: 'hot', partition: 2, rate: 200, tickMs: 500 });
    expect(await causeOf('hot', 'hot-partition')).toMatchObject({ partitions: [2] });
  });

  test('writes that rose', async () => {
    const { producer } = await stageWell('burst', 2, { rate: 25 });
    await once(
      'burst',
      'its usual writes',
      ({ firstSeenAt }) => Date.now() - Date.parse(firstSeenAt) > 10_000,
    );
    producer.rate = 100;
    await once('burst', 'the whole rise', ({ cause }) =>
      /^Writes rose.* to (1[89]0|2[0-4]0) records/.test(cause?.summary),
    );
  });

  test('a reader that is too slow, which is past its rule’s lag age too', async () => {
    const { consumer } = await stageWell('slow', 4, { rate: 1000 });
    consumer.rate = 6;
    await once(
      'slow',
      'the advice',
      ({ cause }) => cause?.kind === 'too-slow' && cause.nextStep.includes('about 2 consumers'),
    );
    expect((await told('slow', 'lag-age')).details.summary).toContain('rule fresh allows 8s');
  });

  test('a group that keeps rebalancing', async () => {
    const { consumer } = await stageWell('restless', 2);
    consumer.rate = 0;
    let isFound = false;
    const churn = async () => {
      while (!isFound) {
        const visitor = await kafka.stage.startConsumer({ group: 'restless', topics: ['restless'], rate: 0 });
        await sleep(1000);
        await visitor.stop();
      }
    };
    await Promise.all([churn(), causeOf('restless', 'rebalancing').finally(() => (isFound = true))]);
    const { events } = await tideline.get('/events', { group: 'restless' });
    expect(events.map(({ kind }) => kind)).toContain('members-changed');
  });
});
