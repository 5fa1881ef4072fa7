import { type Labelled, ownerOf, UNOWNED } from '@tideline/core';
import type { ReactNode } from 'react';
import { PageLink } from './links';
import { Crumb } from './page-frame';
import { teamLabel, useTeamFilter, useTeams } from './team-filter';

/** Names the owner in a row, unless the whole list is that team's. */
export function TeamIfMixed({ team }: { team: string | null }): ReactNode {
  return useTeamFilter() === undefined && team !== null && <span>team {team}</span>;
}

export function TeamCrumb({ of }: { of: Labelled }): ReactNode {
  const teams = useTeams();
  if (teams.length === 0) return null;
  const team = ownerOf(teams, of) ?? UNOWNED;
  return (
    <Crumb label="Team">
      <PageLink path="/" params={{ team }}>
        {teamLabel(team)}
      </PageLink>
    </Crumb>
  );
}
