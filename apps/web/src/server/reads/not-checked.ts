import { notCheckedIn } from '@tideline/core';
import type { ClusterState, Store } from '@tideline/store';

interface Unsized {
  sampledAt: number;
  subscriptions: { topic: string; sizeLimitChecked: false }[];
}

/** Finding them reads every subscription, so it is done once a poll and not for every viewer. */
const latest = new WeakMap<Store, Map<string, Unsized>>();

async function unsizedOf(store: Store, { cluster, sampledAt }: ClusterState): Promise<Unsized> {
  const byCluster = latest.get(store) ?? new Map<string, Unsized>();
  latest.set(store, byCluster);
  const known = byCluster.get(cluster);
  if (known?.sampledAt === sampledAt) return known;
  const [report] = await store.current.report(cluster, { partitions: false });
  const subscriptions = (report?.subscriptions ?? []).flatMap(({ topic, sizeLimitChecked, retired }) =>
    sizeLimitChecked || retired ? [] : { topic, sizeLimitChecked },
  );
  byCluster.set(cluster, { sampledAt, subscriptions });
  return { sampledAt, subscriptions };
}

export async function readNotChecked(store: Store, clusters: readonly ClusterState[]): Promise<string[]> {
  return notCheckedIn(
    await Promise.all(clusters.map(async (state) => ({ ...state, ...(await unsizedOf(store, state)) }))),
  );
}
