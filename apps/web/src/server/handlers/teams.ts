import { pageEnd, pageOf } from '../reads/paging';
import type { Answer, CallOf } from './handler';

export async function listTeams({ config, query }: CallOf<'listTeams'>): Answer<'listTeams'> {
  return { teams: pageOf(config.teams, query), ...pageEnd(query, config.teams.length) };
}
