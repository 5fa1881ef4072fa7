import { chooseTeam, type TeamChoice } from '@tideline/core';
import type { Context } from '../context';

/** A request's `?team=`, as the store takes it. An unknown team is refused. */
export function chosenTeam({
  config,
  query,
}: Pick<Context, 'config'> & { query: { team?: string | undefined } }): TeamChoice | undefined {
  return chooseTeam(config.teams, query.team);
}
