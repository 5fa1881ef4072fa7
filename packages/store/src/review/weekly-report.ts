import {
  DEFAULT_OUTAGE,
  formatDuration,
  HOUR,
  isOfTeam,
  outageTotals,
  readerOutages,
  storageTotals,
  UNOWNED,
  type WeeklyReport,
} from '@tideline/core';
import { allPages } from '../all-pages';
import type { Store } from '../open-store';
import type { TimeRange } from '../types/common';
import type { ReviewScope } from './review-reads';

/** A restart or an upgrade is not worth a remark. */
const LEAST_GAP_MS = HOUR;

/** A week with no loss and no near miss says nothing of the time in which nobody looked. */
async function unwatchedIn(store: Store, { cluster }: ReviewScope, period: TimeRange): Promise<string[]> {
  const phrases: string[] = [];
  for (const state of await store.current.clusters()) {
    if (cluster !== undefined && state.cluster !== cluster) continue;
    const gapMs = period.to - period.from - (await store.trends.watchedMs(state.cluster, period));
    if (gapMs >= LEAST_GAP_MS + state.intervalMs)
      phrases.push(
        `about ${formatDuration(gapMs - (gapMs % HOUR))} in which ${state.cluster} was not watched`,
      );
  }
  return phrases;
}

/** Gathers what the review, Trends, Losses and the list of raises give for the time from `from` until now. */
export async function readWeeklyReport(
  store: Store,
  scope: ReviewScope,
  from: number,
): Promise<WeeklyReport> {
  const { now, team, cluster } = scope;
  const period = { from, to: now };
  const figures = await store.review.readers(scope);
  const readers = readerOutages(figures);
  const topics = await store.review.topics(scope, DEFAULT_OUTAGE.ms);
  const grown = await store.review.grown(scope, period);
  const losses = await allPages((page) => store.losses.incidents({ ...period, cluster, team, ...page }));
  const nearMisses = await store.trends.nearMisses({ ...period, cluster, team });
  const raises = await allPages((page) => store.raises.list({ cluster, ended: false, ...page }, now));
  return {
    ...period,
    team: team ? (team.name ?? UNOWNED) : null,
    simulated: (await store.current.clusters()).some((state) => state.simulated),
    losses: losses.filter(({ markersOnly, updatedAt }) => !markersOnly && updatedAt >= from),
    nearMisses,
    outages: outageTotals(readers),
    readers,
    storage: storageTotals(topics, grown),
    grown: grown.filter(({ growthBytes }) => (growthBytes ?? 0) > 0),
    clusters: await store.review.clusters(scope),
    raises: raises.filter((raise) => raise.state === 'safe-to-undo' && isOfTeam(team, raise)),
    savings: topics.filter(({ advice }) => (advice.diskChangeBytes ?? 0) < 0),
    notChecked: [
      ...(await store.review.notChecked(scope, figures)),
      ...(await unwatchedIn(store, scope, period)),
    ],
  };
}
