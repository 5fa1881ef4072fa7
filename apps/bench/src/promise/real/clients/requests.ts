import {
  type Api,
  array,
  bool,
  bytes,
  defineApi,
  type Fields,
  fixed,
  int8,
  int16,
  int32,
  int64Number,
  nullable,
  READ_COMMITTED,
  type Struct,
  string,
  structs,
  unused,
} from '@tideline/kafka/wire';

// What producers and consumers send and Tideline does not. Single requests cost far less than a KafkaJS client for
// each reader, and a reader can stop between any two.

const TIMEOUT_MS = 30_000;
/** The most that a broker allows, so that it aborts nothing because the machine was busy. */
const LONGEST_TRANSACTION_MS = 900_000;

export const OFFSET_OUT_OF_RANGE = 1;
export const CONCURRENT_TRANSACTIONS = 51;

function inVersion<Request extends Fields, Response extends Fields>(
  [name, key, version]: [string, number, number],
  request: Request,
  response: Response,
): Api<Struct<Request>, Struct<Response>> {
  const versions = { min: version, max: version };
  return defineApi({ name, key, versions, flexibleSince: null, request, response });
}

const throttleMs = unused(int32);
const outcome = { throttleMs, errorCode: int16 };
const outcomes = {
  throttleMs,
  topics: structs({ name: string, partitions: structs({ partition: int32, errorCode: int16 }) }),
};
const member = { group: string, generation: int32, memberId: string };
const transaction = { transactionalId: string, producerId: int64Number, epoch: int16 };

export const Produce = inVersion(
  ['Produce', 0, 3],
  {
    transactionalId: nullable(string),
    acks: fixed(int16, -1),
    timeoutMs: fixed(int32, TIMEOUT_MS),
    topics: structs({ name: string, partitions: structs({ partition: int32, records: bytes }) }),
  },
  {
    topics: structs({
      name: string,
      partitions: structs({
        partition: int32,
        errorCode: int16,
        base: int64Number,
        appendedAt: unused(int64Number),
      }),
    }),
  },
);

export const Fetch = inVersion(
  ['Fetch', 1, 4],
  {
    replicaId: fixed(int32, -1),
    maxWaitMs: unused(int32),
    minBytes: unused(int32),
    maxBytes: fixed(int32, 2 ** 24),
    isolationLevel: fixed(int8, READ_COMMITTED),
    topics: structs({
      name: string,
      partitions: structs({ partition: int32, offset: int64Number, maxBytes: int32 }),
    }),
  },
  {
    throttleMs,
    topics: structs({
      name: string,
      partitions: structs({
        partition: int32,
        errorCode: int16,
        end: unused(int64Number),
        lastStable: unused(int64Number),
        aborted: nullable(structs({ producerId: unused(int64Number), firstOffset: int64Number })),
        records: nullable(bytes),
      }),
    }),
  },
);

export const OffsetCommit = inVersion(
  ['OffsetCommit', 8, 5],
  {
    ...member,
    topics: structs({
      name: string,
      partitions: structs({ partition: int32, offset: int64Number, metadata: unused(string) }),
    }),
  },
  outcomes,
);

export const FindTransactionCoordinator = inVersion(
  ['FindCoordinator', 10, 1],
  { transactionalId: string, type: fixed(int8, 1) },
  outcome,
);

export const JoinGroup = inVersion(
  ['JoinGroup', 11, 3],
  {
    group: string,
    sessionMs: int32,
    rebalanceMs: int32,
    memberId: string,
    protocolType: fixed(string, 'consumer'),
    protocols: structs({ name: string, metadata: bytes }),
  },
  { ...outcome, generation: int32, protocol: unused(string), leader: unused(string), memberId: string },
);

export const Heartbeat = inVersion(['Heartbeat', 12, 1], member, outcome);

export const LeaveGroup = inVersion(['LeaveGroup', 13, 1], { group: string, memberId: string }, outcome);

export const SyncGroup = inVersion(
  ['SyncGroup', 14, 1],
  { ...member, assignments: structs({ memberId: string, assignment: bytes }) },
  outcome,
);

export const InitProducerId = inVersion(
  ['InitProducerId', 22, 1],
  { transactionalId: string, timeoutMs: fixed(int32, LONGEST_TRANSACTION_MS) },
  { ...outcome, producerId: int64Number, epoch: int16 },
);

export const AddPartitionsToTxn = inVersion(
  ['AddPartitionsToTxn', 24, 1],
  { ...transaction, topics: structs({ name: string, partitions: array(int32) }) },
  outcomes,
);

export const EndTxn = inVersion(['EndTxn', 26, 1], { ...transaction, commits: bool }, outcome);

export const DeleteGroups = inVersion(
  ['DeleteGroups', 42, 1],
  { groups: array(string) },
  { throttleMs, groups: structs({ id: string, errorCode: int16 }) },
);
