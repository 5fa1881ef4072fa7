import { STATUSES, type Status } from '@tideline/core';
import type { ClusterState, SubscriptionQuery } from '@tideline/store';
import { isStale } from '@tideline/store';
import type { Context } from '../context';
import { staleStatus } from './freshness';

export type StatusCounts = Record<Status, number>;

/** Cluster by cluster, as a stale one's healthy subscriptions count as unknown. */
export async function countByStatus(
  { store, now }: Context,
  clusters: readonly ClusterState[],
  filter: Omit<SubscriptionQuery, 'limit'>,
): Promise<StatusCounts> {
  const total = Object.fromEntries(STATUSES.map((status) => [status, 0])) as StatusCounts;
  for (const cluster of clusters) {
    const { counts } = await store.current.subscriptions({ ...filter, cluster: cluster.cluster, limit: 0 });
    for (const status of STATUSES)
      total[isStale(cluster, now) ? staleStatus(status) : status] += counts[status];
  }
  return total;
}
