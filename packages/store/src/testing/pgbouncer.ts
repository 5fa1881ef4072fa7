import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import {
  freePort,
  isRunning,
  POSTGRES_TEST_PASSWORD,
  type PostgresServer,
  postgresProgram,
  type ServerTls,
  serverHome,
  untilReady,
} from './postgres-server';

export interface PgBouncer {
  /** The URL of one of the server's databases by way of the pooler, with its certificate verified. */
  urlOf(direct: string): string;
  stop(): Promise<void>;
}

/** A real PgBouncer on loopback, in transaction mode. It insists on TLS, and hands out its sessions in turn. */
export async function startPgBouncer(server: PostgresServer, tls: ServerTls): Promise<PgBouncer> {
  const { folder, options, write } = serverHome(tls);
  const port = await freePort();
  write('users', `"tideline" "${POSTGRES_TEST_PASSWORD}"`);
  write(
    'pgbouncer.ini',
    `[databases]
* = host=127.0.0.1 port=${server.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
server_round_robin = 1
; Each test has a database, and so a pool, of its own.
server_idle_timeout = 2
client_tls_sslmode = require
client_tls_cert_file = certificate
client_tls_key_file = key
`,
  );
  const child = spawn(postgresProgram('pgbouncer'), ['pgbouncer.ini'], { ...options, stdio: 'ignore' });
  const quit = (): void => void child.kill('SIGKILL');
  process.once('exit', quit);
  const urlOf = (direct: string): string =>
    `${direct.replace(`:${server.port}/`, `:${port}/`)}?sslmode=verify-full&sslrootcert=${tls.authority}`;
  await untilReady(child, urlOf(await server.createDatabase()));
  return {
    urlOf,
    async stop(): Promise<void> {
      process.off('exit', quit);
      quit();
      if (isRunning(child)) await once(child, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
