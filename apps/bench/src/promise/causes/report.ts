import { type CauseKind, formatInstant } from '@tideline/core';
import { count } from '../../harness/benchmark';
import { playCauses, type Verdict } from './cause-world';

export const LEAST_RIGHT = 0.95;

export interface CauseScore {
  /** Polls in which this cause was given, and those in which it was the true one and named the right partitions. */
  given: number;
  right: number;
  /** Troubles of this kind, and those that were named rightly before they were mended. */
  troubles: number;
  found: number;
}

export async function scoreCauses(seeds: readonly number[]): Promise<Map<CauseKind, CauseScore>> {
  const scores = new Map<CauseKind, CauseScore>();
  const scoreOf = (kind: CauseKind): CauseScore => {
    const score = scores.get(kind) ?? { given: 0, right: 0, troubles: 0, found: 0 };
    scores.set(kind, score);
    return score;
  };
  for (const seed of seeds) {
    const verdicts = await playCauses(seed);
    for (const { given, isRight } of verdicts) {
      if (!given) continue;
      scoreOf(given.kind).given += 1;
      scoreOf(given.kind).right += Number(isRight);
    }
    const during = verdicts.filter(({ isAftermath }) => !isAftermath);
    const truth = during.at(-1)?.truth;
    if (!truth) continue;
    scoreOf(truth).troubles += 1;
    scoreOf(truth).found += Number(during.some((each) => each.truth === truth && each.isRight));
  }
  return scores;
}

function tell(verdicts: readonly Verdict[]): void {
  const gist = (verdict?: Verdict): string =>
    [verdict?.truth, verdict?.isAftermath, verdict?.given?.kind, verdict?.isRight].join();
  for (const [index, verdict] of verdicts.entries()) {
    if (gist(verdict) === gist(verdicts[index - 1])) continue;
    const { at, truth, isAftermath, given, isRight } = verdict;
    const said = given
      ? `${isRight ? 'right' : 'WRONG'}: ${given.summary} ${given.nextStep}`
      : 'no cause given';
    console.log(`${formatInstant(at)}  ${truth ?? 'well'}${truth && isAftermath ? ', mended' : ''}; ${said}`);
  }
}

export async function reportOnCauses(seeds: readonly number[]): Promise<boolean> {
  if (seeds.length === 1) {
    tell(await playCauses(seeds[0] ?? 1));
    return true;
  }
  const scores = await scoreCauses(seeds);
  const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
  console.log(`Simulated cluster, causes, seeds ${seeds[0]} to ${seeds.at(-1)}`);
  let [allGiven, allRight] = [0, 0];
  for (const [kind, { given, right, troubles, found }] of scores) {
    console.log(
      `${kind.padEnd(22)}right in ${percent(right, given)} of ${count(given)} polls; found in ${found} of ${troubles} worlds`,
    );
    allGiven += given;
    allRight += right;
  }
  console.log(`${'all'.padEnd(22)}right in ${percent(allRight, allGiven)} of ${count(allGiven)} polls`);
  return allRight >= LEAST_RIGHT * allGiven;
}
