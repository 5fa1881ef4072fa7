import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { freePort } from './free-port';
import { cacheRoot } from './jvm/maven';
import { Sandbox } from './jvm/sandbox';
import { waitFor } from './wait-for';

/** A running MinIO on loopback. */
export interface LabS3 {
  endpoint: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
  stop(): Promise<void>;
}

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

export function canStartS3(): boolean {
  return Boolean(onPath('minio') ?? onPath('micromamba'));
}

/** Debian has no MinIO, so conda-forge's is fetched. It appears whole or not at all. */
async function minioProgram(): Promise<string> {
  const program = onPath('minio') ?? join(cacheRoot(), 'minio');
  if (existsSync(program)) return program;
  const sandbox = new Sandbox(cacheRoot());
  try {
    const prefix = join(sandbox.directory, 'environment');
    await sandbox
      .start('micromamba', [
        'create',
        '--yes',
        '--prefix',
        prefix,
        '--channel',
        'conda-forge',
        'minio-server',
      ])
      .succeeded('Fetching MinIO with micromamba');
    await rename(join(prefix, 'bin', 'minio'), program);
    return program;
  } finally {
    await sandbox.close();
  }
}

export async function startS3(): Promise<LabS3> {
  const program = await minioProgram();
  const credentials = { accessKeyId: 'tideline-lab', secretAccessKey: 'tideline-lab-secret' };
  const address = `127.0.0.1:${await freePort()}`;
  const sandbox = new Sandbox();
  const server = sandbox.start('env', [
    `MINIO_ROOT_USER=${credentials.accessKeyId}`,
    `MINIO_ROOT_PASSWORD=${credentials.secretAccessKey}`,
    'MINIO_UPDATE=off',
    'MINIO_BROWSER=off',
    // Or it refuses a folder on the system's disk.
    'MINIO_CI_CD=on',
    program,
    ...['server', '--quiet', '--address', address, '--certs-dir', 'certificates', 'data'],
  ]);
  const endpoint = `http://${address}`;
  try {
    await waitFor(
      'MinIO',
      async () => !server.running || (await fetch(`${endpoint}/minio/health/cluster`)).ok,
    );
    if (!server.running) throw new Error(`MinIO did not start:\n${server.tail}`);
  } catch (error) {
    await sandbox.close();
    throw error;
  }
  return { endpoint, credentials, stop: () => sandbox.close() };
}
