import { groupBy } from '../math/group-by';
import type { ReaderNotice } from '../model/assessment';
import type { News, Poll } from '../model/poll';
import type { Problem } from '../model/snapshot';
import { NO_TEAMS, ownerOf } from '../model/team';
import { stallWaitMs } from '../reader/pace';
import { formatCount } from '../text/count';
import type { TopicView } from '../topic/topic-view';
import type { ClusterMemory } from './cluster-memory';

const GROUPS_NAMED = 20;
const TOPICS_NAMED = 50;

/** By topic, the groups that have members there and have never committed there. */
export type Unguarded = ReadonlyMap<string, readonly string[]>;

export function findUnguarded(cluster: ClusterMemory, { readers }: Poll): Unguarded {
  const byTopic = new Map<string, string[]>();
  for (const { name, members, positions } of readers.readers) {
    if (!positions || !members) continue;
    for (const { assignment } of members) {
      for (const { topic } of assignment) {
        if (cluster.topics.get(topic)?.subscriptions.has(name) !== false) continue;
        const groups = byTopic.get(topic) ?? [];
        if (groups.at(-1) !== name) groups.push(name);
        byTopic.set(topic, groups);
      }
    }
  }
  return byTopic;
}

/** A topic gets one notice for each team that reads it so, once a first commit is overdue. */
export function noticeUnguarded(topic: TopicView, groups: readonly string[] | undefined, poll: Poll): News[] {
  const { memory } = topic;
  if (memory.unguarded?.told) return [];
  if (!groups || topic.views.every((view) => view.isEmpty)) {
    memory.unguarded = null;
    return [];
  }
  memory.unguarded ??= { since: poll.now, told: false };
  if (poll.now - memory.unguarded.since <= stallWaitMs(0, Infinity, poll.policy.forecast)) return [];
  memory.unguarded.told = true;
  const { teams = NO_TEAMS, cluster } = poll.policy;
  const about = { cluster: cluster.name, topic: memory.topic };
  return Array.from(
    groupBy(groups, (group) => ownerOf(teams, { ...about, group })),
    ([team, own]): News => {
      // Without a group's name it would go to the topic's team.
      const isNamed = own.length === 1 || team !== ownerOf(teams, about);
      const notice: ReaderNotice = {
        kind: 'reader-unguarded',
        topic: memory.topic,
        group: isNamed ? (own[0] ?? null) : null,
        message: `${describe(memory.topic, own)} A broadcast consumer does this by design; any other may be stuck on its first record.`,
        commits: null,
      };
      return { notice };
    },
  );
}

const UNGUARDED = { kind: 'unguarded', input: 'groups' } as const;

export function unguardedProblem(topic: string, groups: readonly string[]): Problem {
  return { ...UNGUARDED, message: describe(topic, groups), readers: { topic, groups: [...groups] } };
}

export function unguardedProblems(unguarded: Unguarded): Problem[] {
  const named = [...unguarded]
    .slice(0, TOPICS_NAMED)
    .map(([topic, groups]) => unguardedProblem(topic, groups));
  if (unguarded.size <= TOPICS_NAMED) return named;
  const more = formatCount(unguarded.size - TOPICS_NAMED, 'more topic');
  return [...named, { ...UNGUARDED, message: `Not guarded: readers without commits on ${more}.` }];
}

export function listGroups(groups: readonly string[]): string {
  const more = groups.length > GROUPS_NAMED ? ` and ${groups.length - GROUPS_NAMED} more` : '';
  return groups.slice(0, GROUPS_NAMED).join(', ') + more;
}

function describe(topic: string, groups: readonly string[]): string {
  const have = groups.length === 1 ? 'has' : 'have';
  return `Not guarded: ${listGroups(groups)} ${have} members on ${topic} but no commit there, so Tideline cannot tell what is unread.`;
}
