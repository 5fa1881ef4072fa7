import { VolumeLoads } from '../disk/assess-volumes';
import { lastStepMs } from '../log/trail';
import type { ClusterAssessment, GroupAssessment, TopicAssessment } from '../model/assessment';
import type { VolumeSnapshot } from '../model/snapshot';
import type { SubscriptionAssessment } from '../model/subscription';
import { assessSubscription } from '../subscription/assess-subscription';
import { commitIntervalMs } from '../subscription/pace';
import type { SubscriptionView } from '../subscription/subscription-view';
import { formatAddress } from '../text/address';
import { DAY } from '../text/duration';
import { assessTopic } from '../topic/assess-topic';
import { reportReversal } from '../topic/config-changes';
import { type FindingInput, findingsOf } from '../topic/findings';
import type { TopicView } from '../topic/topic-view';
import type { ClusterMemory } from './cluster-memory';
import type { ObservedCluster } from './observe-cluster';
import type { Poll } from './poll';

const REVERSAL_SHOWN_MS = DAY;

export function assessCluster(
  cluster: ClusterMemory,
  observed: ObservedCluster,
  simulated: boolean,
): ClusterAssessment {
  const { poll } = observed;
  const { snapshot, policy } = poll;
  const { name, managedBy, brokers, commandConfig, namespace } = policy.cluster;
  const allGroupsKnown =
    snapshot.groupListComplete &&
    policy.cluster.groups.include.length === 0 &&
    snapshot.groups.every((group) => group.commits);

  const volumes = new VolumeLoads(knownVolumes(cluster, poll), policy.forecast.peakSpanMs);
  const topics: TopicAssessment[] = [];
  const subscriptions: SubscriptionAssessment[] = [];
  for (const { view, readers } of observed.topics) {
    const assessed = readers.map((reader) => assessSubscription(reader, poll));
    const topic = assessTopic(view, readers.length, poll.now);
    if (topic.config) {
      const slowestCommitter = slowestCommitterOf(readers, view);
      topic.findings = findingsOf({
        topic,
        config: topic.config,
        views: view.views,
        slowestCommitter,
        allGroupsKnown,
      });
    }
    followReversals(view, topic, assessed, poll);
    volumes.add(view);
    view.releaseSchedules();
    topics.push(topic);
    for (const subscription of assessed) subscriptions.push(subscription);
  }

  return {
    cluster: name,
    clusterId: cluster.facts.clusterId,
    simulated,
    sampledAt: poll.now,
    error: snapshot.error,
    problems: snapshot.problems,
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
  };
}

function advertised({ snapshot }: Poll): string[] {
  return snapshot.brokers.slice(0, 3).map(formatAddress);
}

/** A wait no longer than about one poll says only that the group commits at least that often. */
function slowestCommitterOf(
  readers: readonly SubscriptionView[],
  topic: TopicView,
): FindingInput['slowestCommitter'] {
  let slowest: FindingInput['slowestCommitter'] = null;
  for (const { memory } of readers) {
    memory.cursors.forEach((cursor, partition) => {
      const intervalMs = (cursor && commitIntervalMs(cursor.progress)) ?? 0;
      const pollGapMs = lastStepMs(topic.memory.logs[partition]?.ends ?? []);
      if (intervalMs > Math.max(1.5 * pollGapMs, slowest?.intervalMs ?? 0))
        slowest = { group: memory.group, intervalMs };
    });
  }
  return slowest;
}

function followReversals(
  { memory, configChanges }: TopicView,
  topic: TopicAssessment,
  readers: readonly SubscriptionAssessment[],
  poll: Poll,
): void {
  if (readers.some(({ status, retired }) => !retired && status !== 'ok' && status !== 'unknown')) {
    for (const reversal of configChanges.reversals) reportReversal(memory, reversal, poll);
  }
  if (memory.reverted && poll.now - memory.reverted.at < REVERSAL_SHOWN_MS) {
    topic.findings.unshift({ kind: 'raise-reverted', severity: 'warning', message: memory.reverted.message });
  }
}

/** A volume whose broker does not answer stays listed as unknown, so that its alert does not resolve. */
function knownVolumes({ facts }: ClusterMemory, poll: Poll): VolumeSnapshot[] {
  const { volumes, error, topics } = poll.snapshot;
  const answered = new Set(volumes.map(({ broker }) => broker));
  const listed = new Set(poll.snapshot.brokers.map(({ id }) => id));
  // A broker that has left the cluster's metadata is retired once every partition has a leader without it.
  const leaderless = (): boolean =>
    topics.some((topic) => topic.partitions.some(({ leader }) => leader === null));
  const silent = facts.volumes.filter(
    ({ broker }) => !answered.has(broker) && (error || listed.has(broker) || leaderless()),
  );
  const all = [
    ...volumes,
    ...silent.map((volume) => ({
      ...volume,
      totalBytes: null,
      freeBytes: null,
      error: error ?? 'The broker did not report this volume.',
    })),
  ];
  if (all.length !== facts.volumes.length) poll.markUrgent(facts);
  facts.volumes = all.map(({ broker, path }) => ({ broker, path }));
  return all;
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
