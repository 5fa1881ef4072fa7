import type { Commit, GroupSnapshot } from '../model/snapshot';
import { membershipByTopic } from '../subscription/membership';
import { newSubscriptionMemory, type SubscriptionMemory } from '../subscription/subscription-memory';
import { observeSubscription, type SubscriptionView } from '../subscription/subscription-view';
import { passesFilter } from '../text/pattern';
import { partitionCountOf, type TopicView } from '../topic/topic-view';
import type { ClusterMemory, TrackedTopic } from './cluster-memory';
import { endDeleted, wasDeletedOnPurpose } from './deleted-groups';
import { type CurrentTopic, endSubscription } from './follow-topics';
import type { Poll } from './poll';
import { appearedSince, sightOf } from './sight';

interface GroupIndex {
  group: GroupSnapshot;
  commits: Map<string, Commit[]>;
  membership: ReturnType<typeof membershipByTopic>;
}

const UNLISTED = 'The group is not listed, and the list of groups is incomplete.';
const withoutMembers = membershipByTopic(undefined);

/** Matches the snapshot's commits with the remembered subscriptions, and gives its groups by id. */
export function followGroups(
  cluster: ClusterMemory,
  topics: ReadonlyMap<string, CurrentTopic>,
  poll: Poll,
): Map<string, GroupIndex> {
  const groups = new Map(poll.snapshot.groups.map((group) => [group.id, indexGroup(group)]));
  for (const index of groups.values()) trackNewSubscriptions(cluster, index, topics, poll);
  forgetSubscriptions(cluster, groups, poll);
  cluster.sight = sightOf(poll);
  return groups;
}

export function observeReaders(
  { memory: { topic: name }, subscriptions }: TrackedTopic,
  topic: TopicView,
  groups: ReadonlyMap<string, GroupIndex>,
  poll: Poll,
): SubscriptionView[] {
  const readers: SubscriptionView[] = [];
  for (const memory of subscriptions.values()) {
    const index = groups.get(memory.group);
    const membership = (index?.membership ?? withoutMembers)(name);
    const commits = index?.commits.get(name) ?? [];
    let error = whyCommitsAreUnknown(index?.group, topic, poll);
    if (!error && commits.length === 0 && wasDeletedOnPurpose(memory, poll)) {
      // A topic takes its commits with it, and that is a loss. It is still there if all its offsets could be read.
      const unreadable = topic.probes.indexOf(null);
      if (unreadable < 0) {
        endDeleted(memory, topic, poll);
        subscriptions.delete(memory.group);
        continue;
      }
      error = topic.whyUnreadable(unreadable);
    }
    readers.push(
      observeSubscription({ memory, topic, group: index?.group, membership, error }, commits, poll),
    );
  }
  return readers;
}

function indexGroup(group: GroupSnapshot): GroupIndex {
  const commits = new Map<string, Commit[]>();
  for (const commit of group.commits ?? []) {
    const onTopic = commits.get(commit.topic);
    if (onTopic) onTopic.push(commit);
    else commits.set(commit.topic, [commit]);
  }
  return { group, commits, membership: membershipByTopic(group) };
}

function trackNewSubscriptions(
  { sight, unguarded }: ClusterMemory,
  { group, commits }: GroupIndex,
  topics: ReadonlyMap<string, CurrentTopic>,
  poll: Poll,
): void {
  for (const [topic, onTopic] of commits) {
    const current = topics.get(topic);
    if (!current || current.tracked.subscriptions.has(group.id)) continue;
    const { tracked, snapshot } = current;
    const partitions = partitionCountOf(tracked.memory, snapshot);
    if (!onTopic.some(({ partition }) => partition < partitions)) continue;
    const unproven = appearedSince(sight, group.id, topic, poll) ? 'dormant' : 'idle';
    const names = { group: group.id, topic, topicId: tracked.memory.topicId };
    const memory = newSubscriptionMemory({ ...names, unproven }, partitions, poll.now);
    if (unguarded.get(topic)?.includes(group.id)) memory.lastMemberAt = poll.now;
    tracked.subscriptions.set(group.id, memory);
    poll.markUrgent(memory);
  }
}

/** Drops those that are filtered out or long without commits, and the oldest of those beyond the cap on groups. */
function forgetSubscriptions(
  cluster: ClusterMemory,
  groups: ReadonlyMap<string, GroupIndex>,
  poll: Poll,
): void {
  const { now, policy } = poll;
  const forget = (memory: SubscriptionMemory): void => {
    endSubscription(memory, poll);
    cluster.topics.get(memory.topic)?.subscriptions.delete(memory.group);
  };
  const withoutCommits: SubscriptionMemory[] = [];
  for (const { subscriptions } of cluster.topics.values()) {
    for (const memory of subscriptions.values()) {
      const index = groups.get(memory.group);
      const goneAt = index?.commits.has(memory.topic) ? null : memory.commitsGoneAt;
      const filteredOut = !index && !passesFilter(policy.cluster.groups, memory.group);
      if (filteredOut || now - (goneAt ?? now) > policy.forecast.forgetAfterMs) forget(memory);
      else if (goneAt !== null) withoutCommits.push(memory);
    }
  }
  withoutCommits.sort((a, b) => (b.commitsGoneAt ?? 0) - (a.commitsGoneAt ?? 0));
  for (const memory of withoutCommits.slice(policy.cluster.maxGroups)) forget(memory);
}

/** The broker leaves out commits on a topic that is forbidden, which must not be read as their expiry. */
function whyCommitsAreUnknown(
  group: GroupSnapshot | undefined,
  topic: TopicView,
  { snapshot }: Poll,
): string | null {
  if (snapshot.error) return snapshot.error;
  if (topic.snapshot.partitions.length === 0) return topic.whyUnreadable(0);
  if (!group) return snapshot.groupListComplete ? null : UNLISTED;
  return group.commits ? null : (group.error ?? "The group's commits could not be read.");
}
