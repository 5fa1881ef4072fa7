import { isOfTeam, notCheckedIn, type TeamChoice } from '@tideline/core';
import type { ClusterState, Store } from '@tideline/store';

export async function readNotChecked(
  store: Store,
  clusters: readonly ClusterState[],
  team?: TeamChoice,
): Promise<string[]> {
  const checked = clusters.map(async (state) => ({
    ...state,
    subscriptions: (await store.review.unsized(state))
      .filter(({ cluster, group, retired }) => !retired && isOfTeam(team, { cluster, group }))
      .map(({ topic }) => ({ topic, sizeLimitChecked: false })),
  }));
  return notCheckedIn(await Promise.all(checked));
}
