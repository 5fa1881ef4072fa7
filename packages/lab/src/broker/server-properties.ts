import { join } from 'node:path';
import type { BrokerPlan, KafkaOptions, ListenerOptions, Properties } from './options';

export const HOST = '127.0.0.1';
export const USERS_LISTENER = 'USERS';

/** Who keeps the cluster's metadata, and where it listens. */
export type Quorum = { kind: 'zookeeper'; port: number } | { kind: 'kraft'; nodeId: number; port: number };

export function passwordOf(user: string): string {
  return `${user}-password`;
}

export function listenersOf(options: KafkaOptions): Record<string, ListenerOptions> {
  return {
    PLAINTEXT: { protocol: 'PLAINTEXT' },
    ...(options.users && { [USERS_LISTENER]: { protocol: 'SASL_PLAINTEXT' } }),
    ...options.listeners,
  };
}

export async function brokerProperties(
  plan: BrokerPlan,
  quorum: Quorum,
  options: KafkaOptions,
  remoteTier: Properties,
): Promise<Properties> {
  const replicas = options.brokers ?? 1;
  return {
    ...(quorum.kind === 'kraft' ? kraftProperties(plan.id, quorum) : zooKeeperProperties(plan.id, quorum)),
    ...(await listenerProperties(plan, quorum, options)),
    'log.dirs': plan.logDirs.join(','),
    'log.retention.check.interval.ms': 1000,
    'log.initial.task.delay.ms': 0,
    'log.segment.delete.delay.ms': 1000,
    'log.cleaner.dedupe.buffer.size': 4 * 2 ** 20,
    'log.index.size.max.bytes': options.large ? 4096 : 2 ** 20,
    'auto.create.topics.enable': false,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,
    'offsets.topic.num.partitions': 3,
    'offsets.topic.replication.factor': replicas,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': replicas,
    'transaction.state.log.min.isr': 1,
    'share.coordinator.state.topic.num.partitions': 1,
    'share.coordinator.state.topic.replication.factor': replicas,
    'share.coordinator.state.topic.min.isr': 1,
    ...aclProperties(quorum, options),
    ...remoteTier,
    ...(typeof options.properties === 'function' ? options.properties(plan) : options.properties),
  };
}

export function controllerProperties(
  quorum: Quorum & { kind: 'kraft' },
  options: KafkaOptions,
  directory: string,
): Properties {
  return {
    ...kraftProperties(quorum.nodeId, quorum),
    'process.roles': 'controller',
    listeners: `CONTROLLER://${HOST}:${quorum.port}`,
    'listener.security.protocol.map': 'CONTROLLER:PLAINTEXT',
    'log.dirs': join(directory, 'controller'),
    ...aclProperties(quorum, options),
    ...options.controllerProperties,
  };
}

export function formatProperties(properties: Properties): string {
  return Object.entries(properties)
    .map(([key, value]) => `${key}=${String(value).replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}\n`)
    .join('');
}

function kraftProperties(id: number, quorum: Quorum & { kind: 'kraft' }): Properties {
  const combined = id === quorum.nodeId;
  return {
    'node.id': id,
    'process.roles': combined ? 'broker,controller' : 'broker',
    'controller.quorum.voters': `${quorum.nodeId}@${HOST}:${quorum.port}`,
    'controller.listener.names': 'CONTROLLER',
    'broker.heartbeat.interval.ms': 500,
    'broker.session.timeout.ms': 4000,
  };
}

function zooKeeperProperties(id: number, quorum: Quorum): Properties {
  return {
    'broker.id': id,
    'zookeeper.connect': `${HOST}:${quorum.port}`,
    'zookeeper.session.timeout.ms': 6000,
    'zookeeper.connection.timeout.ms': 60_000,
  };
}

async function listenerProperties(
  plan: BrokerPlan,
  quorum: Quorum,
  options: KafkaOptions,
): Promise<Properties> {
  const bound: string[] = [];
  const advertised: string[] = [];
  const protocols: string[] = [];
  for (const [name, listener] of Object.entries(listenersOf(options))) {
    const address = `${HOST}:${plan.ports[name]}`;
    bound.push(`${name}://${address}`);
    advertised.push(`${name}://${(await listener.advertise?.(plan)) ?? address}`);
    protocols.push(`${name}:${listener.protocol}`);
  }
  if (quorum.kind === 'kraft') {
    protocols.push('CONTROLLER:PLAINTEXT');
    if (quorum.nodeId === plan.id) bound.push(`CONTROLLER://${HOST}:${quorum.port}`);
  }
  return {
    listeners: bound.join(','),
    'advertised.listeners': advertised.join(','),
    'listener.security.protocol.map': protocols.join(','),
    'inter.broker.listener.name': 'PLAINTEXT',
  };
}

function aclProperties(quorum: Quorum, { users }: KafkaOptions): Properties {
  if (!users) return {};
  const prefix = `listener.name.${USERS_LISTENER.toLowerCase()}`;
  const logins = users.map((user) => `user_${user}="${passwordOf(user)}"`).join(' ');
  return {
    'authorizer.class.name':
      quorum.kind === 'kraft'
        ? 'org.apache.kafka.metadata.authorizer.StandardAuthorizer'
        : 'kafka.security.authorizer.AclAuthorizer',
    'super.users': 'User:ANONYMOUS',
    [`${prefix}.sasl.enabled.mechanisms`]: 'PLAIN',
    [`${prefix}.plain.sasl.jaas.config`]: `org.apache.kafka.common.security.plain.PlainLoginModule required ${logins};`,
  };
}
