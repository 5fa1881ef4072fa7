import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Sandbox } from './sandbox';

const OLDEST_JAVA = 17;

/** Short-lived JVMs on a small machine start much faster without the optimizing compiler and G1. */
export const QUICK_START_OPTIONS = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData'];

export function javaCommand(name: 'java' | 'javac' = 'java'): string {
  const home = process.env.JAVA_HOME;
  return home && existsSync(join(home, 'bin', name)) ? join(home, 'bin', name) : name;
}

/** Gives the folder that holds the classes. */
export async function compileJava(sandbox: Sandbox, source: URL, classPath: string): Promise<string> {
  const classes = mkdtempSync(join(sandbox.directory, 'classes-'));
  const file = fileURLToPath(source);
  const options = [...QUICK_START_OPTIONS.map((option) => `-J${option}`), '-proc:none', '-cp', classPath];
  await sandbox.start(javaCommand('javac'), [...options, '-d', classes, file]).succeeded(`Compiling ${file}`);
  return classes;
}

export function javaProblem(): string | null {
  const { status, stderr } = spawnSync(javaCommand(), ['-version'], { encoding: 'utf8' });
  if (status !== 0) return `Java was not found (Kafka needs Java ${OLDEST_JAVA} or newer)`;
  const major = Number(/version "(?:1\.)?(\d+)/.exec(stderr)?.[1]);
  return major < OLDEST_JAVA ? `Java ${major} is too old (Kafka needs Java ${OLDEST_JAVA} or newer)` : null;
}
