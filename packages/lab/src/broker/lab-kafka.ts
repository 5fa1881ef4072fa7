import { basename, delimiter, join } from 'node:path';
import { type ClusterSettings, defaultClusterSettings } from '@tideline/core';
import { compileJava, javaCommand, QUICK_START_OPTIONS } from '../jvm/java';
import type { Program, ProgramResult } from '../jvm/program';
import type { Sandbox } from '../jvm/sandbox';
import type { Stage } from '../stage/stage';
import type { LabBroker } from './lab-broker';
import { passwordOf, USERS_LISTENER } from './server-properties';
import { javaArguments, type ToolName } from './tools';

/** A running Apache Kafka on loopback. */
export class LabKafka {
  readonly #sandbox: Sandbox;

  constructor(
    readonly version: string,
    readonly nodes: readonly LabBroker[],
    readonly stage: Stage,
    sandbox: Sandbox,
  ) {
    this.#sandbox = sandbox;
  }

  /** `HOST:PORT` of each broker's plaintext listener, where every request is allowed. */
  get brokers(): string[] {
    return this.addresses('PLAINTEXT');
  }

  get logDirs(): string[] {
    return this.nodes.flatMap((node) => node.logDirs);
  }

  /** A folder for the caller's own files too; it goes with the cluster. */
  get directory(): string {
    return this.#sandbox.directory;
  }

  /** A value for `PATH` under which `kafka-configs.sh` and Kafka's other tools run as they are printed. */
  get toolsPath(): string {
    return `${join(this.directory, 'bin')}${delimiter}${process.env.PATH ?? ''}`;
  }

  addresses(listener: string): string[] {
    return this.nodes.map((node) => node.address(listener));
  }

  /** Ids count from 1. */
  broker(id: number): LabBroker {
    const node = this.nodes.find((candidate) => candidate.id === id);
    if (!node) throw new Error(`The lab has no broker ${id}`);
    return node;
  }

  /** Settings that reach this cluster, as one of `users` or with every right. */
  settings(user?: string): ClusterSettings {
    if (user === undefined) return defaultClusterSettings('default', this.brokers);
    const properties = {
      'security.protocol': 'SASL_PLAINTEXT',
      'sasl.mechanism': 'PLAIN',
      'sasl.username': user,
      'sasl.password': passwordOf(user),
    };
    return { ...defaultClusterSettings('default', this.addresses(USERS_LISTENER)), properties };
  }

  /** Starts one of Kafka's tools against this cluster: `--bootstrap-server` is added. */
  startTool(name: ToolName, args: readonly string[]): Program {
    const live = this.nodes.filter((node) => node.live).map((node) => node.address());
    return this.#sandbox.start(join(this.directory, 'bin', name), [
      '--bootstrap-server',
      live.join(','),
      ...args,
    ]);
  }

  /** Runs a tool to its end, and throws if it fails. */
  runTool(name: ToolName, args: readonly string[]): Promise<ProgramResult> {
    return this.startTool(name, args).succeeded(name);
  }

  /** Compiles a Java source of one class, and starts it. It ends with the cluster. */
  async startJava(
    source: URL,
    classPath: string,
    args: readonly string[],
    jvmOptions: readonly string[] = [],
  ): Promise<Program> {
    const classes = await compileJava(this.#sandbox, source, classPath);
    const java = javaArguments({ classPath: `${classes}${delimiter}${classPath}` }, [
      ...QUICK_START_OPTIONS,
      ...jvmOptions,
    ]);
    return this.#sandbox.start(javaCommand(), [...java, basename(source.pathname, '.java'), ...args]);
  }

  async stop(): Promise<void> {
    await this.stage.close();
    await this.#sandbox.close();
  }
}
