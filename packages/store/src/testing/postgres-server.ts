import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connectPostgres } from '../database/postgres-pool';

export interface PostgresServer {
  /** Makes an empty database and returns its URL. */
  createDatabase(): Promise<string>;
  /** Stops the server as a crash would, keeping its data and port for `resume`. */
  halt(): Promise<void>;
  resume(): Promise<void>;
  /** Copies the running server, as a replica that then falls behind. Gives what fails over to it, on the same port. */
  replicate(): Promise<() => Promise<void>>;
  /** Stops the server and deletes its data. */
  stop(): Promise<void>;
}

export const POSTGRES_TEST_PASSWORD = 'loopback-only-secret';
const DEBIAN_VERSIONS = '/usr/lib/postgresql';

export function postgresProgram(name: string): string {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
  ];
  const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (!found) throw new Error(`PostgreSQL's ${name} was not found. Install it: apt-get install postgresql`);
  return found;
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function runStatement(url: string, sql: string): Promise<void> {
  const client = await connectPostgres(url);
  await client.query(sql).finally(() => client.end());
}

function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

async function untilReady(child: ChildProcess, url: string): Promise<void> {
  const deadline = performance.now() + 60_000;
  for (;;) {
    try {
      return await runStatement(url, 'SELECT 1');
    } catch (error) {
      if (!isRunning(child) || performance.now() > deadline) throw error;
    }
    await sleep(50);
  }
}

/** A real server of its own on loopback, in a temporary folder. */
export async function startPostgres(): Promise<PostgresServer> {
  const user = unprivilegedUser();
  // TMPDIR may be closed to the other user.
  const folder = mkdtempSync(join(user ? '/tmp' : tmpdir(), 'tideline-postgres-'));
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  writeFileSync(join(folder, 'password'), POSTGRES_TEST_PASSWORD, { mode: 0o644 });
  const init = '-D data -U tideline --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  execFileSync(postgresProgram('initdb'), init.split(' '), { ...options, stdio: 'pipe' });

  const port = await freePort();
  const urlOf = (name: string): string =>
    `postgresql://tideline:${POSTGRES_TEST_PASSWORD}@127.0.0.1:${port}/${name}`;
  const flags = `-D data -p ${port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off`.split(' ');
  let child: ChildProcess | undefined;
  let databases = 0;
  const quit = (): void => void child?.kill('SIGQUIT');

  async function resume(): Promise<void> {
    child = spawn(postgresProgram('postgres'), flags, { ...options, stdio: 'ignore' });
    process.once('exit', quit);
    await untilReady(child, urlOf('postgres'));
  }

  async function halt(): Promise<void> {
    process.off('exit', quit);
    if (!child || !isRunning(child)) return;
    quit();
    await once(child, 'exit');
  }

  await resume();
  return {
    async createDatabase(): Promise<string> {
      const name = `test_${++databases}`;
      await runStatement(urlOf('postgres'), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    async replicate() {
      const copy = ['-d', urlOf('postgres'), ...'-D replica --checkpoint fast --no-sync'.split(' ')];
      await promisify(execFile)(postgresProgram('pg_basebackup'), copy, options);
      return async () => {
        await halt();
        rmSync(join(folder, 'data'), { recursive: true });
        renameSync(join(folder, 'replica'), join(folder, 'data'));
        await resume();
      };
    },
    halt,
    resume,
    async stop(): Promise<void> {
      await halt();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
