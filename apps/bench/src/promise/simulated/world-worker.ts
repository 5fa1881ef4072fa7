// Plays worlds in a process of its own, since they replace its clocks.
import { openDatabase } from '@tideline/store';
import { serve } from '../../harness/serve';
import { makePlan } from '../make-plan';
import { judgeWorld } from '../oracle';
import type { Judgement } from '../oracle/judgement';
import { storyOf } from '../story';
import { FaultyDatabase } from './faulty-database';
import { runWorld } from './run-world';

let database: FaultyDatabase;

const commands = {
  async open(databaseFile: string): Promise<void> {
    database = await FaultyDatabase.around(await openDatabase(`file:${databaseFile}`));
  },

  async play(seed: number): Promise<{ judgement: Judgement; story: string }> {
    const trace = await runWorld(makePlan(seed), database);
    const judgement = judgeWorld(trace);
    return { judgement, story: storyOf(trace, judgement) };
  },
};

export type WorldCommands = typeof commands;

serve(commands);
