import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Sandbox } from './sandbox';

const COPY_DEPENDENCIES = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';

/** Artifacts as `group:artifact:version[:classifier]`, and the `group:artifact` patterns to leave out. */
export interface JarSet {
  name: string;
  artifacts: readonly string[];
  exclusions: readonly string[];
}

export function hasMaven(): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, 'mvn')));
}

export function isCached(jars: JarSet): boolean {
  return existsSync(cacheFolder(jars));
}

/** The folder that holds the jars. It appears whole or not at all, so processes may race for it. */
export async function resolveJars(jars: JarSet): Promise<string> {
  const target = cacheFolder(jars);
  if (existsSync(target)) return target;
  const sandbox = new Sandbox(cacheRoot());
  try {
    await writeFile(join(sandbox.directory, 'pom.xml'), pomFor(jars));
    const copy = (): Promise<unknown> =>
      sandbox
        .start('mvn', ['--batch-mode', '--quiet', COPY_DEPENDENCIES, '-DoutputDirectory=jars'])
        .succeeded(`Fetching ${jars.name} with Maven`);
    // Two Mavens that fill one local repository can trip each other; the second try finds it filled.
    await copy().catch(copy);
    await rename(join(sandbox.directory, 'jars'), target).catch((error: unknown) => {
      if (!existsSync(target)) throw error;
    });
    return target;
  } finally {
    await sandbox.close();
  }
}

export function cacheRoot(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tideline');
}

function cacheFolder(jars: JarSet): string {
  const digest = createHash('sha256').update(pomFor(jars)).digest('hex');
  return join(cacheRoot(), `${jars.name}-${digest.slice(0, 8)}`);
}

function pomFor({ artifacts, exclusions }: JarSet): string {
  const excluded = exclusions.map((pattern) => `<exclusion>${coordinates(pattern)}</exclusion>`).join('');
  const dependencies = artifacts.map(
    (artifact) => `<dependency>${coordinates(artifact)}<exclusions>${excluded}</exclusions></dependency>`,
  );
  return `<project xmlns="http://maven.apache.org/POM/4.0.0">
<modelVersion>4.0.0</modelVersion>
${coordinates('tideline:lab:1')}
<dependencies>
${dependencies.join('\n')}
</dependencies>
</project>
`;
}

function coordinates(artifact: string): string {
  const tags = ['groupId', 'artifactId', 'version', 'classifier'];
  return artifact
    .split(':')
    .map((value, index) => `<${tags[index]}>${value}</${tags[index]}>`)
    .join('');
}
