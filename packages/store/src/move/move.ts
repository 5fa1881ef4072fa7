import { existsSync } from 'node:fs';
import { UserError } from '@tideline/core';
import { toDatabaseError } from '../database/errors';
import { type DatabaseLocation, parseDatabaseUrl } from '../database/location';
import type { MoveSource } from './source';
import { type RowText, Tally } from './tally';
import { MoveTarget } from './target';

/** A batch ends at whichever comes first, as a row may have 50 bytes or a megabyte. */
const BATCH = { rows: 5000, characters: 4_000_000 };

export interface MoveProgress {
  step: 'copying' | 'checking' | 'done';
  table: string;
  /** Of this table, in this step. */
  rowsDone: number;
  rows: number;
  /** Of the whole move, from 0 to 1. */
  share: number;
}

export interface Moved {
  from: string;
  to: string;
  /** The rows of each table that was copied. */
  tables: Map<string, number>;
  /** Tables in the file that are not Tideline's. */
  leftBehind: string[];
}

type Report = (step: MoveProgress['step'], rowsDone: number) => void;

function* batchesOf(rows: Iterable<unknown[]>, tally: Tally): Generator<RowText[]> {
  let batch: RowText[] = [];
  let startedAt = 0;
  for (const row of rows) {
    batch.push(tally.add(row));
    if (batch.length < BATCH.rows && tally.characters - startedAt < BATCH.characters) continue;
    yield batch;
    batch = [];
    startedAt = tally.characters;
  }
  if (batch.length > 0) yield batch;
}

/** Copies the table, and reads it back. Gives the number of rows. */
async function moveTable(
  source: MoveSource,
  target: MoveTarget,
  table: string,
  report: Report,
): Promise<number> {
  const columns = await target.columns(table);
  const names = columns.map(({ name }) => name);
  const extra = (await source.columns(table)).find((name) => !names.includes(name));
  if (extra !== undefined) throw new Error(`it has no place for the column ${extra}`);

  const sent = new Tally();
  for (const batch of batchesOf(source.rows(table, names), sent)) {
    await target.insert(table, columns, batch);
    report('copying', sent.rows);
  }
  await target.settle(table, columns, await source.lastId(table));

  const found = new Tally();
  const fitting = Math.ceil((BATCH.characters * (sent.rows + 1)) / (sent.characters + 1));
  for await (const rows of target.read(table, columns, Math.min(BATCH.rows, fitting))) {
    for (const row of rows) found.add(row);
    report('checking', found.rows);
  }
  if (!found.equals(sent)) throw new Error('what was read back differs from what was written');
  return found.rows;
}

async function moveTables(
  source: MoveSource,
  target: MoveTarget,
  to: DatabaseLocation,
  onProgress: (progress: MoveProgress) => void,
): Promise<Pick<Moved, 'tables' | 'leftBehind'>> {
  const inSource = await source.tables();
  const inTarget = await target.begin();
  const tables = new Map([...inSource].filter(([table]) => inTarget.includes(table)));
  const total = [...tables.values()].reduce((sum, rows) => sum + rows, 0);
  let before = 0;
  for (const [table, rows] of tables) {
    const report: Report = (step, rowsDone) => {
      const done = before + (step === 'copying' ? rowsDone : rows + rowsDone) / 2;
      onProgress({ step, table, rowsDone, rows, share: total === 0 ? 1 : done / total });
    };
    try {
      const moved = await moveTable(source, target, table, report);
      if (moved !== rows)
        throw new UserError(`The file counts ${rows} rows and gave ${moved}; it is damaged.`);
    } catch (error) {
      throw new UserError(
        `Nothing was moved, as table ${table} failed. ${toDatabaseError(error, to).message}`,
      );
    }
    report('done', rows);
    before += rows;
  }
  await target.commit();
  return { tables, leftBehind: [...inSource.keys()].filter((table) => !tables.has(table)) };
}

/** Copies every table of an SQLite database into an empty PostgreSQL one: all of it, checked, or nothing. */
export async function moveDatabase(
  fromUrl: string,
  toUrl: string,
  onProgress: (progress: MoveProgress) => void = () => {},
): Promise<Moved> {
  const from = parseDatabaseUrl(fromUrl);
  if (from.dialect !== 'sqlite') {
    throw new UserError(`${from.label} is not SQLite. Name the file to move with --database file:PATH.`);
  }
  if (!/^postgres(ql)?:\/\//i.test(toUrl)) throw new UserError('The target must be a postgresql:// URL.');
  const to = parseDatabaseUrl(toUrl);
  if (!existsSync(from.path)) {
    throw new UserError(`There is no database at ${from.path}; name it with --database or --config.`);
  }
  const source = await (await import('./source')).MoveSource.open(from);
  try {
    const client = await (await import('../database/postgres-route')).connectPostgres(toUrl);
    const moving = moveTables(source, new MoveTarget(client, to.label), to, onProgress);
    return { from: from.label, to: to.label, ...(await moving.finally(() => client.end())) };
  } catch (error) {
    throw toDatabaseError(error, to);
  } finally {
    await source.close();
  }
}
