import type { ClusterSummary, GroupAssessment } from '../model/assessment';
import type { Poll } from '../model/poll';
import type { SubscriptionAssessment } from '../model/subscription';
import { formatAddress } from '../text/address';
import { clockProblems } from './clock-skew';
import type { ClusterMemory } from './cluster-memory';
import { missingReaders } from './outside-readers';
import { readerHints } from './reader-hints';
import { unguardedProblems } from './unguarded';

/** Stands in a command for a file that Tideline does not have. */
export const ADMIN_FILE = 'admin.properties';

export function summarizeCluster(
  memory: ClusterMemory,
  poll: Poll,
): Omit<ClusterSummary, 'simulated' | 'volumes'> {
  const [{ facts, unguarded }, { now, snapshot, policy }] = [memory, poll];
  const { name, managedBy, brokers, namespace, holds } = policy.cluster;
  const commandConfig = snapshot.toolsNeedOwnFile ? ADMIN_FILE : policy.cluster.commandConfig;
  const bootstrap = brokers.length > 0 ? brokers : snapshot.brokers.slice(0, 3).map(formatAddress);
  return {
    cluster: name,
    clusterId: facts.clusterId,
    sampledAt: now,
    error: snapshot.error,
    problems: [
      ...snapshot.problems,
      ...missingReaders(memory, poll),
      ...clockProblems(facts.clockBehindMs),
      ...unguardedProblems(unguarded),
    ],
    brokers: snapshot.brokers,
    readerHints: readerHints(poll),
    pricePerGiBMonth: policy.cluster.pricePerGiBMonth,
    tooling: { managedBy, bootstrap, commandConfig, namespace, holdTopics: holds?.topics ?? [] },
  };
}

/** Those that are no longer listed but still have a subscription too, for which it remembers each one's type. */
export function summarizeReaders(
  cluster: ClusterMemory,
  subscriptions: readonly SubscriptionAssessment[],
  { snapshot, readers, outside }: Poll,
): GroupAssessment[] {
  const groups = new Map<string, GroupAssessment>();
  for (const { name, type, state, members, error } of readers.readers)
    groups.set(name, { group: name, type, source: outside.sources.get(name) ?? null, state, members, error });
  for (const { group, topic, readerType, commitsGoneAt, reason } of subscriptions) {
    if (groups.has(group)) continue;
    const gone = commitsGoneAt !== null && !snapshot.error;
    const source = cluster.topics.get(topic)?.subscriptions.get(group)?.outside?.source ?? null;
    const type = source === null ? (cluster.readerTypes.get(group) ?? 'classic') : readerType;
    groups.set(group, {
      group,
      type,
      source,
      state: null,
      members: gone ? [] : null,
      error: gone ? null : reason,
    });
  }
  cluster.readerTypes = new Map(Array.from(groups.values(), ({ group, type }) => [group, type]));
  return [...groups.values()];
}
