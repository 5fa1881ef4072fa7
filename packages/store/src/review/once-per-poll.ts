import type { ClusterState } from '../types/current';

/** The review's several requests, and each team's report, share one reading of a cluster's latest poll. */
export function oncePerPoll<Value>(
  read: (state: ClusterState) => Promise<Value>,
): (state: ClusterState) => Promise<Value> {
  const latest = new Map<string, { sampledAt: number; value: Promise<Value> }>();
  return (state) => {
    const { cluster, sampledAt } = state;
    const kept = latest.get(cluster);
    if (kept?.sampledAt === sampledAt) return kept.value;
    const value = read(state);
    latest.set(cluster, { sampledAt, value });
    value.catch(() => latest.delete(cluster));
    return value;
  };
}
