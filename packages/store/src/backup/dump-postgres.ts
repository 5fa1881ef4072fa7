import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UserError } from '@tideline/core';
import { socketOf } from '../database/postgres-pool';
import { connectPostgres } from '../database/postgres-route';
import { lendConnection } from './lend-connection';
import { writeWhole } from './write-whole';

const NEEDS = "A PostgreSQL backup needs pg_dump on the PATH, of the server's version or newer.";

async function runDump(file: string, env: NodeJS.ProcessEnv): Promise<void> {
  const flags = ['--format=custom', '--no-owner', '--no-privileges', '--no-password', `--file=${file}`];
  await promisify(execFile)('pg_dump', flags, { env: { ...env, LC_ALL: 'C' } }).catch(
    ({ code, stderr = '' }: NodeJS.ErrnoException & { stderr?: string }) => {
      if (code === 'ENOENT') throw new UserError(NEEDS);
      const versions = /server version: ([\d.]+).*pg_dump version: ([\d.]+)/.exec(stderr);
      if (versions) throw new UserError(`${NEEDS} The server is ${versions[1]}, and pg_dump ${versions[2]}.`);
      throw new Error(/^.*error:.*/im.exec(stderr)?.[0] ?? 'pg_dump failed');
    },
  );
}

/**
 * pg_dump runs on a connection of Tideline's, so a URL means the same here as in every other command. That is inside a
 * transaction from the start: pg_dump empties the search path before it begins its own, and a pooler would hand that
 * session on to the agent. Gives the server's major version.
 */
export async function dumpPostgres(url: string, file: string): Promise<number> {
  const client = await connectPostgres(url);
  try {
    await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    const { rows } = await client.query('SHOW server_version');
    await writeWhole(file, (partial) => lendConnection(client, (env) => runDump(partial, env)));
    return Number.parseInt(rows[0].server_version, 10);
  } finally {
    socketOf(client).destroy();
  }
}
