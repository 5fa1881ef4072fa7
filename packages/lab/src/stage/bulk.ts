import { parseBrokerAddress } from '@tideline/core';
import {
  array,
  BrokerConnection,
  bool,
  defineApi,
  ErrorCode,
  fixed,
  int16,
  int32,
  int64,
  ListOffsets,
  nullable,
  string,
  structs,
  unused,
} from '@tideline/kafka/wire';
import { waitFor } from '../wait-for';

// Stages thousands of topics or groups on a cluster of one broker, far faster than one call for each.

const TIMEOUT_MS = 180_000;
/** A controller refuses to create more than 10,000 metadata records at once. */
const PARTITIONS_PER_REQUEST = 2000;
/** A broker serves one request of a connection at a time, and a commit waits for its append. */
const COMMIT_CONNECTIONS = 32;

const CreateTopics = defineApi({
  name: 'CreateTopics',
  key: 19,
  versions: { min: 2, max: 4 },
  flexibleSince: null,
  request: {
    topics: structs({
      name: string,
      partitions: int32,
      replicas: fixed(int16, 1),
      assignments: unused(array(int32)),
      configs: structs({ name: string, value: string }),
    }),
    timeoutMs: fixed(int32, TIMEOUT_MS),
    validateOnly: unused(bool),
  },
  response: {
    throttleMs: unused(int32),
    topics: structs({ name: string, errorCode: int16, errorMessage: nullable(string) }),
  },
});

const OffsetCommit = defineApi({
  name: 'OffsetCommit',
  key: 8,
  versions: { min: 5, max: 5 },
  flexibleSince: null,
  request: {
    group: string,
    generation: fixed(int32, -1),
    memberId: unused(string),
    topics: structs({
      name: string,
      partitions: structs({ partition: int32, offset: int64, metadata: unused(string) }),
    }),
  },
  response: {
    throttleMs: unused(int32),
    topics: structs({ name: string, partitions: structs({ partition: int32, errorCode: int16 }) }),
  },
});

/** Resolves when the broker leads every partition. */
export async function createManyTopics(
  broker: string,
  names: readonly string[],
  { partitions = 1, config = {} }: { partitions?: number; config?: Record<string, string | number> } = {},
): Promise<void> {
  const configs = Object.entries(config).map(([name, value]) => ({ name, value: String(value) }));
  const indexes = Array.from({ length: partitions }, (_, partition) => ({ partition, timestamp: -1 }));
  const step = Math.ceil(PARTITIONS_PER_REQUEST / partitions);
  await connected(broker, async (connection) => {
    for (let from = 0; from < names.length; from += step) {
      const batch = names.slice(from, from + step);
      const created = await connection.send(
        CreateTopics,
        { topics: batch.map((name) => ({ name, partitions, configs })) },
        TIMEOUT_MS,
      );
      const failed = created.topics.find(({ errorCode }) => errorCode !== ErrorCode.NONE);
      if (failed) throw new Error(`Topic ${failed.name} was not created: ${failed.errorMessage}`);
      const request = { isolationLevel: 0, topics: batch.map((name) => ({ name, partitions: indexes })) };
      const allLed = async (): Promise<boolean> =>
        succeeded((await connection.send(ListOffsets, request)).topics);
      await waitFor('the new topics to have leaders', allLed, TIMEOUT_MS);
    }
  });
}

/** Commits for groups without members; `offsets` is by partition. */
export async function commitMany(
  broker: string,
  commits: readonly { group: string; topic: string; offsets: readonly bigint[] }[],
): Promise<void> {
  const queue = commits.values();
  const drain = async (connection: BrokerConnection): Promise<void> => {
    for (const { group, topic, offsets } of queue) {
      const topics = [
        { name: topic, partitions: offsets.map((offset, partition) => ({ partition, offset })) },
      ];
      await waitFor(`the commit of ${group}`, async () =>
        succeeded((await connection.send(OffsetCommit, { group, topics })).topics),
      );
    }
  };
  await Promise.all(Array.from({ length: COMMIT_CONNECTIONS }, () => connected(broker, drain)));
}

function succeeded(topics: readonly { partitions: readonly { errorCode: number }[] }[]): boolean {
  return topics.every(({ partitions }) => partitions.every(({ errorCode }) => errorCode === ErrorCode.NONE));
}

async function connected(
  broker: string,
  work: (connection: BrokerConnection) => Promise<void>,
): Promise<void> {
  const connection = await new BrokerConnection(parseBrokerAddress(broker), {
    clientId: 'tideline-lab',
  }).open();
  try {
    await work(connection);
  } finally {
    connection.close();
  }
}
