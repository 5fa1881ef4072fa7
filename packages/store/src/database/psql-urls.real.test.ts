import { execFile } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, issueCertificate, type KeyPair, openssl } from '@tideline/lab';
import { temporaryFolder, temporaryFolderForFile } from '@tideline/testing';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { backUpDatabase } from '../backup/backup';
import { openStore } from '../open-store';
import { peekPushed } from '../pushed/peek';
import { Harness, T0 } from '../testing/harness';
import {
  POSTGRES_TEST_PASSWORD as PASSWORD,
  type PostgresServer,
  postgresProgram,
  startPostgres,
} from '../testing/postgres-server';
import { openPool } from './postgres-pool';
import { connectPostgres } from './postgres-route';

const folder = temporaryFolderForFile();
const SESSION = `SELECT concat(current_user, ' ', CASE WHEN ssl THEN 'tls' ELSE 'plain' END) AS session
  FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;
let server: PostgresServer;
let root: KeyPair;
/** What stands for each `{name}` in a case. */
let words: Record<string, string | number>;

async function administer(sql: string): Promise<void> {
  const client = await connectPostgres(fill('postgresql://tideline:{password}@{ip}/postgres'));
  await client.query(sql).finally(() => client.end());
}

beforeAll(async () => {
  root = await issueCertificate(folder, '/CN=root', null);
  const other = await issueCertificate(folder, '/CN=other', null);
  const own = await issueCertificate(folder, '/CN=db', root, { alternativeName: 'DNS:localhost' });
  const client = await issueCertificate(folder, '/CN=holder', root);
  const [locked, der, crl] = ['locked.key', 'key.der', 'root.crl'].map((name) => join(folder, name));
  await openssl('pkey', '-in', client.key, '-aes256', '-passout', 'pass:key-secret', '-out', locked!);
  await openssl('pkcs8', '-topk8', '-nocrypt', '-in', client.key, '-outform', 'der', '-out', der!);
  writeFileSync(join(folder, 'index'), '');
  writeFileSync(
    join(folder, 'ca.cnf'),
    `[ca]\ndefault_ca=a\n[a]\ndatabase=${folder}/index\ndefault_md=sha256`,
  );
  const asAuthority = [
    'ca',
    '-config',
    join(folder, 'ca.cnf'),
    '-cert',
    root.certificate,
    '-keyfile',
    root.key,
  ];
  await openssl(...asAuthority, '-revoke', own.certificate);
  await openssl(...asAuthority, '-gencrl', '-crldays', '9', '-out', crl!);
  server = await startPostgres({
    tls: { ...own, authority: root.certificate },
    rules: [
      'hostssl all holder all cert',
      'hostnossl all holder,secure all reject',
      'hostssl all open all reject',
      'host all trusted all trust',
      'host all clear all password',
    ],
  });
  words = {
    password: PASSWORD,
    port: server.port,
    ip: `127.0.0.1:${server.port}`,
    name: `localhost:${server.port}`,
    down: `127.0.0.1:${await freePort()}`,
    socket: server.folder,
    root: root.certificate,
    other: other.certificate,
    cert: client.certificate,
    key: client.key,
    locked: locked!,
    der: der!,
    crl: crl!,
    passfile: join(folder, 'passfile'),
    services: join(folder, 'services'),
  };
  writeFileSync(
    `${words.passfile}`,
    fill('# mine\r\n*:1:*:*:no\r\n127.0.0.1:{port}:*:tideline:{password}\r\n'),
  );
  writeFileSync(
    `${words.services}`,
    fill('[a]\nport=1\n[db]\nhost=localhost\nport={port}\nuser=trusted\n[z]\nport=1'),
  );
  for (const file of [words.passfile, locked, der]) chmodSync(`${file}`, 0o600);
  const roles = ['holder', 'secure', 'open', 'trusted', 'clear'];
  await administer(
    roles.map((role) => `CREATE ROLE ${role} SUPERUSER LOGIN PASSWORD '${PASSWORD}'`).join(';'),
  );
});
afterAll(() => server.stop());

// A developer's own ~/.postgresql must not count.
beforeEach(() => void vi.stubEnv('HOME', temporaryFolder()));
afterEach(() => void vi.unstubAllEnvs());

function fill(text: string): string {
  return text.replace(/\{(\w+)\}/g, (_, name: string) => String(words[name]));
}

/** A case is a URL without its scheme, after any variables. */
function stage(text: string): string {
  const parts = fill(text).split(' ');
  for (const [name = '', value] of parts.slice(0, -1).map((part) => part.split('='))) vi.stubEnv(name, value);
  return `postgresql://${parts.at(-1)}`;
}

async function byPsql(url: string): Promise<string> {
  const asking = promisify(execFile)(postgresProgram('psql'), ['-XAtw', '-c', SESSION, url]);
  return asking.then(({ stdout }) => stdout.trim()).catch(() => 'refused');
}

async function byTideline(url: string): Promise<string> {
  const { pool, close } = openPool(url);
  return (await pool.query(SESSION).finally(() => close(() => pool.end()))).rows[0].session;
}

const ME = 'tideline:{password}';

test.each([
  [`${ME}@{ip}/postgres`, 'tideline tls'],
  [`${ME}@{ip}/postgres?sslmode=disable`, 'tideline plain'],
  [`${ME}@{ip}/postgres?sslmode=allow`, 'tideline plain'],
  ['secure:{password}@{ip}/postgres?sslmode=allow', 'secure tls'],
  ['open:{password}@{ip}/postgres?sslmode=prefer', 'open plain'],
  [`${ME}@{ip}/postgres?sslmode=prefer&sslrootcert={other}`, 'tideline plain'],
  [`${ME}@{ip}/postgres?sslmode=require`, 'tideline tls'],
  [`${ME}@{ip}/postgres?ssl=true`, 'tideline tls'],
  [`${ME}@{ip}/postgres?sslmode=require&sslrootcert={root}`, 'tideline tls'],
  [`${ME}@{ip}/postgres?sslmode=verify-ca&sslrootcert={root}`, 'tideline tls'],
  [`${ME}@{name}/postgres?sslmode=verify-full&sslrootcert={root}`, 'tideline tls'],
  [`${ME}@{name}/postgres?hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert={root}`, 'tideline tls'],
  [`PGSSLMODE=verify-full PGSSLROOTCERT={root} ${ME}@{name}/postgres`, 'tideline tls'],
  [`PGSSLMODE=verify-full ${ME}@{name}/postgres?sslmode=disable`, 'tideline plain'],
  [`${ME}@{ip}/postgres?sslmode=require&channel_binding=require`, 'tideline tls'],
  ['holder@{ip}/postgres?sslcert={cert}&sslkey={key}', 'holder tls'],
  ['holder@{ip}/postgres?sslcert={cert}&sslkey={der}', 'holder tls'],
  ['holder@{ip}/postgres?sslcert={cert}&sslkey={locked}&sslpassword=key-secret', 'holder tls'],
  ['PGPASSWORD={password} tideline@{ip}/postgres', 'tideline tls'],
  ['tideline@{ip}/postgres?passfile={passfile}', 'tideline tls'],
  ['PGSERVICEFILE={services} /postgres?service=db', 'trusted tls'],
  [`${ME}@/postgres?host={socket}&port={port}&sslmode=require`, 'tideline plain'],
  [`${ME}@{down},{ip}/postgres?target_session_attrs=read-write&connect_timeout=5`, 'tideline tls'],
  [`${ME}@{ip}/postgres?target_session_attrs=prefer-standby&keepalives_idle=9`, 'tideline tls'],
])('%s connects as in psql, and can be backed up', async (text, session) => {
  const url = stage(text);
  expect(await Promise.all([byPsql(url), byTideline(url)])).toEqual([session, session]);
  expect((await backUpDatabase(url, join(temporaryFolder(), 'dump'))).bytes).toBeGreaterThan(0);
});

test.each([
  ['secure:{password}@{ip}/postgres?sslmode=disable', /pg_hba.conf rejects/],
  ['open:{password}@{ip}/postgres?sslmode=require', /pg_hba.conf rejects/],
  [`${ME}@{ip}/postgres?sslmode=require&sslrootcert={other}`, /not signed by a trusted authority/],
  [`${ME}@{name}/postgres?sslmode=verify-ca`, /not signed by a trusted authority.*sslrootcert/],
  [`${ME}@{ip}/postgres?sslmode=verify-full&sslrootcert={root}`, /does not match certificate/],
  [`${ME}@{name}/postgres?sslmode=verify-full&sslrootcert={root}&sslcrl={crl}`, /revoked/],
  [`${ME}@{name}/postgres?sslmode=verify-full&sslrootcert={root}.gone`, /sslrootcert file .* does not exist/],
  [`${ME}@{name}/postgres?sslmode=verify-full&sslrootcert={key}`, /has no PEM certificate/],
  [`${ME}@{ip}/postgres?sslmode=required`, /sslmode must be one of/],
  [`${ME}@{ip}/postgres?sslmode=disable&channel_binding=require`, /does not meet channel_binding/],
  ['trusted@{ip}/postgres?channel_binding=require', /\(none\) does not meet channel_binding/],
  ['clear:{password}@{ip}/postgres?require_auth=scram-sha-256', /\(password\) does not meet require_auth/],
  ['holder@{ip}/postgres?sslmode=require', /valid client certificate/],
  ['holder@{ip}/postgres?sslcert={cert}&sslkey={locked}&sslpassword=bad-secret', /another sslpassword/],
  ['tideline@{ip}/postgres', /asks for a password/],
  [`${ME}@{down},{ip}/postgres?target_session_attrs=standby`, /target_session_attrs=standby/],
])('%s is refused as in psql, with the cause', async (text, cause) => {
  const url = stage(text);
  expect(await byPsql(url)).toBe('refused');
  const commands = [openStore(url), peekPushed(url, 'main'), backUpDatabase(url, join(folder, 'never'))];
  for (const message of await Promise.all(commands.map((command) => command.then(String, String)))) {
    expect(message).toMatch(cause);
    expect(message).not.toMatch(/secret|\n/);
  }
});

test('the files in ~/.postgresql count, as in psql', async () => {
  const home = join(process.env.HOME!, '.postgresql');
  mkdirSync(home);
  const files = { 'root.crt': words.root, 'postgresql.crt': words.cert, 'postgresql.key': words.key };
  for (const [name, from] of Object.entries(files)) copyFileSync(`${from}`, join(home, name));
  const url = stage('holder@{name}/postgres?sslmode=verify-full');
  expect(await Promise.all([byPsql(url), byTideline(url)])).toEqual(['holder tls', 'holder tls']);
});

test("the system's authorities serve where no file is named, and then the name is always checked", async () => {
  for (const query of ['sslrootcert=system', 'sslmode=verify-full', 'sslmode=verify-ca']) {
    expect(await byTideline(stage(`SSL_CERT_FILE={root} ${ME}@{name}/postgres?${query}`))).toBe(
      'tideline tls',
    );
    await expect(byTideline(stage(`${ME}@{ip}/postgres?${query}`))).rejects.toThrow('does not match');
  }
});

test('a renewed client certificate is taken up without a restart', async () => {
  const stranger = await issueCertificate(folder, '/CN=nobody', root);
  const files = { certificate: join(folder, 'live.crt'), key: join(folder, 'live.key') };
  const install = (pair: KeyPair): void => {
    for (const part of ['certificate', 'key'] as const) copyFileSync(pair[part], files[part]);
  };
  const { pool, close } = openPool(
    stage(`holder@{ip}/postgres?sslcert=${files.certificate}&sslkey=${files.key}`),
  );
  onTestFinished(() => close(() => pool.end()));
  install(stranger);
  await expect(pool.query(SESSION)).rejects.toThrow('certificate authentication failed');
  install(await issueCertificate(folder, '/CN=holder', root));
  expect((await pool.query(SESSION)).rows).toEqual([{ session: 'holder tls' }]);
});

test('of two servers in the URL, the store follows the one that takes writes', async () => {
  const second = await startPostgres();
  onTestFinished(() => second.stop());
  const [here] = await Promise.all([server.createDatabase(), second.createDatabase()]);
  const name = new URL(here).pathname.slice(1);
  const url = stage(`${ME}@127.0.0.1:${second.port},{ip}/${name}?target_session_attrs=read-write`);
  const harness = await Harness.open(url);
  await harness.save(T0);
  await (await openStore(here)).close();
  await second.halt();
  await expect.poll(() => harness.count('Poll'), { timeout: 60_000 }).toBe(0);
  await harness.save(T0 + 1);
  expect(await (await Harness.open(here, 'other')).count('Poll')).toBe(1);
});
