import {
  BROKER_RESOURCE,
  DescribeConfigs,
  DescribeGroups,
  DescribeLogDirs,
  Metadata,
  TOPIC_RESOURCE,
} from '../messages';
import { isRefusal } from '../topics/log-dirs';
import type { BrokerConnection } from '../wire/broker-connection';
import { ErrorCode } from '../wire/error-codes';
import { WireError } from '../wire/wire-error';
import type { Notes } from './diagnosis';

export interface Permission {
  resource: 'cluster' | 'topic' | 'group';
  operation: 'Describe' | 'DescribeConfigs';
}

interface Trial extends Permission {
  consequence: string;
  /** The error code of a request that needs this permission and no other. */
  ask(broker: BrokerConnection, brokerId: number, timeoutMs: number): Promise<number | undefined>;
}

/**
 * Kafka leaves what a user may not see out of its lists, without a word. Asked for a name that nothing has, it
 * says "forbidden" before "unknown", which shows whether a permission covers all names. Nothing is created.
 */
const UNUSED_NAME = 'tideline-doctor-no-such-name';

const REFUSALS: readonly (number | undefined)[] = [
  ErrorCode.CLUSTER_AUTHORIZATION_FAILED,
  ErrorCode.TOPIC_AUTHORIZATION_FAILED,
  ErrorCode.GROUP_AUTHORIZATION_FAILED,
];

const TRIALS: readonly Trial[] = [
  {
    resource: 'cluster',
    operation: 'Describe',
    consequence: 'Sizes and volumes: retention.bytes is not checked, and no disk is watched.',
    async ask(broker, _, timeoutMs) {
      const reply = await broker.send(DescribeLogDirs, { topics: [] }, timeoutMs);
      return isRefusal(reply) ? ErrorCode.CLUSTER_AUTHORIZATION_FAILED : reply.errorCode;
    },
  },
  {
    resource: 'cluster',
    operation: 'DescribeConfigs',
    consequence: "The brokers' retention check interval and commit expiry: Kafka's defaults are assumed.",
    ask: (broker, brokerId, timeoutMs) => askConfigs(broker, BROKER_RESOURCE, String(brokerId), timeoutMs),
  },
  {
    resource: 'topic',
    operation: 'Describe',
    consequence: 'Every topic that is not granted by name or prefix, with the groups that read it.',
    async ask(broker, _, timeoutMs) {
      const { topics } = await broker.send(Metadata, { topics: [{ name: UNUSED_NAME }] }, timeoutMs);
      return topics[0]?.errorCode;
    },
  },
  {
    resource: 'topic',
    operation: 'DescribeConfigs',
    consequence:
      'Retention, and so deadlines, of topics that are not granted by name or prefix or given in assumedRetention.',
    ask: (broker, _, timeoutMs) => askConfigs(broker, TOPIC_RESOURCE, UNUSED_NAME, timeoutMs),
  },
  {
    resource: 'group',
    operation: 'Describe',
    consequence: 'Commits, and so lag and alerts, of every group that is not granted by name or prefix.',
    async ask(broker, _, timeoutMs) {
      const { groups } = await broker.send(DescribeGroups, { ids: [UNUSED_NAME] }, timeoutMs);
      return groups[0]?.errorCode;
    },
  },
];

/** Returns the permissions that are refused. */
export async function checkPermissions(
  broker: BrokerConnection,
  brokerId: number,
  timeoutMs: number,
  notes: Notes,
): Promise<Permission[]> {
  const refused: Permission[] = [];
  for (const { resource, operation, consequence, ask } of TRIALS) {
    const subject = `${operation} on ${resource === 'cluster' ? 'the cluster' : `all ${resource}s`}`;
    try {
      const allowed = !REFUSALS.includes(await ask(broker, brokerId, timeoutMs));
      notes.add('acl', allowed ? 'ok' : 'warning', subject, allowed ? 'allowed' : 'refused');
      if (allowed) continue;
      refused.push({ resource, operation });
      notes.missing.add(consequence);
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      notes.add('acl', 'warning', subject, `could not be tried: ${error.reason}`);
    }
  }
  return refused;
}

async function askConfigs(
  broker: BrokerConnection,
  type: number,
  name: string,
  timeoutMs: number,
): Promise<number | undefined> {
  const { resources } = await broker.send(
    DescribeConfigs,
    { resources: [{ type, name, keys: null }] },
    timeoutMs,
  );
  return resources[0]?.errorCode;
}
