import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connectPostgres } from '../database/postgres-route';

/** Paths of PEM files. */
export interface ServerTls {
  certificate: string;
  key: string;
  /** It signs the server's certificate, and those of clients. */
  authority: string;
}

export interface PostgresOptions {
  tls?: ServerTls;
  /** Lines of pg_hba.conf, ahead of those that let every user in by password. */
  rules?: string[];
}

export interface PostgresServer {
  port: number;
  /** It holds the server's socket. */
  folder: string;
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
    '/usr/sbin',
    ...versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
  ];
  const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (!found) throw new Error(`${name} was not found. Install it: apt-get install postgresql pgbouncer`);
  return found;
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export async function freePort(): Promise<number> {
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

export function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

export async function untilReady(child: ChildProcess, url: string): Promise<void> {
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

/** A temporary folder, and the options that run a server's programs in it. */
export function serverHome(tls?: ServerTls): {
  folder: string;
  options: { cwd: string; uid?: number; gid?: number };
  write(name: string, content: string | Buffer): void;
} {
  const user = unprivilegedUser();
  // TMPDIR may be closed to the other user.
  const folder = mkdtempSync(join(user ? '/tmp' : tmpdir(), 'tideline-postgres-'));
  if (user) chownSync(folder, user.uid, user.gid);
  function write(name: string, content: string | Buffer): void {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
    if (user) chownSync(join(folder, name), user.uid, user.gid);
  }
  for (const [name, path] of Object.entries(tls ?? {})) write(name, readFileSync(path));
  return { folder, options: { ...user, cwd: folder }, write };
}

/** A real server of its own on loopback, in a temporary folder. */
export async function startPostgres({ tls, rules = [] }: PostgresOptions = {}): Promise<PostgresServer> {
  const { folder, options, write } = serverHome(tls);
  write('password', POSTGRES_TEST_PASSWORD);
  const init = '-D data -U tideline --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  execFileSync(postgresProgram('initdb'), init.split(' '), { ...options, stdio: 'pipe' });
  write('data/pg_hba.conf', [...rules, readFileSync(join(folder, 'data/pg_hba.conf'))].join('\n'));

  const port = await freePort();
  const urlOf = (name: string): string =>
    `postgresql://tideline:${POSTGRES_TEST_PASSWORD}@127.0.0.1:${port}/${name}`;
  const secured = [
    'ssl=on',
    'ssl_cert_file=../certificate',
    'ssl_key_file=../key',
    'ssl_ca_file=../authority',
  ];
  const settings = [`unix_socket_directories=${folder}`, 'fsync=off', ...(tls ? secured : [])];
  const flags = [...`-D data -p ${port} -h 127.0.0.1`.split(' '), ...settings.flatMap((one) => ['-c', one])];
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
    port,
    folder,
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
