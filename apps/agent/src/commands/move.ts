import { SECOND } from '@tideline/core';
import type { MoveProgress } from '@tideline/store';
import { type Command, Option } from 'commander';
import { configOf, DATABASE_FLAGS, withSettings } from '../cli/settings';
import { print } from '../cli/terminal';

const PROGRESS_EVERY_MS = 5 * SECOND;

function count(rows: number): string {
  return rows.toLocaleString('en-US');
}

/** A line for each table, and more while one takes long. They read the same on a terminal and in a job's log. */
function progressPrinter(): (progress: MoveProgress) => void {
  let printedAt = performance.now();
  return ({ step, table, rowsDone, rows, share }) => {
    if (step !== 'done' && performance.now() - printedAt < PROGRESS_EVERY_MS) return;
    printedAt = performance.now();
    const state =
      step === 'done' ? `${count(rows)} copied and checked` : `${step} ${count(rowsDone)} of ${count(rows)}`;
    print(`${String(Math.floor(share * 100)).padStart(3)}%  ${table}: ${state}`);
  };
}

export function addMoveCommand(program: Command): void {
  const move = program
    .command('move')
    .description('copy everything from SQLite into an empty PostgreSQL database, while Tideline is stopped')
    .addOption(
      new Option('--to <URL>', 'the postgresql:// database').env('TIDELINE_MOVE_TO').makeOptionMandatory(),
    );

  withSettings(move, DATABASE_FLAGS).action(async (options: { to: string }) => {
    const { moveDatabase } = await import('@tideline/store');
    const moved = await moveDatabase(configOf(move).databaseUrl, options.to, progressPrinter());
    const rows = [...moved.tables.values()].reduce((sum, one) => sum + one, 0);
    print(`Moved ${count(rows)} rows of ${moved.tables.size} tables to ${moved.to}, and read each one back.`);
    if (moved.leftBehind.length > 0)
      print(`Not Tideline's, and left behind: ${moved.leftBehind.join(', ')}.`);
    print(`Now start Tideline with that URL as its database. ${moved.from} is unchanged.`);
  });
}
