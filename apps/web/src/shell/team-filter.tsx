import { LIMITS } from '@tideline/api/limits';
import { NO_TEAMS, type Team, UNOWNED } from '@tideline/core';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '../client/use-api';
import { Select } from '../ui/choices';

const PARSERS = { team: parseAsString };

/** The chosen team, for a list's `team`. Undefined is all teams. It stays chosen from page to page. */
export function useTeamFilter(): string | undefined {
  return useQueryStates(PARSERS)[0].team || undefined;
}

export function useTeams(): readonly Team[] {
  return useApi('/teams', { limit: LIMITS.pageSize }).data?.teams ?? NO_TEAMS;
}

export function teamLabel(team: string | null): string {
  return team === null || team === UNOWNED ? 'Unowned' : team;
}

interface TeamSelectProps {
  label?: string;
  value: string | undefined;
  names: readonly string[];
  /** What the choice of no team is called. */
  none: string;
  onChange(team: string | undefined): void;
}

export function TeamSelect({ label = 'Team', value, names, none, onChange }: TeamSelectProps): ReactNode {
  const options = [...new Set([...names, ...(value ? [value] : [])])].map((name) => ({
    value: name,
    label: teamLabel(name),
  }));
  return (
    <Select
      label={label}
      value={value ?? ''}
      options={[{ value: '', label: none }, ...options]}
      onChange={(name) => onChange(name || undefined)}
    />
  );
}

/** Empty where the config has no teams. */
export function useTeamChoices(): string[] {
  const names = useTeams().map(({ name }) => name);
  return names.length > 0 ? [...names.sort(), UNOWNED] : [];
}

export function TeamFilter(): ReactNode {
  const [{ team }, set] = useQueryStates(PARSERS);
  const names = useTeamChoices();
  if (!team && names.length === 0) return null;
  return (
    <TeamSelect
      value={team ?? undefined}
      names={names}
      none="All teams"
      onChange={(name) => set({ team: name ?? null })}
    />
  );
}
