import type { ClusterAssessment, GroupAssessment, TopicAssessment } from '../model/assessment';
import type { SubscriptionAssessment } from '../model/subscription';
import { formatAddress } from '../text/address';
import { assessTopicOnce } from './assess-observed-topic';
import { clockProblems } from './clock-skew';
import type { ClusterMemory } from './cluster-memory';
import type { ObservedCluster } from './observe-cluster';
import type { Poll } from './poll';
import { unguardedProblems } from './unguarded';

export function assessCluster(
  cluster: ClusterMemory,
  observed: ObservedCluster,
  simulated: boolean,
): ClusterAssessment {
  const { poll, volumes } = observed;
  const { snapshot, policy } = poll;
  const { name, managedBy, brokers, commandConfig, namespace } = policy.cluster;
  const topics: TopicAssessment[] = [];
  const subscriptions: SubscriptionAssessment[] = [];
  for (const each of observed.topics) {
    const assessed = assessTopicOnce(each, observed);
    topics.push(assessed.topic);
    for (const subscription of assessed.subscriptions) subscriptions.push(subscription);
  }

  return {
    cluster: name,
    clusterId: cluster.facts.clusterId,
    simulated,
    sampledAt: poll.now,
    error: snapshot.error,
    problems: [
      ...snapshot.problems,
      ...clockProblems(cluster.facts.clockBehindMs),
      ...unguardedProblems(cluster.unguarded),
    ],
    brokers: snapshot.brokers,
    volumes: volumes.assess(),
    tooling: {
      managedBy,
      bootstrap: brokers.length > 0 ? brokers : advertised(poll),
      commandConfig,
      namespace,
    },
    topics,
    groups: assessGroups(cluster, subscriptions, poll),
    subscriptions,
    losses: poll.losses,
    events: poll.events,
    notices: poll.notices,
  };
}

function advertised({ snapshot }: Poll): string[] {
  return snapshot.brokers.slice(0, 3).map(formatAddress);
}

function assessGroups(
  cluster: ClusterMemory,
  subscriptions: readonly SubscriptionAssessment[],
  { snapshot }: Poll,
): GroupAssessment[] {
  const groups = new Map<string, GroupAssessment>();
  for (const { id, type, state, members, error } of snapshot.groups) {
    groups.set(id, { group: id, type, state, members, error });
  }
  for (const { group, commitsGoneAt, reason } of subscriptions) {
    if (groups.has(group)) continue;
    const gone = commitsGoneAt !== null && !snapshot.error;
    const type = cluster.groupTypes.get(group) ?? 'classic';
    groups.set(group, { group, type, state: null, members: gone ? [] : null, error: gone ? null : reason });
  }
  cluster.groupTypes = new Map(Array.from(groups.values(), ({ group, type }) => [group, type]));
  return [...groups.values()];
}
