import type { Team } from '../model/team';

export function aTeam(name: string, groups: string[], more: Partial<Team> = {}): Team {
  return { name, groups, topics: [], clusters: ['*'], channels: [], labels: {}, ...more };
}
