import kafkajs from 'kafkajs';
import type { Properties } from '../broker/options';
import { waitFor } from '../wait-for';
import type { Connection } from './connection';
import type { Wire } from './wire';

const { ConfigResourceTypes, ConfigSource } = kafkajs;
const TIMEOUT_MS = 30_000;
const LATEST = -1;
const EARLIEST = -2;

export interface TopicOptions {
  /** Default 1. */
  partitions?: number;
  /** Default 1. */
  replicas?: number;
  /** Broker ids for each partition, the leader first; in place of `partitions` and `replicas`. */
  assignment?: number[][];
  /** Kafka's own keys. For segments under 1 MiB use `internal.segment.bytes` from 4.1, `segment.bytes` before. */
  config?: Properties;
}

export async function createTopic(wire: Wire, topic: string, options: TopicOptions): Promise<void> {
  const { assignment, partitions = 1, replicas = 1, config = {} } = options;
  const layout = assignment
    ? { replicaAssignment: assignment.map((brokers, partition) => ({ partition, replicas: brokers })) }
    : { numPartitions: partitions, replicationFactor: replicas };
  const topics = [{ topic, ...layout, configEntries: entriesOf(config) }];
  await wire.retry(async () => (await wire.any()).createTopics({ topics, timeout: TIMEOUT_MS }));
  wire.forget(topic);
  await everywhere(wire, `topic ${topic}`, (broker) => hasTopic(broker, topic));
  await waitForLeaders(wire, topic);
}

export async function addPartitions(wire: Wire, topic: string, count: number): Promise<void> {
  wire.forget(topic);
  const total = (await wire.retry(() => wire.leaders(topic))).size + count;
  const request = { topicPartitions: [{ topic, count: total }], timeout: TIMEOUT_MS };
  await wire.retry(async () => (await wire.any()).createPartitions(request));
  await everywhere(wire, `the new partitions of ${topic}`, async (broker) => {
    const { topicMetadata } = await broker.metadata([topic]);
    return topicMetadata[0]?.partitionMetadata.length === total;
  });
  wire.forget(topic);
  await waitForLeaders(wire, topic);
}

/** Metadata names a leader a moment before that leader has opened its logs. */
async function waitForLeaders(wire: Wire, topic: string): Promise<void> {
  await wire.retry(async () => {
    const leaders = await wire.leaders(topic);
    for (const leader of new Set(leaders.values())) {
      const led = [...leaders].filter(([, id]) => id === leader);
      const queries = led.map(([partition]) => ({ partition, timestamp: LATEST }));
      await (await wire.node(leader)).listOffsets({ topics: [{ topic, partitions: queries }] });
    }
  }, topic);
}

/** Changes some settings and keeps the others; null removes one. */
export async function alterTopic(
  wire: Wire,
  topic: string,
  changes: Record<string, Properties[string] | null>,
): Promise<void> {
  await wire.retry(async () => {
    const broker = await wire.any();
    const configEntries = entriesOf({ ...(await overridesOf(broker, topic)), ...changes });
    await broker.alterConfigs({
      resources: [{ type: ConfigResourceTypes.TOPIC, name: topic, configEntries }],
    });
  });
  await everywhere(wire, `the new settings of ${topic}`, async (broker) => {
    const overrides = await overridesOf(broker, topic);
    return Object.entries(changes).every(([key, value]) => overrides[key] === value?.toString());
  });
}

export async function deleteTopic(wire: Wire, topic: string): Promise<void> {
  await wire.retry(async () => (await wire.any()).deleteTopics({ topics: [topic], timeout: TIMEOUT_MS }));
  wire.forget(topic);
  await everywhere(wire, `topic ${topic} to go`, async (broker) => !(await hasTopic(broker, topic)));
  // ZooKeeper holds on to the name for a while after the metadata has dropped it.
  const trial = { topics: [{ topic, numPartitions: 1, replicationFactor: 1 }], validateOnly: true };
  await waitFor(`the name ${topic} to be free`, async () => (await wire.any()).createTopics(trial));
}

export function offsetsOf(
  wire: Wire,
  topic: string,
  partition: number,
): Promise<{ start: bigint; end: bigint }> {
  const ask = async (timestamp: number): Promise<bigint> => {
    const topics = [{ topic, partitions: [{ partition, timestamp }] }];
    const { responses } = await (await wire.leader(topic, partition)).listOffsets({
      isolationLevel: 0,
      topics,
    });
    return BigInt(responses[0]?.partitions[0]?.offset ?? Number.NaN);
  };
  return wire.retry(async () => ({ start: await ask(EARLIEST), end: await ask(LATEST) }), topic);
}

/** Waits until every live broker has learnt of a change. */
export async function everywhere(
  wire: Wire,
  what: string,
  check: (broker: Connection) => Promise<boolean>,
): Promise<void> {
  for (const { id } of wire.liveNodes) await waitFor(what, async () => check(await wire.node(id)));
}

async function hasTopic(broker: Connection, topic: string): Promise<boolean> {
  try {
    await broker.metadata([topic]);
    return true;
  } catch (error) {
    if ((error as { type?: string }).type === 'UNKNOWN_TOPIC_OR_PARTITION') return false;
    throw error;
  }
}

async function overridesOf(broker: Connection, topic: string): Promise<Record<string, string>> {
  const { resources } = await broker.describeConfigs({
    resources: [{ type: ConfigResourceTypes.TOPIC, name: topic }],
  });
  const own = resources[0]?.configEntries.filter((entry) => entry.configSource === ConfigSource.TOPIC_CONFIG);
  return Object.fromEntries((own ?? []).map((entry) => [entry.configName, entry.configValue]));
}

function entriesOf(config: Record<string, Properties[string] | null>): { name: string; value: string }[] {
  return Object.entries(config).flatMap(([name, value]) =>
    value === null ? [] : [{ name, value: `${value}` }],
  );
}
