import {
  fallbackChannelsOf,
  isChannelOfTeam,
  matchesAny,
  overlappingClaims,
  type Team,
} from '@tideline/core';
import type { Config } from '../load';

function overlaps(teams: readonly Team[]): string[] {
  return overlappingClaims(teams).map(
    ({ what, winner, loser }) =>
      `teams ${winner.team.name} and ${loser.team.name} overlap: ${what} that match both ${JSON.stringify(winner.pattern)} and ${JSON.stringify(loser.pattern)} belong to ${winner.team.name}.`,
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
    ...borrowedFallback(config),
    ...limitedViewers(config),
  ];
}
