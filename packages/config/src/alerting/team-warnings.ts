import {
  type Claim,
  fallbackChannelsOf,
  groupBy,
  isChannelOfTeam,
  matchesAny,
  type Overlap,
  overlappingClaims,
  type Team,
} from '@tideline/core';
import type { Config } from '../load';

const MOST_LISTED_APART = 3;

function describeOverlap({ what, winner, loser }: Overlap): string {
  return `teams ${winner.team.name} and ${loser.team.name} overlap: ${what} that match both ${JSON.stringify(winner.pattern)} and ${JSON.stringify(loser.pattern)} belong to ${winner.team.name}.`;
}

function describeWideClaim(claim: Claim, found: readonly Overlap[]): string {
  const list = (verb: string, others: Claim[]): string[] => {
    const names = others.filter((other) => other !== claim).map(({ team }) => team.name);
    return names.length > 0 ? [`${verb} ${[...new Set(names)].join(', ')}`] : [];
  };
  const outcomes = [
    ...list(
      'loses to',
      found.map(({ winner }) => winner),
    ),
    ...list(
      'wins over',
      found.map(({ loser }) => loser),
    ),
  ];
  return `${JSON.stringify(claim.pattern)} in the ${found[0]?.what} of team ${claim.team.name} overlaps ${found.length} patterns of other teams. Where both match, it ${outcomes.join('; it ')}.`;
}

/** A pattern such as `*-loader` overlaps every team's, and a line for each would bury the one that is a mistake. */
function overlaps(teams: readonly Team[]): string[] {
  const all = overlappingClaims(teams);
  const sides = groupBy(
    all.flatMap(({ winner, loser }) => [winner, loser]),
    (claim) => claim,
  );
  const width = (claim: Claim): number => sides.get(claim)?.length ?? 0;
  const byWider = groupBy(all, ({ winner, loser }) => (width(winner) > width(loser) ? winner : loser));
  return [...byWider].flatMap(([claim, found]) =>
    found.length > MOST_LISTED_APART ? describeWideClaim(claim, found) : found.map(describeOverlap),
  );
}

/** Such readers are listed as unowned, but a route or a silence goes by their label. */
function strayLabels({ teams, rules }: Config): string[] {
  if (teams.length === 0) return [];
  return rules
    .filter(({ labels }) => labels.team !== undefined)
    .map(
      ({ name, labels }) =>
        `rule ${JSON.stringify(name)} gives the label team: ${labels.team}, which makes no owner, and hides its readers from a match on team: unowned; move them to a team.`,
    );
}

function gapsOf(team: Team, { alerting }: Config): string[] {
  const isRouted = alerting.routes.some(
    ({ match }) => match.team !== undefined && matchesAny(match.team, team.name),
  );
  return [
    team.channels.length === 0 &&
      !isRouted &&
      `team ${team.name} has no channel, so its alerts go only to shared channels.`,
    team.groups.length + team.topics.length === 0 &&
      `team ${team.name} has no groups or topics, so it owns nothing.`,
  ].filter((gap) => gap !== false);
}

function borrowedFallback({ teams, alerting }: Config): string[] {
  if (alerting.fallbackChannels) return [];
  return fallbackChannelsOf({ ...alerting, teams })
    .filter(({ name }) => !isChannelOfTeam({ teams, name: null }, name))
    .map(
      ({ name }) =>
        `every channel is a team's, so pages that no team owns go to ${name}; add a shared channel, or set fallbackChannels.`,
    );
}

function limitedViewers({ auth }: Config): string[] {
  return [...auth.users, ...auth.tokens]
    .filter(({ role, teams }) => role === 'viewer' && teams)
    .map(
      ({ name }) =>
        `${JSON.stringify(name)} is a viewer, and reads every team; teams limits only what an operator or pusher may change.`,
    );
}

/** What is valid, but probably not meant. */
export function teamWarnings(config: Config): string[] {
  return [
    ...overlaps(config.teams),
    ...config.teams.flatMap((team) => gapsOf(team, config)),
    ...strayLabels(config),
    ...borrowedFallback(config),
    ...limitedViewers(config),
  ];
}
