import { HOUR, parseBrokerAddress } from '@tideline/core';
import { type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ListOffsets, READ_UNCOMMITTED } from '../messages';
import { scopedTo, Watchers } from '../testing/watcher';
import { BrokerConnection } from '../wire/broker-connection';

const PARTITIONS = 300;
const CHECK_TIMEOUT_MS = 15_000;
const REJECTION = 'RejectedExecutionException';

let kafka: LabKafka;
const watchers = new Watchers();

beforeAll(async () => {
  kafka = await startKafka({
    tiered: { leastReadMs: 50, mostReadMs: 300 },
    properties: { 'remote.log.manager.copier.thread.pool.size': 50, 'log.index.size.max.bytes': 4096 },
  });
  const { stage } = kafka;
  const config = { 'retention.ms': 10 * HOUR };
  const tiered = { ...config, 'remote.storage.enable': true, 'local.retention.ms': 1000 };
  await stage.createTopic('t-remote', { partitions: PARTITIONS, config: tiered });
  await stage.createTopic('t-local', { config });
  const oldest = Date.now() - 6 * HOUR;
  for (const topic of ['t-remote', 't-local']) {
    await stage.produce(topic, { count: 20, partition: 'all', timestamp: (at) => oldest + (at * HOUR) / 4 });
  }
  await stage.commit('t', 't-remote', Array(PARTITIONS).fill(10));
  await stage.commit('t', 't-local', 10);
  const { source } = watchers.watch(scopedTo('t-remote', kafka.settings()));
  await waitFor('every record to be remote only', async () => {
    const { topics } = await source.read({ timeoutMs: 30_000, knownTopics: [], knownGroups: [] });
    return topics[0]?.partitions.every(({ replicas }) => replicas[0]?.sizeBytes === 0);
  });
});

afterAll(async () => {
  await watchers.close();
  await kafka?.stop();
});

it('a cold check of 300 tiered partitions has no remote read rejected, where one batch of them has', async () => {
  const broker = kafka.broker(1);
  const watcher = await watchers.watch(scopedTo('t', kafka.settings())).poll(CHECK_TIMEOUT_MS);
  const dated = watcher.subscription('t', 't-remote').partitions.filter(({ lagAgeMs }) => lagAgeMs !== null);
  expect(broker.timesLogged(REJECTION)).toBe(0);
  expect(dated.length).toBeGreaterThan(100);
  expect(watcher.subscription('t', 't-local').status).toBe('ok');
  expect(watcher.snapshot.brokers).toMatchObject([{ error: null }]);

  const connection = await new BrokerConnection(parseBrokerAddress(broker.address()), {}).open();
  onTestFinished(() => connection.close());
  const partitions = Array.from({ length: PARTITIONS }, (_, partition) => ({ partition, timestamp: 0 }));
  await connection.send(ListOffsets, {
    isolationLevel: READ_UNCOMMITTED,
    topics: [{ name: 't-remote', partitions }],
  });
  await waitFor('the broker to log a rejection', () => broker.timesLogged(REJECTION) > 0);
});
