import { containsPattern, matchesPattern, patternsOverlap } from '../text/pattern';
import { type Matcher, matchesAny, type Patterns, UNOWNED } from './labels';
import type { Hold, Raise } from './raise';
import type { Rule } from './settings';
import { type Claim, claimsOf, isOfTeam, ownerOf, type Team, type TeamChoice } from './team';

/** The teams that a change touches. Null stands for what no team owns. */
export type Reach = (string | null)[];

function listOf(patterns: Patterns | undefined): string[] {
  return [patterns ?? '*'].flat();
}

function shareCluster(some: readonly string[], others: readonly string[]): boolean {
  return some.some((one) => others.some((other) => patternsOverlap(one, other)));
}

/** Who owns the readers of these patterns, judged by the patterns alone, so also those that are still to come. */
function possibleOwners(
  teams: readonly Team[],
  groups: readonly string[],
  clusters: readonly string[],
): Reach {
  const present = new Set(teams.filter((team) => shareCluster(team.clusters, clusters)));
  const everywhere = new Set(
    teams.filter((team) =>
      clusters.every((cluster) => team.clusters.some((own) => containsPattern(own, cluster))),
    ),
  );
  return groups.flatMap((group) => {
    const claims = claimsOf(teams).groups.filter(
      ({ team, pattern }) => present.has(team) && patternsOverlap(pattern, group),
    );
    const last = claims.findIndex(
      ({ team, pattern }) => everywhere.has(team) && containsPattern(pattern, group),
    );
    const names = claims.map(({ team }) => team.name);
    return last < 0 ? [...names, null] : names.slice(0, last + 1);
  });
}

/**
 * Of a silence, a retirement or an acknowledgement by pattern. A team that it names counts whatever the group, since
 * that group may be given to the team later.
 */
export function reachOf(teams: readonly Team[], { group, cluster, team }: Matcher): Reach {
  if (team === undefined) return [...new Set(possibleOwners(teams, listOf(group), listOf(cluster)))];
  const named = teams.map(({ name }) => name).filter((name) => matchesAny(team, name));
  // A rule may label unowned readers with a name that is no team's, which a wildcard would match.
  return listOf(team).every((one) => named.includes(one)) ? named : [...named, null];
}

/** A hold is for a reader, and changes a topic. */
export function reachOfHold(
  teams: readonly Team[],
  { cluster, group, topic }: Pick<Hold, 'cluster' | 'group' | 'topic'>,
): Reach {
  return [ownerOf(teams, { cluster, group }), ownerOf(teams, { cluster, topic })];
}

/** A channel that several teams share is each one's own. */
export function reachOfChannel(teams: readonly Team[], channel: string, own: readonly string[]): Reach {
  const owners = teams.filter(({ channels }) => channels.includes(channel)).map(({ name }) => name);
  if (owners.length === 0) return [null];
  return owners.some((name) => own.includes(name)) ? [] : owners;
}

/** Null where it stays within the teams that someone is limited to. */
export function whyOutOfReach(own: readonly string[], reach: Reach): string | null {
  const others = [...new Set(reach)].filter((name) => name === null || !own.includes(name));
  if (others.length === 0) return null;
  const teams = others.filter((name) => name !== null);
  const named = teams.length > 3 ? [`${teams.length} other teams`] : teams.map((name) => `team ${name}`);
  const beyond = [...named, ...(others.includes(null) ? ['what no team owns'] : [])].join(' and ');
  return `you may act only for ${own.join(', ')}, and this reaches ${beyond}`;
}

export function mayCoverTeam(choice: TeamChoice | undefined, { match }: { match: Matcher }): boolean {
  return !choice || reachOf(choice.teams, match).includes(choice.name);
}

/** A raise concerns the topic's team, and the teams whose readers need it. */
export function isRaiseOfTeam(choice: TeamChoice | undefined, raise: Raise | Hold): boolean {
  const { cluster, topic } = raise;
  const groups = 'neededBy' in raise ? raise.neededBy : [raise.group, ...raise.heldFor];
  return isOfTeam(choice, { cluster, topic }) || groups.some((group) => isOfTeam(choice, { cluster, group }));
}

/** A match's pattern for `team` that can match nothing. Without teams, `team` is a label like any other. */
export function unknownTeamIn(
  match: Matcher,
  { teams, rules }: { teams: readonly Team[]; rules: readonly Rule[] },
): string | undefined {
  if (teams.length === 0) return undefined;
  const known = [...teams.map(({ name }) => name), ...rules.flatMap(({ labels }) => labels.team ?? [])];
  return [match.team ?? []]
    .flat()
    .find((pattern) => pattern !== UNOWNED && !known.some((name) => matchesPattern(pattern, name)));
}

export interface Overlap {
  what: 'groups' | 'topics';
  winner: Claim;
  loser: Claim;
}

/** The pairs of patterns by which two teams lay claim to one name. */
export function overlappingClaims(teams: readonly Team[]): Overlap[] {
  return (['groups', 'topics'] as const).flatMap((what) =>
    claimsOf(teams)[what].flatMap((winner, rank, claims) =>
      claims
        .slice(rank + 1)
        .filter(
          ({ team, pattern }) =>
            team !== winner.team &&
            patternsOverlap(pattern, winner.pattern) &&
            shareCluster(team.clusters, winner.team.clusters),
        )
        .map((loser) => ({ what, winner, loser })),
    ),
  );
}
