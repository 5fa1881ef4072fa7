import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR, MINUTE } from '@tideline/core';
import { temporaryFolder } from '@tideline/testing';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readSchema } from '../../scripts/schema-files';
import { backUpDatabase } from '../backup/backup';
import { insertRows, type SqlRow } from '../database/bulk';
import type { Database, SqlValue } from '../database/database';
import { connectPostgres } from '../database/postgres-route';
import { startHangingProxy } from '../testing/hanging-proxy';
import { newSqliteDatabase, openForTest } from '../testing/harness';
import { type PostgresServer, startPostgres } from '../testing/postgres-server';
import { expectWholeHistory, startWriter } from '../testing/writer-process';
import { type MoveProgress, moveDatabase } from './move';

const MODELS = [...readSchema('sqlite').matchAll(/^model (\w+)/gm)].map(([, name]) => name!);

/** For each type of column, the values that a careless copy would change. */
const AWKWARD: Record<string, SqlValue[]> = {
  INTEGER: [-(2 ** 31), 0, 77],
  BIGINT: [2n ** 63n - 1n, -(2n ** 53n) - 1n, 0],
  REAL: [0.1 + 0.2, 5e-324, 1e21],
  BOOLEAN: [true, false, true],
  TEXT: ['', 'NULL', ` {"a",b}\\x\t\r\n'🌊\uffff0000`],
  BLOB: [new Uint8Array(), new Uint8Array([0, 92, 255]), new Uint8Array(70_000).fill(7)],
};

let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.stop());

async function ask(url: string, sql: string): Promise<unknown[]> {
  const client = await connectPostgres(url);
  return (await client.query(sql).finally(() => client.end())).rows;
}

const tablesIn = (url: string) => ask(url, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);

/** libsql keeps a closed file open until its garbage is collected, so each move in this process gets a copy. */
function copyOf(file: string): string {
  const path = join(temporaryFolder(), 'tideline.db');
  for (const suffix of ['', '-wal'])
    if (existsSync(file + suffix)) copyFileSync(file + suffix, path + suffix);
  return path;
}

const releasedDatabase = (): string => copyOf(join(import.meta.dirname, '../../fixtures/0.1.0.db'));

/** A copy that nobody has open, of a database that `fill` has written to. */
async function prepared(fill: (db: Database) => Promise<unknown>): Promise<{ url: string; db: Database }> {
  const original = await newSqliteDatabase();
  const { db } = await openForTest(original);
  await fill(db);
  const path = join(temporaryFolder(), 'copy.db');
  await backUpDatabase(original, path);
  return { url: `file:${path}`, db };
}

async function fillEveryTable(db: Database): Promise<void> {
  for (const table of MODELS) {
    const columns = await db.query<{ name: string; type: string; notnull: number; pk: number }>(
      `SELECT * FROM pragma_table_info('${table}')`,
    );
    const rowAt = (index: number): SqlRow =>
      Object.fromEntries(
        columns.map(({ name, type, notnull, pk }, position) => {
          const isNull = !notnull && !pk && (index + position) % 4 === 0;
          return [name, isNull ? null : AWKWARD[type]![index]!];
        }),
      );
    await insertRows(db, table, [0, 1, 2].map(rowAt));
  }
}

async function rowsOf({ prisma }: Database, table: string): Promise<Set<unknown>> {
  const model = Reflect.get(
    prisma,
    table.replace(/^./, (first) => first.toLowerCase()),
  );
  return new Set(await model.findMany());
}

test('every table of the schema is moved with every value, and new ids follow those given out', async () => {
  const source = await prepared(async (db) => {
    await fillEveryTable(db);
    await db.execute(`INSERT INTO "Cluster" ("id", "key", "name") VALUES (500, 'gone', 'gone')`);
    await db.execute('DELETE FROM "Cluster" WHERE "id" = 500');
    await db.execute('CREATE TABLE "my notes" (text TEXT)');
  });
  const url = await server.createDatabase();
  const progress: MoveProgress[] = [];
  const moved = await moveDatabase(source.url, url, (step) => progress.push(step));
  expect(moved).toMatchObject({
    tables: new Map(MODELS.map((table) => [table, 3])),
    leftBehind: ['my notes'],
  });

  const { db } = await openForTest(url);
  for (const table of MODELS) expect(await rowsOf(db, table), table).toEqual(await rowsOf(source.db, table));
  expect(await db.prisma.cluster.create({ data: { key: 'new', name: 'new' } })).toMatchObject({ id: 501 });
  const shares = progress.map(({ share }) => share);
  expect(shares).toEqual([...shares].sort((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});

test('a table of many batches is moved whole, into tables that a first start has made', async () => {
  const source = await prepared((db) =>
    db.execute(`INSERT INTO "Chunk" WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10001)
      SELECT i, 0, 0, randomblob(CASE WHEN i < 4 THEN 1500000 ELSE 8 END) FROM n`),
  );
  const url = await server.createDatabase();
  const { db } = await openForTest(url);
  await moveDatabase(source.url, url);
  const sum = 'SELECT count(*) AS "rows", sum(length("data")) AS "bytes" FROM "Chunk"';
  expect(await db.query(sum)).toEqual([{ rows: 10_001, bytes: 4_500_000 + 9998 * 8 }]);
});

test('a source is refused while an agent writes to it, and moves whole the moment that is killed', async () => {
  const [source, url] = [await newSqliteDatabase(), await server.createDatabase()];
  const writer = startWriter(source);
  await writer.printed(/^8$/);
  await expect(moveDatabase(source, url)).rejects.toThrow(/Stop Tideline first/);
  writer.child.kill('SIGKILL');
  await writer.ended;
  expect(await tablesIn(url)).toEqual([]);
  await moveDatabase(`file:${copyOf(source.slice('file:'.length))}`, url);
  await expectWholeHistory(url, [writer]);
});

test('a source is refused while a web server has it open, though that holds no lease', async () => {
  const source = await newSqliteDatabase();
  const web = await openForTest(source);
  await expect(moveDatabase(source, await server.createDatabase())).rejects.toThrow(/Stop Tideline first/);
  expect(await web.leases.acquire('main', HOUR)).not.toBeNull();
});

test("a target with data, Tideline's or another's, is refused and left alone", async () => {
  const source = (): string => `file:${releasedDatabase()}`;
  const [used, foreign] = [await server.createDatabase(), await server.createDatabase()];
  await (await openForTest(used)).leases.acquire('main', HOUR);
  await ask(foreign, 'CREATE TABLE orders AS SELECT 1');
  await expect(moveDatabase(source(), used)).rejects.toThrow(/already has data, in table "Cluster"/);
  await expect(moveDatabase(source(), foreign)).rejects.toThrow(/already has data, in table "orders"/);
  expect(await tablesIn(foreign)).toHaveLength(1);
});

test('a copy that differs in one value is noticed, and undone', async () => {
  const url = await server.createDatabase();
  await openForTest(url);
  await ask(
    url,
    `CREATE FUNCTION bend() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW."firstAt" = NEW."firstAt" + 1; RETURN NEW; END';
     CREATE TRIGGER bend BEFORE INSERT ON "Series" FOR EACH ROW WHEN (NEW.id = 1) EXECUTE FUNCTION bend()`,
  );
  await expect(moveDatabase(`file:${releasedDatabase()}`, url)).rejects.toThrow(
    /^Nothing was moved, as table Series failed.*read back differs/,
  );
  expect(await ask(url, 'SELECT FROM "Cluster"')).toEqual([]);
});

test('a move that is cut off at its last step changes neither database, and can be run again', async () => {
  const path = releasedDatabase();
  const before = readFileSync(path);
  const url = await server.createDatabase();
  const proxy = await startHangingProxy(url);
  onTestFinished(() => proxy.close());
  proxy.hangAtCommit('unnest', 'request');
  const moving = expect(moveDatabase(`file:${path}`, proxy.url)).rejects.toThrow('the connection was lost');
  await expect.poll(() => proxy.hanging, { timeout: MINUTE }).toBe(true);
  await proxy.close();
  await moving;
  expect(await tablesIn(url)).toEqual([]);

  expect((await moveDatabase(`file:${copyOf(path)}`, url)).tables.get('Series')).toBeGreaterThan(0);
  // The header says which journal the file uses.
  expect(readFileSync(path).subarray(100).equals(before.subarray(100))).toBe(true);
});

test('says what is wrong with a source or target of the wrong kind', async () => {
  const url = await server.createDatabase();
  const absent = await newSqliteDatabase();
  await expect(moveDatabase(url, url)).rejects.toThrow('is not SQLite');
  await expect(moveDatabase(absent, absent)).rejects.toThrow('must be a postgresql:// URL');
  await expect(moveDatabase(absent, url)).rejects.toThrow('There is no database at');
  writeFileSync(absent.slice('file:'.length), 'clusters: []\n'.repeat(20));
  await expect(moveDatabase(absent, url)).rejects.toThrow('not an SQLite database');
});
