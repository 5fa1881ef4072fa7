import { groupBy } from '../math/group-by';
import { eventAt, type News, type Poll } from '../model/poll';
import type { Reader } from '../model/reader';
import type { Position } from '../model/snapshot';
import { followPositions } from '../reader/follow-positions';
import { membershipByTopic } from '../reader/membership';
import { followRoster, type Roster } from '../reader/roster';
import {
  hasNeverCommitted,
  isRetired,
  newSubscriptionMemory,
  type SubscriptionMemory,
} from '../reader/subscription-memory';
import type { SubscriptionView } from '../reader/subscription-view';
import { termsFor } from '../reader/terms';
import { oweFromStart } from '../reader/uncommitted';
import { passesFilter } from '../text/pattern';
import { partitionCountOf } from '../topic/follow-logs';
import type { TopicView } from '../topic/topic-view';
import type { ClusterMemory, TrackedTopic } from './cluster-memory';
import { endDeleted, wasDeletedOnPurpose } from './deleted-readers';
import { type CurrentTopic, endSubscription } from './follow-topics';
import { appearedSince, sightOf } from './sight';

interface ListedReader {
  reader: Reader;
  /** By topic. */
  positions: Map<string, Position[]>;
  membership: ReturnType<typeof membershipByTopic>;
  roster: Roster | undefined;
  /** What there is to tell of its members. */
  message: string | null;
}

/** By name. */
export type ListedReaders = ReadonlyMap<string, ListedReader>;

const UNLISTED = 'The group is not listed, and the list of groups is incomplete.';
const NO_LONGER_GIVEN = 'Its source no longer has it on this topic; retire it if that is meant';
const withoutMembers = membershipByTopic(undefined);

/** It moves the rosters on. */
export function listReaders({ rosters }: ClusterMemory, { readers, now }: Poll): ListedReaders {
  const listed = new Map<string, ListedReader>();
  for (const reader of readers.readers) {
    const { roster, message } = followRoster(rosters.get(reader.name), reader, now);
    if (roster) rosters.set(reader.name, roster);
    const positions = groupBy(reader.positions ?? [], ({ topic }) => topic);
    listed.set(reader.name, { reader, positions, membership: membershipByTopic(reader), roster, message });
  }
  if (readers.complete) for (const name of rosters.keys()) if (!listed.has(name)) rosters.delete(name);
  return listed;
}

/** Begins to remember the subscriptions that are new, and forgets those that are over. */
export function followReaders(
  cluster: ClusterMemory,
  readers: ListedReaders,
  topics: ReadonlyMap<string, CurrentTopic>,
  poll: Poll,
): News[] {
  const news = subscriptionsToForget(cluster, readers, poll).flatMap((memory) => {
    cluster.topics.get(memory.topic)?.subscriptions.delete(memory.group);
    return endSubscription(memory, poll);
  });
  for (const listed of readers.values()) trackNewSubscriptions(cluster, listed, topics, poll);
  cluster.sight = sightOf(poll);
  return news;
}

/** Takes the positions on one topic into its subscriptions, and ends those that were deleted. */
export function followSubscriptions(
  tracked: TrackedTopic,
  topic: TopicView,
  readers: ListedReaders,
  poll: Poll,
): { subscriptions: SubscriptionView[]; news: News[] } {
  const subscriptions: SubscriptionView[] = [];
  const news: News[] = [];
  for (const memory of tracked.subscriptions.values()) {
    const listed = readers.get(memory.group);
    const positions = listed?.positions.get(memory.topic) ?? [];
    const stale = followSource(memory, listed?.reader, positions.length > 0, poll);
    let error =
      whyTopicIsUnread(topic, poll) ?? (memory.outside ? null : whyCommitsAreUnknown(listed?.reader, poll));
    const mayBeDeleted = positions.length === 0 && !memory.outside && !hasNeverCommitted(memory);
    if (!error && mayBeDeleted && wasDeletedOnPurpose(memory, poll)) {
      // A topic takes its commits with it, and that is a loss. It is still there if all its offsets could be read.
      const unreadable = topic.partitions.findIndex((_, partition) => !topic.viewOf(partition));
      if (unreadable < 0) {
        news.push(...endDeleted(memory, topic, poll));
        tracked.subscriptions.delete(memory.group);
        continue;
      }
      error = topic.whyUnreadable(unreadable);
    }
    const names = { cluster: poll.policy.cluster.name, topic: memory.topic, group: memory.group };
    const { rule, labels } = termsFor(poll.policy, names);
    const view = {
      memory,
      topic,
      reader: listed?.reader,
      membership: memory.outside ? null : (listed?.membership ?? withoutMembers)(memory.topic),
      roster: listed?.roster,
      error,
      stale,
      rule,
      labels,
      commitsAreNew: memory.commitsGoneAt !== null && positions.length > 0,
    };
    subscriptions.push(view);
    if (listed?.message) news.push(eventAt(poll.now, 'members-changed', memory, listed.message));
    if (!error && !stale) news.push(...followPositions(view, positions, poll));
  }
  return { subscriptions, news };
}

/** Gives why an outside reader's last position must stand in this poll. */
function followSource(
  memory: SubscriptionMemory,
  reader: Reader | undefined,
  hasPositions: boolean,
  { now, outside }: Poll,
): string | null {
  const source = outside.sources.get(memory.group);
  if (reader) memory.readerType = reader.readerType;
  const isGiven =
    hasPositions ||
    Boolean(
      reader?.positions &&
        !reader.error &&
        hasNeverCommitted(memory) &&
        outside.notes.get(memory.group)?.owes(memory.topic),
    );
  if (reader && source !== undefined && isGiven)
    memory.outside = { source, reportsItself: reader.traits.reportsItself, staleSince: null };
  if (!memory.outside || (source !== undefined && isGiven)) return null;
  memory.outside.staleSince ??= now;
  return reader?.error ?? outside.errors.get(memory.outside.source) ?? NO_LONGER_GIVEN;
}

function trackNewSubscriptions(
  { sight, unguarded }: ClusterMemory,
  { reader, positions }: ListedReader,
  topics: ReadonlyMap<string, CurrentTopic>,
  poll: Poll,
): void {
  const { name, readerType } = reader;
  const note = poll.outside.notes.get(name);
  // A sink that runs may keep its offsets elsewhere, so only one that is known not to read owes without a commit.
  const mayOwe = note && reader.positions && (note.failure || note.paused || poll.outside.sources.has(name));
  const owed = mayOwe ? [...topics.keys()].filter((topic) => note.owes(topic)) : [];
  for (const topic of owed.length > 0 ? new Set([...positions.keys(), ...owed]) : positions.keys()) {
    const current = topics.get(topic);
    if (!current || current.tracked.subscriptions.has(name)) continue;
    const { tracked, snapshot } = current;
    const partitions = partitionCountOf(tracked.memory, snapshot);
    const onTopic = positions.get(topic);
    if (
      onTopic
        ? !onTopic.some(({ partition }) => partition < partitions)
        : snapshot.partitions.some(({ start }) => start === null) || partitions === 0
    )
      continue;
    const isConfigured = note !== undefined || poll.outside.sources.has(name);
    const unproven = isConfigured ? 'alive' : appearedSince(sight, name, topic, poll) ? 'dormant' : 'idle';
    const names = { group: name, topic, topicId: tracked.memory.topicId, readerType };
    const memory = newSubscriptionMemory({ ...names, unproven, outside: null }, partitions, poll.now);
    if (!onTopic) oweFromStart(memory, snapshot.partitions, poll);
    if (unguarded.get(topic)?.includes(name)) memory.lastMemberAt = poll.now;
    tracked.subscriptions.set(name, memory);
  }
}

/** Those that are filtered out or long without commits, and the oldest of those beyond the cap on groups. */
function subscriptionsToForget(
  cluster: ClusterMemory,
  readers: ListedReaders,
  poll: Poll,
): SubscriptionMemory[] {
  const { now, policy } = poll;
  const over: SubscriptionMemory[] = [];
  const withoutCommits: SubscriptionMemory[] = [];
  for (const { subscriptions } of cluster.topics.values()) {
    for (const memory of subscriptions.values()) {
      const listed = readers.get(memory.group);
      if (memory.outside || hasNeverCommitted(memory)) {
        if (!listed?.positions.has(memory.topic) && isNoLongerConfigured(memory, poll)) over.push(memory);
        continue;
      }
      const goneAt = listed?.positions.has(memory.topic) ? null : memory.commitsGoneAt;
      const filteredOut = !listed && !passesFilter(policy.cluster.groups, memory.group);
      if (filteredOut || now - (goneAt ?? now) > policy.forecast.forgetAfterMs) over.push(memory);
      else if (goneAt !== null) withoutCommits.push(memory);
    }
  }
  withoutCommits.sort((a, b) => (b.commitsGoneAt ?? 0) - (a.commitsGoneAt ?? 0));
  return [...over, ...withoutCommits.slice(policy.cluster.maxGroups)];
}

/** For one that only a source vouches for, and that has no position in this poll. A source that fails ends none. */
function isNoLongerConfigured(memory: SubscriptionMemory, { outside, readers, policy }: Poll): boolean {
  const allWork = [...outside.errors.values()].every((error) => error === null);
  if (!memory.outside)
    return readers.complete && allWork && !outside.notes.get(memory.group)?.owes(memory.topic);
  const error = outside.errors.get(memory.outside.source);
  // A source that fails may be this reader's under a new name.
  return error === undefined ? allWork : error === null && isRetired(memory, policy);
}

/** The broker leaves out commits on a topic that is forbidden, which must not be read as their expiry. */
function whyTopicIsUnread(topic: TopicView, { snapshot }: Poll): string | null {
  return snapshot.error ?? (topic.snapshot.partitions.length === 0 ? topic.whyUnreadable(0) : null);
}

function whyCommitsAreUnknown(reader: Reader | undefined, poll: Poll): string | null {
  if (!reader) return poll.readers.complete ? null : UNLISTED;
  return reader.positions ? null : (reader.error ?? "The group's commits could not be read.");
}
