import { containsPattern, patternsOverlap } from '../text/pattern';
import { type Matcher, matchesAny, type Patterns } from './labels';
import { type Claim, claimsOn, type Team } from './team';

function listOf(patterns: Patterns | undefined): string[] {
  return [patterns ?? '*'].flat();
}

function shareCluster(some: readonly string[], others: readonly string[]): boolean {
  return some.some((one) => others.some((other) => patternsOverlap(one, other)));
}

/** Who can own a name of this pattern, today or later. Null stands for nobody. */
function possibleOwners(claims: readonly Claim[], name: string, cluster: string): (string | null)[] {
  const owners: string[] = [];
  for (const { team, pattern } of claims) {
    if (!patternsOverlap(pattern, name) || !shareCluster(team.clusters, [cluster])) continue;
    owners.push(team.name);
    const takesAll =
      containsPattern(pattern, name) && team.clusters.some((own) => containsPattern(own, cluster));
    if (takesAll) return owners;
  }
  return [...owners, null];
}

/** The teams whose readers a match can cover, among those that exist and those that may come. Null stands for unowned ones. */
export function reachOf(teams: readonly Team[], match: Matcher): (string | null)[] {
  const claims = claimsOn(teams, 'groups');
  const owners = listOf(match.group).flatMap((group) =>
    listOf(match.cluster).flatMap((cluster) => possibleOwners(claims, group, cluster)),
  );
  const { team } = match;
  if (team === undefined) return [...new Set(owners)];
  // A rule may label unowned readers with a name that is no team's.
  const named = teams.map(({ name }) => name).filter((name) => matchesAny(team, name));
  const isPlain = listOf(team).every((one) => named.includes(one));
  // Without a group it covers the messages about a team's topics too.
  const reached = match.group === undefined ? named : named.filter((name) => owners.includes(name));
  return isPlain ? reached : [...reached, null];
}

export interface Overlap {
  what: 'groups' | 'topics';
  winner: Claim;
  loser: Claim;
}

/** The pairs of patterns by which two teams lay claim to one name. */
export function overlappingClaims(teams: readonly Team[]): Overlap[] {
  return (['groups', 'topics'] as const).flatMap((what) =>
    claimsOn(teams, what).flatMap((winner, rank, claims) =>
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
