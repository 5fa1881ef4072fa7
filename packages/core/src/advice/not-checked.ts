import { listGroups } from '../cluster/unguarded';
import type { ClusterSummary } from '../model/assessment';
import { mayHideReaders } from '../model/snapshot';
import type { SubscriptionAssessment } from '../model/subscription';
import { shortList } from '../text/count';

type Problems = Pick<ClusterSummary, 'problems'>;
type Sized = Pick<SubscriptionAssessment, 'topic' | 'sizeLimitChecked'>;

export interface UnguardedReaders {
  /** Null for the topics past those that a poll names, which may be any. */
  topic: string | null;
  /** In words, such as `a, b and 3 more`. */
  groups: string;
}

export function unguardedReaders({ problems }: Problems): UnguardedReaders[] {
  return problems
    .filter(({ kind }) => kind === 'unguarded')
    .map(({ readers }) => ({
      topic: readers?.topic ?? null,
      groups: readers ? listGroups(readers.groups) : 'further groups',
    }));
}

function unguardedPhrase(readers: readonly UnguardedReaders[]): string[] {
  if (readers.length === 0) return [];
  const named = readers.flatMap(({ topic, groups }) => (topic === null ? [] : `${groups} on ${topic}`));
  if (named.length === 0) return ['groups without commits, which read too many topics to list'];
  const list = shortList(named, 'topic');
  return [`${list}${named.length < readers.length ? ' at least' : ''} (no commits, so not guarded)`];
}

export function sizeLimitsNotChecked(subscriptions: readonly Sized[]): string[] {
  const topics = [...new Set(subscriptions.filter((one) => !one.sizeLimitChecked).map((one) => one.topic))];
  if (topics.length === 0) return [];
  return [`the size ${topics.length === 1 ? 'limit' : 'limits'} of ${shortList(topics, 'topic')}`];
}

export function mayHideGroups({ problems }: Problems): boolean {
  return problems.some(
    ({ kind, input }) =>
      mayHideReaders(kind) && (input === 'groups' || input === 'readers' || input === 'broker'),
  );
}

/** Those who may read a topic without Tideline knowing how far they are. */
export function readersNotChecked(cluster: Problems, topic: string): string[] {
  const all = unguardedReaders(cluster);
  const here = all.filter((readers) => readers.topic === topic);
  return [
    ...unguardedPhrase(here.length > 0 ? here : all.filter((readers) => readers.topic === null)),
    ...(mayHideGroups(cluster) ? ['groups that Tideline could not read'] : []),
  ];
}

/** The topics that a group reads without a commit. */
export function topicsNotChecked(cluster: Problems, group: string): string[] {
  return unguardedPhrase(
    cluster.problems.flatMap(({ readers }) =>
      readers?.groups.includes(group) ? { topic: readers.topic, groups: group } : [],
    ),
  );
}

/** What a good verdict on these clusters does not speak for, as phrases. */
export function notCheckedIn(
  clusters: readonly (Problems & { cluster: string; subscriptions: readonly Sized[] })[],
): string[] {
  return clusters.flatMap((one) =>
    [...unguardedPhrase(unguardedReaders(one)), ...sizeLimitsNotChecked(one.subscriptions)].map((phrase) =>
      clusters.length > 1 ? `${phrase} in ${one.cluster}` : phrase,
    ),
  );
}

/** Ends a sentence that gives good news. Empty if all was checked. */
export function notCheckedClause(phrases: readonly string[]): string {
  return phrases.length === 0 ? '' : `; not checked: ${phrases.join('; ')}`;
}
