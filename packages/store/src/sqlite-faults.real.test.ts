import { copyFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '@tideline/core';
import { temporaryFolder } from '@tideline/testing';
import { expect, onTestFinished, test } from 'vitest';
import { backUpDatabase } from './backup/backup';
import { SqliteConnection } from './database/sqlite-connection';
import { openStore } from './open-store';
import { aSubscription } from './testing/assessments';
import { Harness, newSqliteDatabase, T0 } from './testing/harness';
import { expectWholeHistory, startWriter, type WriterProcess } from './testing/writer-process';

/** For a long run: `STORE_KILLS=100 npx vitest run sqlite-faults -t SIGKILL`. */
const KILLS = Number(process.env.STORE_KILLS ?? 5);

test('SIGKILL in migrating, saving and sealing loses nothing committed', {
  timeout: KILLS * MINUTE,
}, async () => {
  const url = await newSqliteDatabase();
  const writers: WriterProcess[] = [];
  for (let round = 0; round < KILLS; round++) {
    const mode = ['stall-migration', 'stall', 'stall-sealing'][round];
    const writer = startWriter(url, mode);
    writers.push(writer);
    await writer.printed(mode ? /stalled/ : /^\d+$/);
    await sleep((round * 83) % 300);
    writer.child.kill('SIGKILL');
    await writer.ended;
  }
  await expectWholeHistory(url, writers);
});

test('a disk that refuses writes fails the poll in one line, and loses nothing committed', async () => {
  const url = await newSqliteDatabase();
  await (await openStore(url)).close();
  const writer = startWriter(url, '', `trap '' XFSZ; ulimit -f 3000`);
  await writer.printed(/^failed: Database .*full\.$/);
  await writer.ended;
  await expectWholeHistory(url, [writer]);
});

test('after a full database has room again, the same store carries on', async () => {
  const harness = await Harness.open(await newSqliteDatabase());
  await harness.save(T0);
  const subscriptions = Array.from({ length: 200 }, (_, index) => aSubscription(`group-${index}`, 'orders'));
  await harness.store.db.query('PRAGMA max_page_count = 1');
  await expect(harness.save(T0 + 1, { subscriptions })).rejects.toThrow(/: the disk is full\.$/);
  expect((await harness.store.current.subscriptions({ limit: 0 })).total).toBe(1);
  await harness.store.db.query('PRAGMA max_page_count = 1000000');
  await harness.save(T0 + 2, { subscriptions });
  expect((await harness.store.current.subscriptions({ limit: 0 })).total).toBe(200);
});

test('a locked database is waited for without blocking the process, then reported', async () => {
  const harness = await Harness.open(await newSqliteDatabase());
  const other = await SqliteConnection.open(harness.url.slice('file:'.length));
  onTestFinished(() => other.close());
  await other.script('BEGIN IMMEDIATE');
  expect(await harness.store.current.clusters()).toEqual([]);
  await expect(harness.save(T0)).rejects.toThrow(/: it is locked by another process\.$/);
  setTimeout(() => other.rollBack(), 100);
  await harness.save(T0 + 1);
  expect(await harness.count('Poll')).toBe(1);
});

test('a lone write that had to wait for the lock is committed when it returns', async () => {
  const harness = await Harness.open(await newSqliteDatabase());
  const other = await SqliteConnection.open(harness.url.slice('file:'.length));
  onTestFinished(() => other.close());
  const { db } = harness.store;
  const writes = [
    () => db.execute(`INSERT INTO "Cluster" ("key", "name") VALUES ('raw', '')`),
    () => db.prisma.cluster.create({ data: { key: 'model', name: '' } }),
  ];
  for (const [index, write] of writes.entries()) {
    await other.script('BEGIN IMMEDIATE');
    setTimeout(() => other.rollBack(), 200);
    await write();
    expect((await other.run('SELECT "key" FROM "Cluster"')).rows).toHaveLength(index + 2);
    await harness.save(T0 + index);
  }
});

test('a backup taken while polls are saved restores whole, and overwrites nothing', async () => {
  const url = await newSqliteDatabase();
  const folder = temporaryFolder();
  const file = join(folder, 'backup.db');
  await expect(backUpDatabase(url, file)).rejects.toThrow('There is no database');
  const writer = startWriter(url);
  await writer.printed(/^8$/);
  await backUpDatabase(url, file);
  await expect(backUpDatabase(url, file)).rejects.toThrow('exists');
  writer.child.kill('SIGKILL');
  await writer.ended;
  expect([readdirSync(folder), statSync(file).mode & 0o777]).toEqual([['backup.db'], 0o600]);
  copyFileSync(file, join(folder, 'restored.db'));
  await expectWholeHistory(`file:${join(folder, 'restored.db')}`, []);
});

test('a closed store leaves one whole file, and refuses further use', async () => {
  const harness = await Harness.open(await newSqliteDatabase());
  await harness.save(T0);
  await harness.store.close();
  await expect(harness.save(T0 + 1)).rejects.toThrow('it has been closed');
  await expect(harness.store.ping()).rejects.toThrow('it has been closed');
  const copy = join(temporaryFolder(), 'copy.db');
  copyFileSync(harness.url.slice('file:'.length), copy);
  expect(await (await Harness.open(`file:${copy}`, 'other')).count('Poll')).toBe(1);
});

test('a path that is no database is refused in one line', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'notes.txt'), 'These are somebody’s notes.\n'.repeat(50));
  await expect(openStore(`file:${folder}/notes.txt`)).rejects.toThrow(
    /notes.txt: the file is not an SQLite database\.$/,
  );
  await expect(openStore(`file:${folder}`)).rejects.toThrow(/: the file cannot be opened/);
  await expect(openStore('mysql://user:secret@host/db')).rejects.toThrow(
    /^The database URL must be file:PATH or/,
  );
});
