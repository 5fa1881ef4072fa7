import { isRecent, type Poll } from '../model/poll';
import type { NameFilter } from '../text/pattern';
import { passesFilter } from '../text/pattern';

/** What one poll could have found, so that the next can tell a new subscription from one that was hidden. */
export interface Sight {
  at: number;
  groupFilter: NameFilter;
  readTopics: Set<string>;
  unreadGroups: Set<string>;
}

export function sightOf({ now, snapshot, readers, policy }: Poll): Sight | null {
  if (!readers.complete || snapshot.groupListRestricted) return null;
  const readTopics = new Set<string>();
  for (const { name, partitions } of snapshot.topics) if (partitions.length > 0) readTopics.add(name);
  const unreadGroups = new Set<string>();
  for (const { name, positions } of readers.readers) if (!positions) unreadGroups.add(name);
  return { at: now, groupFilter: policy.cluster.groups, readTopics, unreadGroups };
}

/** The poll before would have shown the subscription, had it been there. */
export function appearedSince(sight: Sight | null, group: string, topic: string, poll: Poll): boolean {
  return (
    sight !== null &&
    isRecent(sight.at, poll) &&
    sight.readTopics.has(topic) &&
    !sight.unreadGroups.has(group) &&
    passesFilter(sight.groupFilter, group)
  );
}
