import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { userInfo } from 'node:os';
import { SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type pg from 'pg';
import { type ClientOptions, PostgresClient } from './postgres-client';
import { passwordFor, settingsOf } from './postgres-settings';
import { tlsOptions } from './postgres-tls';
import type { PostgresParameters } from './postgres-url';

const CONNECT_WITHIN_MS = 10 * SECOND;
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

/** Whether to use TLS, in the order of trying. Every other mode insists on it. */
const TLS_TRIES: Record<string, boolean[]> = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
};
/** After these, the same server would answer no better with TLS or without. */
const FINAL = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|ETIMEDOUT|timeout|28P01|3D000|target_session_attrs/;
const NO_TLS = /does not support SSL/;

/** One way to reach the database: a server of the URL, with TLS or without. */
export interface Route extends ClientOptions {
  /** Throws if the server is not of the kind that `target_session_attrs` asks for. */
  onConnect(client: pg.ClientBase): Promise<void>;
}

interface Server {
  /** What its certificate and the password file call it. */
  name: string;
  address: string;
  port: number;
}

function serversOf({ host = '', hostaddr = '', port = '' }: PostgresParameters): Server[] {
  const [names, addresses, ports] = [host.split(','), hostaddr.split(','), port.split(',')];
  return Array.from({ length: Math.max(names.length, addresses.length) }, (_, index) => {
    const port = Number(ports[ports.length > 1 ? index : 0] || 5432);
    if (!Number.isInteger(port) || port < 1 || port > 65_535) throw new Error('a port must be 1 to 65535');
    const name = names[index] || addresses[index] || 'localhost';
    const socket = SOCKET_FOLDERS.find((folder) => existsSync(`${folder}/.s.PGSQL.${port}`));
    return { name, address: addresses[index] || names[index] || socket || name, port };
  });
}

async function checkKind(client: pg.ClientBase, kind: string, withinMs: number): Promise<void> {
  if (kind === 'any') return;
  const asking = client.query<{ standby: boolean; readOnly: boolean }>(
    `SELECT pg_is_in_recovery() AS standby, current_setting('transaction_read_only')::boolean AS "readOnly"`,
  );
  const [state] = (await waitAtMost(withinMs, asking))?.rows ?? [];
  if (!state) throw new Error('timeout expired');
  const kinds = [state.standby ? 'standby' : 'primary', state.readOnly ? 'read-only' : 'read-write'];
  if (!kinds.includes(kind)) throw new Error(`the server does not meet target_session_attrs=${kind}`);
}

function routeTo(settings: PostgresParameters, server: Server, secure: boolean, kind: string): Route {
  const user = settings.user || userInfo().username;
  const database = settings.dbname || user;
  const connectionTimeoutMillis = Math.max(0, Number(settings.connect_timeout)) * SECOND || CONNECT_WITHIN_MS;
  const name = SOCKET_FOLDERS.includes(server.name) ? 'localhost' : server.name;
  return {
    host: server.address,
    port: server.port,
    user,
    database,
    password: async () => passwordFor(settings, [name, String(server.port), database, user]),
    ssl: secure && tlsOptions(settings, server.name),
    sslnegotiation: secure && settings.sslnegotiation === 'direct' ? 'direct' : 'postgres',
    enableChannelBinding: settings.channel_binding === 'require',
    demands: { channel_binding: settings.channel_binding, require_auth: settings.require_auth },
    options: settings.options,
    application_name: settings.application_name || 'tideline',
    keepAlive: true,
    connectionTimeoutMillis,
    onConnect: (client) => checkKind(client, kind, connectionTimeoutMillis),
  };
}

async function follow(route: Route, stream?: () => Socket): Promise<pg.Client> {
  const client = new PostgresClient({ ...route, stream });
  try {
    await client.connect();
    await route.onConnect(client);
    return client;
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}

function describe(error: NodeJS.ErrnoException): string {
  return error.message || error.code || 'failed';
}

/** Connects as `psql` would, by the first route that works. pg knows one host, and only TLS or none. */
export async function findRoute(
  url: string,
  stream?: () => Socket,
): Promise<{ client: pg.Client; route: Route }> {
  const settings = settingsOf(url);
  const { sslmode = 'prefer', target_session_attrs: wanted = 'any' } = settings;
  const failures: NodeJS.ErrnoException[] = [];
  for (const kind of wanted === 'prefer-standby' ? ['standby', 'any'] : [wanted]) {
    for (const server of serversOf(settings)) {
      for (const secure of server.address.startsWith('/') ? [false] : (TLS_TRIES[sslmode] ?? [true])) {
        try {
          const route = routeTo(settings, server, secure, kind);
          return { client: await follow(route, stream), route };
        } catch (thrown) {
          const error = thrown as NodeJS.ErrnoException;
          if (!(sslmode in TLS_TRIES && NO_TLS.test(error.message))) failures.push(error);
          if (FINAL.test(`${error.code} ${error.message}`)) break;
        }
      }
    }
  }
  // What a server said tells more than that another could not be reached.
  const answers = failures.filter((error) => !('syscall' in error || error instanceof AggregateError));
  const causes = new Set(answers.map(describe));
  throw causes.size > 1 ? new Error([...causes].join('; ')) : (answers[0] ?? failures[0]);
}

export async function connectPostgres(url: string): Promise<pg.Client> {
  return (await findRoute(url)).client;
}
