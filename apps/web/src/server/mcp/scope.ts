import { chooseTeam, formatCount, narrowToTeam } from '@tideline/core';
import { ApiError, quoted } from '../http/errors';
import { awaitedClusters, clustersNamed } from '../reads/clusters';
import { readNotChecked } from '../reads/not-checked';
import { type Asker, ask } from './ask';
import type { Scope } from './tool';

const MOST_NAMES = 20;

/**
 * Says, in sentences, what Tideline cannot see where a question is about. It refuses a cluster that it does not know,
 * whose empty lists would pass for good news.
 */
export async function checkScope(asker: Asker, { cluster, team }: Scope): Promise<string[]> {
  const polled = await clustersNamed(asker, undefined);
  const names = [...polled.map((state) => state.cluster), ...awaitedClusters(asker, polled)];
  if (cluster !== undefined && !names.includes(cluster)) {
    const known = names.slice(0, MOST_NAMES).map(quoted).join(', ') || 'none yet';
    const more = names.length > MOST_NAMES ? ', …' : '';
    throw new ApiError(
      'not-found',
      `there is no cluster ${quoted(cluster)}; the clusters are: ${known}${more}`,
    );
  }
  if (names.length === 0) return ['No cluster has been polled yet.'];
  const { blindSpots, counts, dormantCounts } = await ask(asker, 'getOverview', { cluster, team });
  const unknown = counts.unknown + dormantCounts.unknown;
  const choice = chooseTeam(asker.config.teams, team);
  const states = (await clustersNamed(asker, cluster)).map((state) => narrowToTeam(choice, state));
  const phrases = await readNotChecked(asker.store, states, choice);
  const gravity = ({ kind }: { kind: string }): number => Number(kind === 'stale' || kind === 'unreachable');
  return [
    ...blindSpots
      .filter(({ kind }) => kind !== 'unguarded')
      .sort((a, b) => gravity(b) - gravity(a))
      .map((spot) => `Cluster ${quoted(spot.cluster)}: ${spot.message}`),
    ...(unknown > 0 ? [`The status of ${formatCount(unknown, 'subscription')} is unknown.`] : []),
    ...phrases.map((phrase) => `Left out: ${phrase}.`),
  ];
}
