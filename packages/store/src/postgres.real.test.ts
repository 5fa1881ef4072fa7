import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR, MINUTE } from '@tideline/core';
import { issueCertificate } from '@tideline/lab';
import { temporaryFolder, temporaryFolderForFile } from '@tideline/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { backUpDatabase } from './backup/backup';
import { describeStore } from './contract';
import type { Sql } from './database/database';
import { DatabaseError } from './database/errors';
import { openPool } from './database/postgres-pool';
import { Leases } from './leases/leases';
import { openStore } from './open-store';
import { type HangingProxy, startHangingProxy } from './testing/hanging-proxy';
import { BILLING, Harness, openForTest, T0 } from './testing/harness';
import { type PgBouncer, startPgBouncer } from './testing/pgbouncer';
import {
  POSTGRES_TEST_PASSWORD,
  type PostgresServer,
  postgresProgram,
  startPostgres,
} from './testing/postgres-server';
import { expectWholeHistory, startWriter } from './testing/writer-process';

const certificates = temporaryFolderForFile();
let server: PostgresServer;
let pooler: PgBouncer;
beforeAll(async () => {
  const root = await issueCertificate(certificates, '/CN=root', null);
  const pair = await issueCertificate(certificates, '/CN=db', root, { alternativeName: 'IP:127.0.0.1' });
  const tls = { ...pair, authority: root.certificate };
  server = await startPostgres();
  pooler = await startPgBouncer(server, tls);
});
afterAll(async () => {
  await pooler.stop();
  await server.stop();
});

const newPooledDatabase = async (): Promise<string> => pooler.urlOf(await server.createDatabase());

function restore(file: string, url: string): void {
  execFileSync(postgresProgram('pg_restore'), ['--no-owner', '--single-transaction', '--dbname', url, file]);
}

async function proxyTo(url: string): Promise<HangingProxy> {
  const proxy = await startHangingProxy(url);
  onTestFinished(() => proxy.close());
  return proxy;
}

// Whatever holds when each transaction may get another session also holds on a direct connection.
describeStore(newPooledDatabase);

describe.each([
  ['directly', () => server.createDatabase()],
  ['through PgBouncer in transaction mode', newPooledDatabase],
])('%s', (_, newDatabase) => {
  test('a holder that is frozen in mid-transaction neither blocks the standby nor commits later', async () => {
    const url = await newDatabase();
    const frozen = startWriter(url, 'stall');
    await frozen.printed(/stalled/);
    frozen.child.kill('SIGSTOP');
    await sleep(600);
    const standby = await Harness.open(url);
    await standby.save(T0 + HOUR);

    frozen.child.kill('SIGCONT');
    frozen.child.stdin?.write('go on\n');
    await frozen.printed(/^failed: Database/);
    const { items } = await standby.store.history.polls({ cluster: 'main', limit: 5 });
    expect(items.map(({ sampledAt }) => sampledAt)).toEqual([T0 + HOUR, T0]);
  });

  test('a holder whose save outlasts its lease is left to finish', async () => {
    const slow = await Harness.open(await newDatabase(), 'main', 1500);
    const standby = await openForTest(slow.url);
    const alsoWrite = async (tx: Sql): Promise<void> => {
      await sleep(1600);
      await tx.query('SELECT 1');
      expect(await standby.leases.acquire('main', HOUR)).toBeNull();
    };
    await slow.save(T0, {}, { alsoWrite });
    expect(await standby.leases.acquire('main', HOUR)).toBeNull();
  });

  test('agents that start together migrate once, and one gets the lease', async () => {
    const url = await newDatabase();
    const stores = await Promise.all([1, 2, 3, 4].map(() => openForTest(url)));
    const leases = await Promise.all(stores.map((store) => store.leases.acquire('main', HOUR)));
    expect(leases.filter(Boolean)).toHaveLength(1);
  });
});

describe('PostgreSQL', () => {
  test('backups through PgBouncer leave nothing in the sessions that the agent gets next', async () => {
    const url = await newPooledDatabase();
    const harness = await Harness.open(url);
    const folder = temporaryFolder();
    for (const round of [1, 2, 3]) {
      await backUpDatabase(url, join(folder, `${round}.dump`));
      for (const poll of [1, 2, 3, 4]) await harness.save(T0 + (round * 4 + poll) * MINUTE);
    }
    const restored = await server.createDatabase();
    restore(join(folder, '3.dump'), restored);
    expect(await (await Harness.open(restored, 'other')).count('Poll')).toBe(8);
  });

  test('a schema in the URL, which PgBouncer refuses or passes on, is never quietly dropped', async () => {
    const url = await newPooledDatabase();
    await (await openForTest(url)).db.execute('CREATE SCHEMA watch');
    const outcome = await openForTest(`${url}&options=-csearch_path%3Dwatch`).then(
      async ({ db }) => JSON.stringify(await db.query('SELECT current_schema()::text AS "in"')),
      String,
    );
    expect(outcome).toMatch(/ALTER ROLE … SET search_path|"in":"watch"/);
  });

  test('after a hang, a standby leaves the holder time to save what it sent', async () => {
    const holder = await Harness.open(await server.createDatabase(), 'main', 1000);
    const proxy = await proxyTo(holder.url);
    const standby = await openForTest(proxy.url);
    proxy.hang();
    const asking = standby.leases.acquire('main', 1000);
    await expect
      .poll(() => holder.store.leases.list(), { timeout: MINUTE })
      .toMatchObject([{ expired: true }]);
    proxy.thaw();
    expect(await asking).toBeNull();
    await expect
      .poll(() => standby.leases.acquire('main', 1000), { timeout: MINUTE })
      .toMatchObject({ epoch: 2 });
  });

  test('a connection that falls silent in a transaction is never used again', async () => {
    const harness = await Harness.open(await server.createDatabase());
    const proxy = await proxyTo(harness.url);
    const { pool, close } = openPool(proxy.url, 1000);
    onTestFinished(() => close(() => pool.end()));
    const client = await pool.connect();
    await client.query('BEGIN; DELETE FROM "Cluster"');
    proxy.hang();
    await expect(client.query('SELECT 1')).rejects.toThrow('does not answer');
    client.release();
    proxy.thaw();
    await pool.query('COMMIT');
    expect(await harness.count('Cluster')).toBe(1);
  });

  test('a holder frees the locks of its own transaction whose end never reached the server', async () => {
    const proxy = await proxyTo(await server.createDatabase());
    const { db } = await openForTest(proxy.url);
    const leases = new Leases(db, 200);
    const lease = await leases.acquire('main', HOUR);
    proxy.hangAtCommit('"leaseRenewedAt"', 'request');
    const saving = expect(leases.fenced(lease!, async () => {})).rejects.toThrow(DatabaseError);
    await expect.poll(() => proxy.hanging, { timeout: MINUTE }).toBe(true);
    const renewing = expect(leases.acquire('main', HOUR)).rejects.toThrow(DatabaseError);
    await sleep(300);
    proxy.cut();
    await Promise.all([saving, renewing]);
    expect(await leases.acquire('main', HOUR)).toEqual(lease);
  });

  test('SIGKILL just before a migration commits leaves a database that migrates at the next start', async () => {
    const url = await server.createDatabase();
    const proxy = await proxyTo(url);
    proxy.hangAtCommit('_prisma_migrations', 'request');
    const writer = startWriter(proxy.url);
    await expect.poll(() => proxy.hanging, { timeout: MINUTE }).toBe(true);
    writer.child.kill('SIGKILL');
    await writer.ended;
    await proxy.close();
    const harness = await Harness.open(url);
    await harness.save(T0);
    expect(await harness.count('Poll')).toBe(1);
  });

  test('keeps to the schema that the search path names', async () => {
    const url = await server.createDatabase();
    const inPublic = await Harness.open(url);
    await inPublic.store.db.execute('CREATE SCHEMA watch');
    const { store } = await Harness.open(`${url}?options=-csearch_path%3Dwatch`, 'apart');
    expect(await store.db.prisma.cluster.findMany()).toMatchObject([{ name: 'apart' }]);
    expect(await inPublic.count('Cluster')).toBe(1);
    await expect(openStore(`${url}?schema=watch`)).rejects.toThrow('search_path');
  });

  test('after a crash of the server, the same store carries on and the holder keeps its lease', async () => {
    const harness = await Harness.open(await server.createDatabase(), 'main', 100);
    const standby = await openForTest(harness.url);
    await harness.save(T0);
    await expect(harness.save(T0 + 1, {}, { alsoWrite: server.halt })).rejects.toThrow(DatabaseError);
    await expect(harness.save(T0 + 2)).rejects.toThrow(
      /^Database postgresql:\/\/127[^@]*: the server cannot be reached\.$/,
    );
    await expect(standby.leases.acquire('main', HOUR)).rejects.toThrow(DatabaseError);
    await sleep(100);
    await server.resume();

    expect(await standby.leases.acquire('main', HOUR)).toBeNull();
    await harness.save(T0 + 10 * MINUTE);
    const { points } = await standby.charts.subscription(BILLING, { from: T0, to: T0 + HOUR });
    expect(points.map(({ at }) => at)).toEqual([T0, T0 + 10 * MINUTE]);
  });

  test('a killed writer, and a backup taken while it ran, both leave whole history', async () => {
    const url = await server.createDatabase();
    const writer = startWriter(url);
    await writer.printed(/^8$/);
    const file = join(temporaryFolder(), 'tideline.dump');
    await backUpDatabase(url, file);
    writer.child.kill('SIGKILL');
    await writer.ended;
    await expectWholeHistory(url, [writer]);

    const restored = await server.createDatabase();
    restore(file, restored);
    await expectWholeHistory(restored, []);
  });

  test('errors name the cause and never the password', async () => {
    const url = await server.createDatabase();
    const wrong = url.replace(POSTGRES_TEST_PASSWORD, 'wrong-secret');
    const folder = temporaryFolder();
    const attempts = [
      [() => openStore(wrong), /password authentication failed/],
      [
        () => backUpDatabase(wrong, join(folder, 'dump')),
        /^No backup was written.*password authentication failed/,
      ],
      [() => openStore(`${url}_absent`), /does not exist/],
      [() => openStore(url.replace(POSTGRES_TEST_PASSWORD, '12/secret')), /Percent-encode/],
    ] as const;
    for (const [attempt, cause] of attempts) {
      const message = await attempt().then(String, (error: Error) => error.message);
      expect(message).toMatch(cause);
      expect(message).not.toMatch(/secret|\n/);
    }
    expect(readdirSync(folder)).toEqual([]);
  });
});
