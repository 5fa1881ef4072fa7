import type { PolledCluster } from '@tideline/api';
import { inChunks, PollCache } from '@tideline/api/serving';
import { type TeamChoice, UNOWNED } from '@tideline/core';
import type { Context } from '../context';
import { polledClusters, runDownMs } from './freshness';

const rendered = new PollCache<Uint8Array[]>();

/**
 * A text of every cluster's latest poll, kept until there is another poll or staleness changes what can be said.
 * Everyone who may read gets the same bytes, so `render` must use nothing but its argument and the teams.
 */
export async function renderedOnce(
  { store, config, now }: Context,
  { name, partitions, team }: { name: string; partitions: boolean; team?: TeamChoice | undefined },
  render: (clusters: PolledCluster[]) => Iterable<string>,
): Promise<Uint8Array[]> {
  const states = await store.current.clusters();
  const polls = states.map((state) => [state.cluster, state.sampledAt, runDownMs(state, now)]);
  return rendered.get(
    `${name} ${partitions} ${team ? (team.name ?? UNOWNED) : ''}`,
    [polls, config.teams],
    async () => {
      const reports = await store.current.report(undefined, { partitions, team });
      return [...inChunks(render(polledClusters(reports, now)))];
    },
  );
}
