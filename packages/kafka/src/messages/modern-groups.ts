import { defineApi } from '../wire/api';
import {
  array,
  bool,
  int8,
  int16,
  int32,
  int64,
  nullable,
  since,
  string,
  struct,
  structs,
  unused,
  uuid,
} from '../wire/schema';

const request = { ids: array(string), includeOperations: unused(bool) };
const optionalText = unused(nullable(string));

const groupHead = {
  errorCode: int16,
  errorMessage: optionalText,
  id: string,
  state: string,
  groupEpoch: int32,
  assignmentEpoch: unused(int32),
};

const assignment = struct({ topics: structs({ id: unused(uuid), topic: string, partitions: array(int32) }) });

export const ConsumerGroupDescribe = defineApi({
  name: 'ConsumerGroupDescribe',
  key: 69,
  versions: { min: 0, max: 1 },
  flexibleSince: 0,
  request,
  response: {
    throttleMs: unused(int32),
    groups: structs({
      ...groupHead,
      assignor: unused(string),
      members: structs({
        id: string,
        instanceId: optionalText,
        rack: optionalText,
        epoch: unused(int32),
        clientId: string,
        host: string,
        subscribedTopics: unused(array(string)),
        subscribedPattern: optionalText,
        assignment,
        targetAssignment: unused(assignment),
        memberType: since(1, unused(int8)),
      }),
      operations: unused(int32),
    }),
  },
});

export const ShareGroupDescribe = defineApi({
  name: 'ShareGroupDescribe',
  key: 77,
  versions: { min: 1, max: 1 },
  flexibleSince: 0,
  request,
  response: {
    throttleMs: unused(int32),
    groups: structs({
      ...groupHead,
      assignor: unused(string),
      members: structs({
        id: string,
        rack: optionalText,
        epoch: unused(int32),
        clientId: string,
        host: string,
        subscribedTopics: unused(array(string)),
        assignment,
      }),
      operations: unused(int32),
    }),
  },
});

const keyValues = unused(structs({ key: string, value: string }));
const streamsTopics = structs({
  name: string,
  partitions: unused(int32),
  replicationFactor: unused(int16),
  configs: keyValues,
});
const taskOffsets = unused(structs({ subtopology: string, partition: int32, offset: int64 }));
const tasks = structs({ subtopology: string, partitions: array(int32) });
const taskAssignment = struct({ active: tasks, standby: unused(tasks), warmup: unused(tasks) });

export const StreamsGroupDescribe = defineApi({
  name: 'StreamsGroupDescribe',
  key: 89,
  versions: { min: 0, max: 0 },
  flexibleSince: 0,
  request,
  response: {
    throttleMs: unused(int32),
    groups: structs({
      ...groupHead,
      topology: nullable(
        struct({
          epoch: unused(int32),
          subtopologies: nullable(
            structs({
              id: string,
              sourceTopics: array(string),
              repartitionSinkTopics: unused(array(string)),
              changelogTopics: unused(streamsTopics),
              repartitionSourceTopics: streamsTopics,
            }),
          ),
        }),
      ),
      members: structs({
        id: string,
        epoch: unused(int32),
        instanceId: optionalText,
        rack: optionalText,
        clientId: string,
        host: string,
        topologyEpoch: unused(int32),
        processId: unused(string),
        endpoint: unused(nullable(struct({ host: string, port: int16 }))),
        clientTags: keyValues,
        taskOffsets,
        taskEndOffsets: taskOffsets,
        assignment: taskAssignment,
        targetAssignment: unused(taskAssignment),
        classic: unused(bool),
      }),
      operations: unused(int32),
    }),
  },
});
