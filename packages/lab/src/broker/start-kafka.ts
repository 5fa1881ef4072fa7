import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../free-port';
import { javaCommand, QUICK_START_OPTIONS } from '../jvm/java';
import type { Program } from '../jvm/program';
import { Sandbox } from '../jvm/sandbox';
import { Stage } from '../stage/stage';
import { type Distribution, findDistribution } from './distribution';
import { LabBroker } from './lab-broker';
import { LabKafka } from './lab-kafka';
import type { BrokerPlan, KafkaOptions, Properties } from './options';
import { prepareRemoteTier } from './remote-tier';
import {
  brokerProperties,
  controllerProperties,
  formatProperties,
  HOST,
  listenersOf,
  type Quorum,
} from './server-properties';
import { javaArguments, writeToolScripts } from './tools';

const SEPARATE_CONTROLLER_ID = 100;

interface Site {
  sandbox: Sandbox;
  distribution: Distribution;
  options: KafkaOptions;
  quorum: Quorum;
  clusterId: string;
  remoteTier: Properties;
}

/** Starts a real Apache Kafka on loopback and waits until it takes records and commits. */
export async function startKafka(options: KafkaOptions = {}): Promise<LabKafka> {
  const onProgress = options.onProgress ?? ((): void => {});
  const distribution = await findDistribution(options.version, onProgress);
  onProgress(`Starting Apache Kafka ${distribution.version}`);
  const sandbox = new Sandbox();
  const nodes: LabBroker[] = [];
  const kafka = new LabKafka(distribution.version, nodes, new Stage(nodes), sandbox);
  try {
    const quorum = await planQuorum(distribution, options);
    const remoteTier = await prepareRemoteTier(sandbox, distribution, options);
    const site = { sandbox, distribution, options, quorum, clusterId: newClusterId(), remoteTier };
    await startQuorum(site);
    for (let id = 1; id <= (options.brokers ?? 1); id++) nodes.push(await startBroker(site, id, kafka.stage));
    await writeToolScripts(join(sandbox.directory, 'bin'), distribution);
    for (const node of nodes) await kafka.stage.waitForBroker(node);
    return kafka;
  } catch (error) {
    await kafka.stop();
    throw error;
  }
}

async function planQuorum(distribution: Distribution, options: KafkaOptions): Promise<Quorum> {
  const port = await freePort();
  if (distribution.usesZooKeeper) return { kind: 'zookeeper', port };
  return { kind: 'kraft', nodeId: options.brokers === 3 ? SEPARATE_CONTROLLER_ID : 1, port };
}

/** Starts ZooKeeper or a separate controller. A lone KRaft broker is its own controller. */
async function startQuorum(site: Site): Promise<void> {
  const { quorum, sandbox } = site;
  if (quorum.kind === 'zookeeper') {
    const file = writeProperties(site, 'zookeeper', {
      dataDir: join(sandbox.directory, 'zookeeper'),
      clientPort: quorum.port,
      clientPortAddress: HOST,
      'admin.enableServer': false,
    });
    startJava(site, QUICK_START_OPTIONS, ['org.apache.zookeeper.server.ZooKeeperServerMain', file]);
  } else if (quorum.nodeId === SEPARATE_CONTROLLER_ID) {
    const file = writeProperties(
      site,
      'controller',
      controllerProperties(quorum, site.options, sandbox.directory),
    );
    await formatController(site, file);
    startJava(site, [...QUICK_START_OPTIONS, '-Xmx512m'], ['kafka.Kafka', file]);
  }
}

async function startBroker(site: Site, id: number, stage: Stage): Promise<LabBroker> {
  const { options, quorum, remoteTier } = site;
  const plan = await planBroker(site, id);
  const properties = await brokerProperties(plan, quorum, options, remoteTier);
  const file = writeProperties(site, `broker-${id}`, properties);
  if (quorum.kind === 'kraft' && quorum.nodeId === id) await formatController(site, file);
  else if (quorum.kind === 'kraft') formatBroker(site, plan);
  const jvmOptions = [
    ...(options.large ? ['-Xmx3g'] : [...QUICK_START_OPTIONS, '-Xmx768m']),
    ...(typeof options.jvmOptions === 'function' ? options.jvmOptions(plan) : (options.jvmOptions ?? [])),
  ];
  return new LabBroker(plan, {
    launch: () => startJava(site, jvmOptions, ['kafka.Kafka', file]),
    ready: (broker) => stage.waitForBroker(broker),
  });
}

async function planBroker({ options, sandbox }: Site, id: number): Promise<BrokerPlan> {
  const ports: BrokerPlan['ports'] = { PLAINTEXT: await freePort() };
  for (const name of Object.keys(listenersOf(options))) ports[name] ??= await freePort();
  const logDirs = Array.from({ length: options.logDirs ?? 1 }, (_, index) =>
    join(sandbox.directory, `broker-${id}`, `data-${index + 1}`),
  );
  return { id, ports, logDirs };
}

async function formatController(site: Site, file: string): Promise<void> {
  const scram = Object.entries(site.options.scramUsers ?? {}).flatMap(([name, password]) =>
    [256, 512].flatMap((bits) => ['--add-scram', `SCRAM-SHA-${bits}=[name=${name},password=${password}]`]),
  );
  const command = ['kafka.tools.StorageTool', 'format', '-t', site.clusterId, '-c', file, ...scram];
  await startJava(site, QUICK_START_OPTIONS, command).succeeded('Formatting the log directories');
}

/** A node that is no controller needs only this file, which saves starting a JVM to write it. */
function formatBroker({ clusterId }: Site, plan: BrokerPlan): void {
  for (const folder of plan.logDirs) {
    mkdirSync(folder, { recursive: true });
    const identity = { version: 1, 'cluster.id': clusterId, 'node.id': plan.id };
    writeFileSync(join(folder, 'meta.properties'), formatProperties(identity));
  }
}

/** Sixteen bytes in base64url. The first is fixed because an id that starts with "-" reads as a flag. */
function newClusterId(): string {
  return Buffer.concat([Buffer.of(0x4c), randomBytes(15)]).toString('base64url');
}

function writeProperties({ sandbox }: Site, name: string, properties: Properties): string {
  const file = join(sandbox.directory, `${name}.properties`);
  writeFileSync(file, formatProperties(properties));
  return file;
}

function startJava(site: Site, jvmOptions: readonly string[], command: readonly string[]): Program {
  return site.sandbox.start(javaCommand(), [...javaArguments(site.distribution, jvmOptions), ...command]);
}
