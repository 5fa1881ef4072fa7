import { leastKnown, sumKnown } from '@tideline/core';
import { startOf } from '../series/time';
import { type PeriodTotals, periodBefore, type TrendTotals } from '../types/trends';
import type { BadRun } from './bad-runs';
import { type ClusterHistory, watchedMs } from './cluster-history';
import { type KeptPeaks, readGrowth } from './growth';
import type { KeptReads } from './kept-reads';
import { nearMisses } from './near-misses';
import { type PeriodLoss, periodLosses } from './period-losses';
import { isWithin, type TrendScope } from './periods';
import { readSizeChart } from './size-chart';
import { sortIntoSteps } from './steps';

interface Kept {
  peaks: KeptPeaks;
  runs: KeptReads<BadRun[]>;
}

/** Each figure comes from the function that lists its rows, so that a total cannot differ from its table. */
async function totalsOf(
  scope: TrendScope,
  histories: readonly ClusterHistory[],
  losses: readonly PeriodLoss[],
  { peaks, runs }: Kept,
): Promise<PeriodTotals> {
  const topics = await readGrowth(scope, peaks);
  const times = histories.flatMap(({ readings }) => readings.map(({ lastAt }) => lastAt));
  // A cluster that was forgotten, or never reached, adds to neither period.
  const watched = histories.filter(
    ({ cluster, readings }) => cluster.goneAt === null && readings.some(({ failedShare }) => failedShare < 1),
  );
  return {
    from: scope.from,
    to: scope.to,
    daysWithHistory: new Set(times.filter((at) => isWithin(scope, at)).map((at) => startOf('day', at))).size,
    watchedMs: leastKnown(watched, (history) => watchedMs(history, scope)) ?? 0,
    sizeBytes: sumKnown(topics, (topic) => topic.sizeBytes),
    growthBytes: sumKnown(topics, (topic) => topic.growth?.bytes ?? null),
    topicsWithoutGrowth: topics.filter(({ growth }) => growth === null).length,
    nearMisses: (await nearMisses(scope, runs)).length,
    losses: losses.length,
    lostOffsets: losses.reduce((sum, loss) => sum + BigInt(loss.lostOffsets), 0n),
  };
}

export async function trendTotals(scope: TrendScope, maxPoints: number, kept: Kept): Promise<TrendTotals> {
  const { stepMs, points, histories } = await readSizeChart(scope, maxPoints);
  const before = { ...scope, ...periodBefore(scope) };
  const losses = await periodLosses(scope);
  const inSteps = sortIntoSteps(points, losses, ({ openedAt }) => openedAt);
  return {
    period: await totalsOf(scope, histories, losses, kept),
    before: await totalsOf(before, histories, await periodLosses(before), kept),
    stepMs,
    points: points.map((point, index) => ({ ...point, losses: inSteps[index]?.length ?? 0 })),
  };
}
