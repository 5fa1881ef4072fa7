import { PollCache } from '@tideline/api/serving';
import { isOfTeam, notCheckedIn, type TeamChoice } from '@tideline/core';
import type { ClusterState, Store } from '@tideline/store';

type Unsized = { group: string; topic: string; sizeLimitChecked: false }[];

/** Finding them reads every subscription, so it is done once a poll and not for every viewer. */
const unsized = new PollCache<Unsized>();

function unsizedOf(store: Store, { cluster, sampledAt }: ClusterState): Promise<Unsized> {
  return unsized.get(cluster, sampledAt, async () => {
    const [report] = await store.current.report(cluster, { partitions: false });
    return (report?.subscriptions ?? []).flatMap(({ group, topic, sizeLimitChecked, retired }) =>
      sizeLimitChecked || retired ? [] : { group, topic, sizeLimitChecked },
    );
  });
}

export async function readNotChecked(
  store: Store,
  clusters: readonly ClusterState[],
  team?: TeamChoice,
): Promise<string[]> {
  return notCheckedIn(
    await Promise.all(
      clusters.map(async (state) => ({
        ...state,
        subscriptions: (await unsizedOf(store, state)).filter(({ group }) =>
          isOfTeam(team, { cluster: state.cluster, group }),
        ),
      })),
    ),
  );
}
