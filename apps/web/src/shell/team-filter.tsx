import { LIMITS } from '@tideline/api/limits';
import { UNOWNED } from '@tideline/core';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '../client/use-api';
import { Select } from '../ui/choices';

const PARSERS = { team: parseAsString };

/** The chosen team, for a list's `team`. Undefined is all teams. It stays chosen from page to page. */
export function useTeamFilter(): string | undefined {
  return useQueryStates(PARSERS)[0].team || undefined;
}

export function useTeamNames(): string[] {
  return useApi('/teams', { limit: LIMITS.pageSize }).data?.teams.map(({ name }) => name) ?? [];
}

export function teamLabel(team: string | null): string {
  return team === null || team === UNOWNED ? 'Unowned' : team;
}

export function TeamFilter(): ReactNode {
  const [{ team }, set] = useQueryStates(PARSERS);
  const teams = useTeamNames();
  if (!team && teams.length === 0) return null;
  const names = new Set([...teams.toSorted(), UNOWNED, ...(team ? [team] : [])]);
  return (
    <Select
      label="Team"
      value={team ?? ''}
      options={[
        { value: '', label: 'All teams' },
        ...Array.from(names, (name) => ({ value: name, label: teamLabel(name) })),
      ]}
      onChange={(name) => set({ team: name || null })}
    />
  );
}
