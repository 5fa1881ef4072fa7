import type { ClusterAssessment } from '../model/assessment';
import type { Problem } from '../model/snapshot';
import { isOfTeam, type TeamChoice } from '../model/team';
import { unguardedProblem } from './unguarded';

type Lists = Pick<ClusterAssessment, 'topics' | 'groups' | 'subscriptions'>;

/** What concerns the whole cluster stays, since a team is not well in a cluster that cannot be read. */
export function narrowToTeam<Polled extends Pick<ClusterAssessment, 'cluster' | 'problems'> & Partial<Lists>>(
  team: TeamChoice | undefined,
  polled: Polled,
): Polled {
  if (!team) return polled;
  const { cluster, topics, groups, subscriptions } = polled;
  const isOwn = (group: string): boolean => isOfTeam(team, { cluster, group });
  const problems = polled.problems.flatMap((problem): Problem | [] => {
    if (!problem.readers) return problem;
    const own = problem.readers.groups.filter(isOwn);
    return own.length > 0 ? unguardedProblem(problem.readers.topic, own) : [];
  });
  return {
    ...polled,
    problems,
    ...(topics && { topics: topics.filter(({ topic }) => isOfTeam(team, { cluster, topic })) }),
    ...(groups && { groups: groups.filter(({ group }) => isOwn(group)) }),
    ...(subscriptions && { subscriptions: subscriptions.filter(({ group }) => isOwn(group)) }),
  };
}
