import type { Trace } from '../trace';
import { checkCertainty } from './certainty';
import { Circumstances } from './circumstances';
import { checkBlindnessIsNews, checkNewLossesAreNews } from './decisions';
import { checkDelivery } from './delivery';
import { checkGreen } from './green';
import { Judge, type Judgement } from './judgement';
import { checkLossesKept } from './losses-kept';
import { checkNoise } from './noise';
import { ReaderHistory } from './reader-history';
import { checkRecovery } from './recovery';
import { checkWarnedFirst } from './warned-first';

const READER_CHECKS = [
  checkWarnedFirst,
  checkLossesKept,
  checkCertainty,
  checkNoise,
  checkGreen,
  checkRecovery,
  checkNewLossesAreNews,
];

/** Holds what Tideline said and stored against what truly happened. It calls none of the forecast's or the alerts' code. */
export function judgeWorld(trace: Trace): Judgement {
  const world = new Circumstances(trace);
  const judge = new Judge();
  for (const { kind } of trace.actions) judge.count(kind);
  for (const plan of trace.plan.readers) {
    judge.count(plan.habit);
    for (const topic of plan.topics) {
      const reader = new ReaderHistory(plan, topic, world);
      for (const check of READER_CHECKS) check(reader, judge);
      judge.judgement.losses += Number(reader.losses.length > 0);
      judge.judgement.pages += reader.pages.filter(({ says }) => says !== 'listed').length;
    }
  }
  checkBlindnessIsNews(world, judge);
  checkDelivery(world, judge);
  return judge.judgement;
}
