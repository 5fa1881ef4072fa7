import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { shellWord } from '@tideline/core';
import { javaCommand, QUICK_START_OPTIONS } from '../jvm/java';
import type { Distribution } from './distribution';

/** Each tool's class under `org.apache.kafka.tools`, then where it lived before it was moved there. */
const TOOL_CLASSES = {
  'kafka-acls': ['AclCommand', 'kafka.admin.AclCommand'],
  'kafka-configs': ['ConfigCommand', 'kafka.admin.ConfigCommand'],
  'kafka-console-consumer': ['consumer.ConsoleConsumer', 'kafka.tools.ConsoleConsumer'],
  'kafka-console-share-consumer': ['consumer.ConsoleShareConsumer', 'kafka.tools.ConsoleShareConsumer'],
  'kafka-consumer-groups': ['consumer.group.ConsumerGroupCommand', 'kafka.admin.ConsumerGroupCommand'],
  'kafka-reassign-partitions': [
    'reassign.ReassignPartitionsCommand',
    'kafka.admin.ReassignPartitionsCommand',
  ],
  'kafka-topics': ['TopicCommand', 'kafka.admin.TopicCommand'],
} as const;

export type ToolName = keyof typeof TOOL_CLASSES;

export function javaArguments({ classPath }: { classPath: string }, jvmOptions: readonly string[]): string[] {
  return [
    '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
    '-Dfile.encoding=UTF-8',
    ...jvmOptions,
    '-cp',
    classPath,
  ];
}

/** Writes a script for each of Kafka's tools, under Apache's name (`.sh`) and Confluent's (without). */
export async function writeToolScripts(folder: string, distribution: Distribution): Promise<void> {
  const libs = dirname(distribution.classPath);
  const toolsJar = (await readdir(libs)).find((name) => /^kafka-tools-\d/.test(name)) ?? 'kafka-tools.jar';
  // A jar's table of contents is not compressed, so a class's name can be searched for as text.
  const jar = await readFile(join(libs, toolsJar));
  const java = [javaCommand(), ...javaArguments(distribution, QUICK_START_OPTIONS)].map(shellWord).join(' ');
  await mkdir(folder);
  for (const [name, [current, former]] of Object.entries(TOOL_CLASSES)) {
    const moved = `org.apache.kafka.tools.${current}`;
    const mainClass = jar.includes(`${moved.replaceAll('.', '/')}.class`) ? moved : former;
    // Java decodes its arguments by the locale, and names may hold any character.
    const script = `#!/bin/sh\nLC_ALL=C.UTF-8 exec ${java} ${mainClass} "$@"\n`;
    for (const file of [name, `${name}.sh`]) await writeFile(join(folder, file), script, { mode: 0o755 });
  }
}
