import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_FORECAST_SETTINGS, type ForecastSettings, HOUR, MINUTE, SECOND } from '@tideline/core';
import { startKafka } from '../broker/start-kafka';
import type { PacedConsumer } from '../stage/paced-consumer';
import type { Stage } from '../stage/stage';

const MIB = 2 ** 20;

export interface RealDemo {
  version: string;
  brokers: string[];
  logDirs: string[];
  /** Holds `kafka-configs.sh` and Kafka's other tools, for trying a remedy. */
  toolsDirectory: string;
  intervalMs: number;
  /** The defaults, shrunk to suit retention of minutes. */
  forecast: ForecastSettings;
  stop(): Promise<void>;
}

interface DemoTopic {
  name: string;
  partitions: number;
  /** Records a second, to each partition. */
  rate: number;
  bytes: number;
  /** How much back-dated traffic it starts with. */
  historyMs: number;
  config: Record<string, number>;
}

const ORDERS: DemoTopic = {
  name: 'orders',
  partitions: 3,
  rate: 10,
  bytes: 400,
  historyMs: 10 * MINUTE,
  config: { 'retention.ms': 10 * MINUTE, 'segment.ms': MINUTE },
};

const PAYMENTS: DemoTopic = {
  name: 'payments',
  partitions: 2,
  rate: 10,
  bytes: 300,
  historyMs: 5 * MINUTE,
  config: { 'retention.ms': 5 * MINUTE, 'segment.ms': 20 * SECOND },
};

/** Its 8 MiB hold nearly seven minutes. */
const CLICKSTREAM: DemoTopic = {
  name: 'clickstream',
  partitions: 2,
  rate: 40,
  bytes: 500,
  historyMs: 7 * MINUTE,
  config: { 'retention.ms': HOUR, 'retention.bytes': 8 * MIB, 'segment.bytes': MIB },
};

const INVENTORY: DemoTopic = {
  name: 'inventory-updates',
  partitions: 2,
  rate: 5,
  bytes: 250,
  historyMs: 30 * MINUTE,
  config: { 'retention.ms': 30 * MINUTE, 'segment.ms': 3 * MINUTE },
};

const INVOICES: DemoTopic = {
  name: 'invoices',
  partitions: 1,
  rate: 5,
  bytes: 300,
  historyMs: 2 * MINUTE,
  config: { 'retention.ms': 2 * MINUTE, 'segment.ms': 10 * SECOND },
};

const FORECAST: ForecastSettings = {
  ...DEFAULT_FORECAST_SETTINGS,
  paceWindowMs: 30 * SECOND,
  stallMinMs: 10 * SECOND,
  stallMaxMs: MINUTE,
  settleMs: 15 * SECOND,
  recentRateMs: 30 * SECOND,
  peakSpanMs: MINUTE,
  remedyBuysMs: HOUR,
};

/** Starts a real Kafka with sample traffic. Its story begins when this resolves, and repeats for as long as it runs. */
export async function startRealDemo(
  options: { onProgress?: (message: string) => void } = {},
): Promise<RealDemo> {
  const kafka = await startKafka({ ...options, properties: { 'offsets.topic.segment.bytes': 4 * MIB } });
  const ending = new AbortController();
  const stop = (): Promise<void> => {
    ending.abort();
    return kafka.stop();
  };
  try {
    options.onProgress?.('Writing sample traffic');
    await Promise.all(
      [ORDERS, PAYMENTS, CLICKSTREAM, INVENTORY, INVOICES].map((topic) => startTopic(kafka.stage, topic)),
    );
    await startGroups(kafka.stage, (ms) => sleep(ms, undefined, { signal: ending.signal }));
  } catch (error) {
    await stop();
    throw error;
  }
  const { version, brokers, logDirs, directory } = kafka;
  const toolsDirectory = join(directory, 'bin');
  return { version, brokers, logDirs, toolsDirectory, intervalMs: 2 * SECOND, forecast: FORECAST, stop };
}

async function startTopic(stage: Stage, topic: DemoTopic): Promise<void> {
  const { name, partitions, rate, bytes, historyMs, config } = topic;
  await stage.createTopic(name, { partitions, config });
  const firstAt = Date.now() - historyMs;
  await stage.produce(name, {
    partition: 'all',
    count: (historyMs / SECOND) * rate,
    bytes,
    timestamp: (index) => firstAt + ((index + 1) * SECOND) / rate,
    batchRecords: 5 * rate,
  });
  stage.startProducer({ topic: name, rate, bytes, tickMs: 500 });
}

async function startGroups(stage: Stage, pause: (ms: number) => Promise<void>): Promise<void> {
  /** `speed` is a multiple of the topic's write rate. */
  const read = (group: string, topic: DemoTopic, speed: number): Promise<PacedConsumer> =>
    stage.startConsumer({
      group,
      clientId: group,
      topics: [topic.name],
      rate: speed * topic.rate,
      commitIntervalMs: SECOND,
    });
  const begin = async (
    group: string,
    topic: DemoTopic,
    speed: number,
    behindMs: number,
  ): Promise<PacedConsumer> => {
    const offset = ((topic.historyMs - behindMs) / SECOND) * topic.rate;
    await stage.commit(group, topic.name, Array<number>(topic.partitions).fill(offset));
    return read(group, topic, speed);
  };
  const [billing, analytics, mailer] = await Promise.all([
    begin('billing-export', PAYMENTS, 1, 2 * MINUTE),
    begin('session-analytics', CLICKSTREAM, 0.6, 150 * SECOND),
    begin('invoice-mailer', INVOICES, 1, 30 * SECOND),
    begin('search-indexer', INVENTORY, 2.5, 21 * MINUTE),
    begin('order-fulfilment', ORDERS, 10, 0),
    begin('fraud-scoring', PAYMENTS, 10, 0),
  ]);

  // It runs at first so that it is seen with a member: a group that never had one counts as dormant.
  const stopAndReturn = async (): Promise<void> => {
    await pause(20 * SECOND);
    for (let consumer = billing; ; await pause(10 * MINUTE)) {
      await consumer.stop();
      await pause(10 * MINUTE);
      consumer = await read('billing-export', PAYMENTS, 3);
    }
  };
  const fallBehindAndCatchUp = async (): Promise<void> => {
    for (let slow = true; ; slow = !slow) {
      analytics.rate = CLICKSTREAM.rate * (slow ? 0.6 : 2);
      await pause(9 * MINUTE);
    }
  };
  const hangAndRecover = async (): Promise<void> => {
    for (await pause(20 * SECOND); ; await pause(6 * MINUTE)) {
      mailer.rate = 0;
      await pause(3 * MINUTE);
      mailer.rate = 10 * INVOICES.rate;
    }
  };
  // All end by rejecting, when the demo is stopped or its broker has gone.
  void Promise.allSettled([stopAndReturn(), fallBehindAndCatchUp(), hangAndRecover()]);
}
