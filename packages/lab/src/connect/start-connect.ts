import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { basicAuthorization } from '@tideline/io';
import type { LabKafka } from '../broker/lab-kafka';
import { formatProperties, HOST } from '../broker/server-properties';
import { javaArguments } from '../broker/tools';
import { freePort } from '../free-port';
import { javaCommand, QUICK_START_OPTIONS } from '../jvm/java';
import { resolveJars } from '../jvm/maven';
import { Sandbox } from '../jvm/sandbox';
import { waitFor } from '../wait-for';

const VERSION = '3.9.1';
const MODULES = ['runtime', 'mirror', 'file', 'basic-auth-extension'];
const LOGIN = { username: 'tideline', password: 'connect-rest-secret' };
const BYTES = 'org.apache.kafka.connect.converters.ByteArrayConverter';

export interface LabConnect {
  url: string;
  login: typeof LOGIN;
  /** Creates a connector, or replaces its settings. */
  configure(name: string, settings: Record<string, string>): Promise<void>;
  /** Resolves once it has no tasks left. */
  stopConnector(name: string): Promise<void>;
  stop(): Promise<void>;
}

/** Starts a real Connect worker on a cluster, with MirrorMaker, the file connectors and basic authentication. */
export async function startConnect(kafka: LabKafka): Promise<LabConnect> {
  const jars = await resolveJars({
    name: `connect-${VERSION}`,
    artifacts: [
      ...MODULES.map((module) => `org.apache.kafka:connect-${module}:${VERSION}`),
      'org.slf4j:slf4j-simple:1.7.36',
    ],
    exclusions: ['org.slf4j:slf4j-reload4j'],
  });
  const sandbox = new Sandbox();
  const url = `http://${HOST}:${await freePort()}`;
  const write = (name: string, text: string): string => {
    writeFileSync(join(sandbox.directory, name), text);
    return join(sandbox.directory, name);
  };
  const users = write('users.properties', `${LOGIN.username}=${LOGIN.password}\n`);
  const jaas = write(
    'jaas.conf',
    `KafkaConnect { org.apache.kafka.connect.rest.basic.auth.extension.PropertyFileLoginModule required file="${users}"; };`,
  );
  const options = [...QUICK_START_OPTIONS, '-Xmx512m', `-Djava.security.auth.login.config=${jaas}`];
  const worker = sandbox.start(javaCommand(), [
    ...javaArguments({ classPath: join(jars, '*') }, options),
    'org.apache.kafka.connect.cli.ConnectDistributed',
    write('worker.properties', workerProperties(kafka, url)),
  ]);

  const headers = {
    authorization: basicAuthorization(LOGIN.username, LOGIN.password),
    'content-type': 'application/json',
  };
  const ask = async (path: string, request: RequestInit = {}): Promise<string> => {
    const reply = await fetch(`${url}${path}`, { headers, ...request });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${text}`);
    return text;
  };
  // A worker refuses changes while it rebalances.
  const put = async (name: string, route: string, body = {}): Promise<void> => {
    const path = routeOf(name, route);
    await waitFor(path, () => ask(path, { method: 'PUT', body: JSON.stringify(body) }).then(() => true));
  };
  try {
    await waitFor('the Connect worker', async () => !worker.running || (await ask('/health')), 170_000);
    if (!worker.running) throw new Error(`The Connect worker did not start:\n${worker.tail}`);
  } catch (error) {
    await sandbox.close();
    throw error;
  }
  return {
    url,
    login: LOGIN,
    configure: (name, settings) => put(name, 'config', settings),
    async stopConnector(name) {
      await put(name, 'stop');
      await waitFor(`${name} to stop`, async () => {
        const { connector, tasks } = JSON.parse(await ask(routeOf(name, 'status')));
        return connector.state === 'STOPPED' && tasks.length === 0;
      });
    },
    stop: () => sandbox.close(),
  };
}

function routeOf(connector: string, route: string): string {
  return `/connectors/${encodeURIComponent(connector)}/${route}`;
}

function workerProperties(kafka: LabKafka, url: string): string {
  const stores = ['config', 'offset', 'status'].flatMap((store) => [
    [`${store}.storage.topic`, `connect-${store}`],
    [`${store}.storage.replication.factor`, 1],
  ]);
  return formatProperties({
    'bootstrap.servers': kafka.brokers.join(),
    'group.id': 'connect-workers',
    listeners: url,
    'rest.extension.classes':
      'org.apache.kafka.connect.rest.basic.auth.extension.BasicAuthSecurityRestExtension',
    'key.converter': BYTES,
    'value.converter': BYTES,
    // Scanning the class path would be most of the start.
    'plugin.discovery': 'service_load',
    'offset.flush.interval.ms': 500,
    'offset.storage.partitions': 1,
    'status.storage.partitions': 1,
    ...Object.fromEntries(stores),
  });
}
