import type { ClusterSummary, GroupAssessment } from '../model/assessment';
import type { Poll } from '../model/poll';
import type { SubscriptionAssessment } from '../model/subscription';
import { formatAddress } from '../text/address';
import { clockProblems } from './clock-skew';
import type { ClusterMemory } from './cluster-memory';
import { unguardedProblems } from './unguarded';

/** Stands in a command for a file that Tideline does not have. */
export const ADMIN_FILE = 'admin.properties';

export function summarizeCluster(
  { facts, unguarded }: ClusterMemory,
  { now, snapshot, policy }: Poll,
): Omit<ClusterSummary, 'simulated' | 'volumes'> {
  const { name, managedBy, brokers, namespace, holds } = policy.cluster;
  const commandConfig = snapshot.toolsNeedOwnFile ? ADMIN_FILE : policy.cluster.commandConfig;
  const bootstrap = brokers.length > 0 ? brokers : snapshot.brokers.slice(0, 3).map(formatAddress);
  return {
    cluster: name,
    clusterId: facts.clusterId,
    sampledAt: now,
    error: snapshot.error,
    problems: [...snapshot.problems, ...clockProblems(facts.clockBehindMs), ...unguardedProblems(unguarded)],
    brokers: snapshot.brokers,
    tooling: { managedBy, bootstrap, commandConfig, namespace, holdTopics: holds?.topics ?? [] },
  };
}

/** Those that are no longer listed but still have a subscription too, for which it remembers each one's type. */
export function summarizeReaders(
  cluster: ClusterMemory,
  subscriptions: readonly SubscriptionAssessment[],
  { snapshot, readers }: Poll,
): GroupAssessment[] {
  const groups = new Map<string, GroupAssessment>();
  for (const { name, type, state, members, error } of readers.readers)
    groups.set(name, { group: name, type, state, members, error });
  for (const { group, commitsGoneAt, reason } of subscriptions) {
    if (groups.has(group)) continue;
    const gone = commitsGoneAt !== null && !snapshot.error;
    const type = cluster.readerTypes.get(group) ?? 'classic';
    groups.set(group, { group, type, state: null, members: gone ? [] : null, error: gone ? null : reason });
  }
  cluster.readerTypes = new Map(Array.from(groups.values(), ({ group, type }) => [group, type]));
  return [...groups.values()];
}
