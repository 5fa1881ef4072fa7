/**
 * A process for tests to kill or freeze. It carries on from the database's last poll, sealing as it goes, and
 * prints each poll's number once that is committed. With `stall` it stops inside its second
 * poll until it reads a line. With `stall-migration` it stops just short of committing the migrations, and with
 * `stall-sealing` just short of committing its first chunks.
 */

import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { DEFAULT_HISTORY_SETTINGS, HOUR, MINUTE } from '@tideline/core';
import type { Sql } from '../database/database';
import { SqliteConnection } from '../database/sqlite-connection';
import { migrateSqlite } from '../migrations/migrate';
import type { Store } from '../open-store';
import { openStore } from '../open-store';
import { anAssessment, aSubscription } from './assessments';

const [url = '', firstAt, mode] = process.argv.slice(2);
const INTERVAL_MS = 20 * MINUTE;

function say(line: string | number): void {
  writeSync(1, `${line}\n`);
}

async function stall(): Promise<void> {
  say('stalled');
  await once(process.stdin, 'data');
}

async function migrateSlowly(): Promise<void> {
  const path = url.slice('file:'.length);
  const connection = await SqliteConnection.open(path);
  const script = connection.script.bind(connection);
  connection.script = async (sql) => {
    if (sql === 'COMMIT') await stall();
    await script(sql);
  };
  await migrateSqlite(connection, path);
}

function stallInSealing({ leases }: Store): void {
  const fenced = leases.fenced.bind(leases);
  const chunks = async (tx: Sql): Promise<number> => (await tx.query('SELECT 1 FROM "Chunk"')).length;
  leases.fenced = (lease, work) =>
    fenced(lease, async (tx) => {
      const before = await chunks(tx);
      const result = await work(tx);
      if ((await chunks(tx)) > before) await stall();
      return result;
    });
}

if (mode === 'stall-migration') await migrateSlowly();
const store = await openStore(url);
if (mode === 'stall-sealing') stallInSealing(store);
const lease = await store.leases.acquire('main', mode === 'stall' ? 500 : HOUR);
if (!lease) throw new Error('The cluster is held.');
const [memory] = await store.loadMemory('main');
try {
  for (let number = Number(memory?.data ?? 0) + 1; ; number++) {
    const at = Number(firstAt) + (number - 1) * INTERVAL_MS;
    const subscriptions = ['billing', 'audit', 'search'].map((group) =>
      aSubscription(group, 'orders', { lag: BigInt(number) }),
    );
    await store.savePoll(lease, {
      assessment: anAssessment(at, { subscriptions }),
      memory: [{ key: 'polls', data: String(number) }],
      intervalMs: INTERVAL_MS,
      elapsedMs: 0,
      alsoWrite: mode === 'stall' && number === 2 ? stall : undefined,
    });
    say(number);
    await store.maintain(lease, { now: at, history: DEFAULT_HISTORY_SETTINGS, budgetMs: MINUTE });
  }
} catch (error) {
  say(`failed: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
