import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@tideline/testing';
import { expect, onTestFinished, test } from 'vitest';
import { SqliteConnection } from '../database/sqlite-connection';
import { migrateSqlite } from './migrate';

const FIRST = {
  name: '0001_first',
  sql: `CREATE TABLE parent (id INTEGER PRIMARY KEY); INSERT INTO parent VALUES (1);
        CREATE TABLE child (parent INTEGER REFERENCES parent ON DELETE CASCADE); INSERT INTO child VALUES (1);`,
};

const REDEFINE = {
  name: '0002_redefine',
  sql: `PRAGMA foreign_keys=OFF; CREATE TABLE new_parent (id INTEGER PRIMARY KEY, added TEXT);
        INSERT INTO new_parent (id) SELECT id FROM parent; DROP TABLE parent; ALTER TABLE new_parent RENAME TO parent;`,
};

async function connect(path: string): Promise<SqliteConnection> {
  const connection = await SqliteConnection.open(path);
  onTestFinished(() => connection.close());
  return connection;
}

async function migratedOnce(): Promise<{ path: string; connection: SqliteConnection }> {
  const path = join(temporaryFolder(), 'tideline.db');
  const connection = await connect(path);
  await migrateSqlite(connection, path, [FIRST]);
  return { path, connection };
}

test('copies the database before it migrates, and keeps rows that refer to a rebuilt table', async () => {
  const { path, connection } = await migratedOnce();
  expect(existsSync(`${path}.before-0001_first`)).toBe(false);
  await migrateSqlite(connection, path, [FIRST, REDEFINE]);
  expect((await connection.run('SELECT * FROM parent, child')).rows).toEqual([[1n, null, 1n]]);

  const copy = await connect(`${path}.before-0002_redefine`);
  await migrateSqlite(copy, path, [FIRST]);
  expect((await copy.run('SELECT * FROM parent')).rows).toEqual([[1n]]);
});

test('undoes every pending migration when one fails', async () => {
  const { path, connection } = await migratedOnce();
  const broken = { name: '0003_broken', sql: 'DELETE FROM child; SELECT * FROM absent;' };
  await expect(migrateSqlite(connection, path, [FIRST, REDEFINE, broken])).rejects.toThrow('absent');
  expect((await connection.run('SELECT * FROM parent, child')).rows).toEqual([[1n, 1n]]);
});

test('refuses a migration that has changed since it was applied', async () => {
  const { path, connection } = await migratedOnce();
  await expect(migrateSqlite(connection, path, [{ ...FIRST, sql: '' }])).rejects.toThrow('differs');
});
