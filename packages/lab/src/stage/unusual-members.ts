import { randomUUID } from 'node:crypto';
import { parseBrokerAddress } from '@tideline/core';
import {
  array,
  BrokerConnection,
  bool,
  bytes,
  defineApi,
  fixed,
  int8,
  int16,
  int32,
  nullable,
  string,
  struct,
  structs,
  unused,
} from '@tideline/kafka/wire';
import { waitFor } from '../wait-for';

// Group members that KafkaJS cannot be. Each joins at `coordinator` and then stays silent until its session ends.

const SESSION_MS = 300_000;

const JoinGroup = defineApi({
  name: 'JoinGroup',
  key: 11,
  versions: { min: 2, max: 3 },
  flexibleSince: null,
  request: {
    group: string,
    sessionMs: fixed(int32, SESSION_MS),
    rebalanceMs: fixed(int32, SESSION_MS),
    memberId: unused(string),
    protocolType: string,
    protocols: structs({ name: string, metadata: bytes }),
  },
  response: {
    throttleMs: unused(int32),
    errorCode: int16,
    generation: int32,
    protocol: unused(string),
    leader: string,
  },
});

const SyncGroup = defineApi({
  name: 'SyncGroup',
  key: 14,
  versions: { min: 1, max: 2 },
  flexibleSince: null,
  request: {
    group: string,
    generation: int32,
    memberId: string,
    assignments: structs({ memberId: string, assignment: bytes }),
  },
  response: { throttleMs: unused(int32), errorCode: int16 },
});

/** The elements of these are never written, so they need no description. */
const emptyList = unused(array(int32));
const absent = unused(nullable(array(int32)));

const tasks = unused(nullable(structs({ name: string, partitions: array(int32) })));

const StreamsGroupHeartbeat = defineApi({
  name: 'StreamsGroupHeartbeat',
  key: 88,
  versions: { min: 0, max: 0 },
  flexibleSince: 0,
  request: {
    group: string,
    memberId: string,
    memberEpoch: fixed(int32, 0),
    endpointEpoch: unused(int32),
    instanceId: unused(nullable(string)),
    rack: unused(nullable(string)),
    rebalanceMs: fixed(int32, SESSION_MS),
    topology: nullable(
      struct({
        epoch: unused(int32),
        subtopologies: structs({
          id: string,
          sourceTopics: array(string),
          sourcePatterns: emptyList,
          changelogTopics: emptyList,
          repartitionSinks: emptyList,
          repartitionSources: emptyList,
          copartitionGroups: emptyList,
        }),
      }),
    ),
    activeTasks: emptyList,
    standbyTasks: emptyList,
    warmupTasks: emptyList,
    processId: string,
    endpoint: unused(nullable(struct({}))),
    clientTags: emptyList,
    taskOffsets: absent,
    taskEndOffsets: absent,
    shutDown: unused(bool),
  },
  response: {
    throttleMs: unused(int32),
    errorCode: int16,
    errorMessage: nullable(string),
    memberId: unused(string),
    memberEpoch: unused(int32),
    heartbeatMs: unused(int32),
    recoveryLag: unused(int32),
    taskOffsetMs: unused(int32),
    status: unused(nullable(structs({ code: int8, detail: string }))),
    activeTasks: tasks,
    standbyTasks: tasks,
    warmupTasks: tasks,
    endpointEpoch: unused(int32),
    endpoints: unused(
      nullable(structs({ endpoint: struct({ host: string, port: int16 }), active: tasks, standby: tasks })),
    ),
  },
});

/** The only member of a classic group with any protocol type and assignment, as Connect or Schema Registry is. */
export function joinClassicGroup(
  coordinator: string,
  group: string,
  protocolType: string,
  assignment: Buffer,
): Promise<void> {
  return join(coordinator, async (connection) => {
    const protocols = [{ name: 'default', metadata: assignment }];
    const {
      errorCode,
      generation,
      leader: memberId,
    } = await connection.send(JoinGroup, { group, protocolType, protocols });
    if (errorCode !== 0) return false;
    const assignments = [{ memberId, assignment }];
    return (await connection.send(SyncGroup, { group, generation, memberId, assignments })).errorCode === 0;
  });
}

/** A member of a streams group (Kafka 4.2 and later) whose one subtopology reads `topic`. */
export function joinStreamsGroup(coordinator: string, group: string, topic: string): Promise<void> {
  const topology = { subtopologies: [{ id: '0', sourceTopics: [topic] }] };
  const heartbeat = { group, memberId: randomUUID(), processId: randomUUID(), topology };
  return join(coordinator, async (connection) => {
    const { errorCode, errorMessage } = await connection.send(StreamsGroupHeartbeat, heartbeat);
    if (errorCode !== 0) throw new Error(errorMessage ?? `error code ${errorCode}`);
    return true;
  });
}

async function join(
  coordinator: string,
  attempt: (connection: BrokerConnection) => Promise<boolean>,
): Promise<void> {
  const connection = await new BrokerConnection(parseBrokerAddress(coordinator), {
    clientId: 'tideline-lab',
  }).open();
  try {
    await waitFor('a member to join its group', () => attempt(connection));
  } finally {
    connection.close();
  }
}
