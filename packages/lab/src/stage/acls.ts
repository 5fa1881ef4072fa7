import kafkajs from 'kafkajs';

const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;

const OPERATIONS = {
  Describe: AclOperationTypes.DESCRIBE,
  DescribeConfigs: AclOperationTypes.DESCRIBE_CONFIGS,
  AlterConfigs: AclOperationTypes.ALTER_CONFIGS,
};

const RESOURCES = {
  cluster: AclResourceTypes.CLUSTER,
  topic: AclResourceTypes.TOPIC,
  group: AclResourceTypes.GROUP,
};

export interface Acl {
  resource: keyof typeof RESOURCES;
  /** Default: every topic or group. */
  name?: string;
  operation: keyof typeof OPERATIONS;
  deny?: boolean;
}

/** All that Tideline needs. */
export const MONITOR_ACLS: readonly Acl[] = [
  { resource: 'cluster', operation: 'Describe' },
  { resource: 'cluster', operation: 'DescribeConfigs' },
  { resource: 'topic', operation: 'Describe' },
  { resource: 'topic', operation: 'DescribeConfigs' },
  { resource: 'group', operation: 'Describe' },
];

/** An ACL as KafkaJS's requests take it, both to create and as a filter. */
export function aclEntry(user: string, acl: Acl): object {
  return {
    resourceType: RESOURCES[acl.resource],
    resourceName: acl.resource === 'cluster' ? 'kafka-cluster' : (acl.name ?? '*'),
    resourcePatternType: ResourcePatternTypes.LITERAL,
    principal: `User:${user}`,
    host: '*',
    operation: OPERATIONS[acl.operation],
    permissionType: acl.deny ? AclPermissionTypes.DENY : AclPermissionTypes.ALLOW,
  };
}
