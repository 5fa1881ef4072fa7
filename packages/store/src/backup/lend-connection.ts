import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type pg from 'pg';
import { socketOf } from '../database/postgres-pool';

/** What a server tells its client at the start, as far as libpq and pg_dump read it. */
const REPORTED = [
  'server_version',
  'server_encoding',
  'client_encoding',
  'standard_conforming_strings',
  'integer_datetimes',
  'is_superuser',
  'session_authorization',
];

function message(type: string, body: string): Buffer {
  const bytes = Buffer.from(`${type}size${body}`);
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

/** AuthenticationOk, a ParameterStatus for each setting, and ReadyForQuery. */
async function greetingOf(client: pg.Client): Promise<Buffer> {
  const { rows } = await client.query<{ name: string; value: string }>(
    'SELECT name, current_setting(name) AS value FROM unnest($1::text[]) AS name',
    [REPORTED],
  );
  const settings = rows.map(({ name, value }) => message('S', `${name}\0${value}\0`));
  return Buffer.concat([message('R', '\0\0\0\0'), ...settings, message('Z', 'I')]);
}

/**
 * Lets one of PostgreSQL's own programs carry on where `client` stands, by way of a port on loopback. `run` gets the
 * environment that leads there. The client is of no use afterwards.
 */
export async function lendConnection(
  client: pg.Client,
  run: (env: NodeJS.ProcessEnv) => Promise<void>,
): Promise<void> {
  const greeting = await greetingOf(client);
  const server = socketOf(client);
  // Others on this machine can reach the port, but cannot read the program's environment.
  const secret = randomUUID();
  const guests = new Set<Socket>();
  const listener = createServer({ noDelay: true }, (guest) => {
    guests.add(guest.on('error', () => {}));
    guest.once('data', (startup: Buffer) => {
      if (!startup.includes(secret) || server.destroyed) return void guest.destroy();
      listener.close();
      guest.write(greeting);
      server.removeAllListeners('data').once('close', () => guest.end());
      guest.pipe(server).pipe(guest);
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const inherited = Object.entries(process.env).filter(([name]) => !/^PG(?!CLUSTER$)/.test(name));
  try {
    await run({
      ...(Object.fromEntries(inherited) as NodeJS.ProcessEnv),
      PGHOST: '127.0.0.1',
      PGPORT: String((listener.address() as AddressInfo).port),
      PGUSER: secret,
      PGDATABASE: client.database,
      PGSSLMODE: 'disable',
      PGGSSENCMODE: 'disable',
      PGMAXPROTOCOLVERSION: '3.0',
    });
  } finally {
    listener.close();
    for (const guest of guests) guest.destroy();
  }
}
