// Plays worlds in a process of its own, since they replace its clocks.

import { type Database, openDatabase } from '@tideline/store';
import { serve } from '../../harness/serve';
import { makePlan, withOutsideReaders } from '../make-plan';
import { judgeWorld } from '../oracle';
import type { Judgement } from '../oracle/judgement';
import { runPrevention } from '../prevention/run-prevention';
import { storyOf } from '../story';
import { runWorld } from './run-world';

let database: Database;

const commands = {
  async open(databaseFile: string): Promise<void> {
    database = await openDatabase(`file:${databaseFile}`);
    // A savepoint's journal would otherwise go to a file.
    await database.query('PRAGMA temp_store = MEMORY');
  },

  async play(
    seed: number,
    tellsStory: boolean,
    outside: boolean,
  ): Promise<{ judgement: Judgement; story: string | null }> {
    const trace = await runWorld(outside ? withOutsideReaders(makePlan(seed)) : makePlan(seed), database);
    const judgement = judgeWorld(trace);
    return { judgement, story: tellsStory ? storyOf(trace, judgement) : null };
  },

  prevent: (seed: number): Promise<Judgement> => runPrevention(seed, database),
};

export type WorldCommands = typeof commands;

serve(commands);
