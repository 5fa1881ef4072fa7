import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { cacheRoot } from './jvm/maven';
import { Sandbox } from './jvm/sandbox';

/** Programs that Debian lacks, each with conda-forge's package of it. */
const PACKAGES = {
  minio: 'minio-server',
  helm: 'kubernetes-helm',
  etcd: 'etcd',
  kubectl: 'kubernetes-client',
  'kube-apiserver': 'kubernetes-server',
  'kube-controller-manager': 'kubernetes-server',
};

type ProgramName = keyof typeof PACKAGES;

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

function placeOf(name: ProgramName): string {
  return onPath(name) ?? join(cacheRoot(), name);
}

export function canGetProgram(name: ProgramName): boolean {
  return existsSync(placeOf(name)) || onPath('micromamba') !== undefined;
}

/** Its path: on `PATH`, or else fetched once with micromamba. It appears whole or not at all. */
export async function condaProgram(name: ProgramName): Promise<string> {
  const program = placeOf(name);
  if (existsSync(program)) return program;
  if (!canGetProgram(name)) throw new Error(`This needs ${name} on PATH, or micromamba to fetch it.`);
  const sandbox = new Sandbox(cacheRoot());
  try {
    const prefix = join(sandbox.directory, 'environment');
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await sandbox
      .start('micromamba', ['create', '--yes', '--prefix', prefix, ...channel, PACKAGES[name]])
      .succeeded(`Fetching ${name} with micromamba`);
    await rename(join(prefix, 'bin', name), program);
    return program;
  } finally {
    await sandbox.close();
  }
}
