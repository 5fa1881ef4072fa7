import type { Broker, DescribeConfigResponse } from 'kafkajs';

type Write =
  | 'createTopics'
  | 'createPartitions'
  | 'deleteTopics'
  | 'alterConfigs'
  | 'deleteRecords'
  | 'createAcls'
  | 'deleteAcls';

/** KafkaJS's connection to one broker, with the requests that its typings leave out. */
export interface Connection extends Broker, Record<Write, (request: object) => Promise<unknown>> {
  findGroupCoordinator(request: object): Promise<{ coordinator: { nodeId: number } }>;
  listOffsets(request: object): Promise<{ responses: { partitions: { offset: string }[] }[] }>;
  describeConfigs(request: object): Promise<DescribeConfigResponse>;
  describeAcls(filter: object): Promise<{ resources: unknown[] }>;
  deleteGroups(groups: string[]): Promise<{ results: { error?: Error }[] }>;
}
