import { canGetProgram, condaProgram } from './conda-program';
import { freePort } from './free-port';
import { Sandbox } from './jvm/sandbox';
import { waitFor } from './wait-for';

/** A running MinIO on loopback. */
export interface LabS3 {
  endpoint: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
  stop(): Promise<void>;
}

export function canStartS3(): boolean {
  return canGetProgram('minio');
}

export async function startS3(): Promise<LabS3> {
  const program = await condaProgram('minio');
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
