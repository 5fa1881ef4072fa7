import type { Database } from '@tideline/store';
import { storeOn } from '@tideline/store';
import { Dice } from '../dice';
import type { Judgement } from '../oracle/judgement';
import { Judge, PREVENTION_PROMISES } from '../oracle/judgement';
import { FaultyDatabase } from '../simulated/faulty-database';
import { SimulatedTime } from '../simulated/simulated-time';
import { playAdvice } from './advice-world';
import { HOLD_MISHAPS } from './hold-plan';
import { HoldWorld } from './hold-world';

const START_AT = Date.UTC(2026, 0, 5, 0, 10);

/** A run in which one of these never happens proves too little. */
export const PREVENTION_EVENTS = [
  ...PREVENTION_PROMISES,
  ...HOLD_MISHAPS,
  ...['kill before a change', 'kill after a change', 'raise', 'release'],
  ...['holdApplied', 'holdExtended', 'holdReleased', 'holdRefused', 'holdStopped'],
  ...['cut: safe', 'cut: at-risk', 'cut: loses-data'],
];

/** One seed's two worlds: hours of holds, and weeks that end in advice. It replaces the process's timers for good. */
export async function runPrevention(seed: number, real: Database): Promise<Judgement> {
  const judge = new Judge();
  const time = SimulatedTime.startAt(START_AT);
  const dice = new Dice(-seed);
  Math.random = () => dice.next();
  await FaultyDatabase.during(real, async (database) => {
    // Prisma would end the world's transaction after a simulated hour.
    time.dropTimers();
    await new HoldWorld(seed, database, time, judge).play();
    time.dropTimers();
    let isOver = false;
    const advice = playAdvice(seed, storeOn(database), START_AT, judge).finally(() => {
      isOver = true;
    });
    while (!isOver) await time.runUntil(Date.now() + 1, () => {});
    await advice;
  });
  return judge.judgement;
}
