import { formatDuration, UserError } from '@tideline/core';
import type { ClusterState, GroupDetail, Store } from '@tideline/store';
import { printFailure } from '../cli/terminal';

const STALE_AFTER_POLLS = 3;

/** The named cluster, or the only one. */
export function chooseCluster<Cluster extends { cluster: string }>(
  clusters: readonly Cluster[],
  name: string | undefined,
): Cluster {
  if (clusters.length === 0) throw new UserError('the database holds no poll yet; is an agent running?');
  const [cluster, another] = clusters.filter((one) => name === undefined || one.cluster === name);
  if (cluster && !another) return cluster;
  throw new UserError(`choose a cluster with --cluster: ${clusters.map((one) => one.cluster).join(', ')}`);
}

/** Warns if the answer will rest on an old sample. */
export async function storedCluster(store: Store, name: string | undefined): Promise<ClusterState> {
  const cluster = chooseCluster(await store.current.clusters(), name);
  const ageMs = Date.now() - (cluster.lastSuccessAt ?? cluster.sampledAt);
  if (ageMs > STALE_AFTER_POLLS * cluster.intervalMs + cluster.durationMs) {
    printFailure(`warning: the last good poll of ${cluster.cluster} was ${formatDuration(ageMs)} ago`);
  }
  return cluster;
}

export interface GroupOptions {
  cluster?: string;
  group: string;
  topic?: string;
}

/** The group's subscriptions: the named topic's, or all that are not retired. */
export async function storedGroup(
  store: Store,
  { cluster: name, group, topic }: GroupOptions,
): Promise<Pick<GroupDetail, 'cluster' | 'subscriptions'>> {
  const cluster = await storedCluster(store, name);
  const found = await store.current.group({ cluster: cluster.cluster, group });
  const subscriptions = (found?.subscriptions ?? []).filter(({ subscription }) =>
    topic === undefined ? !subscription.retired : subscription.topic === topic,
  );
  if (subscriptions.length === 0) {
    const where = topic === undefined ? 'a watched topic' : `topic "${topic}"`;
    throw new UserError(`group "${group}" has no commits on ${where} in cluster ${cluster.cluster}`);
  }
  return { cluster, subscriptions };
}
