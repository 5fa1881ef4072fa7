import { literalPattern, type Matcher, type Reach, reachOf, type Team } from '@tideline/core';
import { type ReactNode, useState } from 'react';
import { sentenceCase } from '../../format/names';
import { Name } from '../../shell/names';
import { TeamSelect, useTeamChoices, useTeamFilter } from '../../shell/team-filter';
import { Field } from '../../ui/field';
import { useOwnTeams } from './operator-button';

const PARTS = ['group', 'topic', 'cluster'] as const;
const MATCHED = ['team', ...PARTS] as const;

/** Exact names, as opposed to patterns. */
export interface Target {
  cluster: string;
  group?: string | null;
  topic?: string | null;
}

export function MatchText({ match }: { match: Matcher }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-x-2.5">
      {MATCHED.map((part) => {
        const pattern = match[part];
        return pattern === undefined ? null : (
          <span key={part}>
            <span className="text-muted">{part}</span>{' '}
            <span className="font-medium">
              <Name>{[pattern].flat().join(', ')}</Name>
            </span>{' '}
          </span>
        );
      })}
    </span>
  );
}

export type Patterns = Partial<Record<(typeof MATCHED)[number], string>>;

/** The target's names, which a text field could not always hold, or else the patterns that were typed. */
export function matcherFrom(target: Target | undefined, typed: Patterns): Patterns {
  const patterns = target
    ? PARTS.map((part) => [part, literalPattern(target[part] ?? '')])
    : MATCHED.map((part) => [part, typed[part]?.trim()]);
  return Object.fromEntries(patterns.filter(([, pattern]) => pattern));
}

export function reachOfTarget(target: Target | undefined): ((teams: readonly Team[]) => Reach) | undefined {
  return target && ((teams) => reachOf(teams, matcherFrom(target, {})));
}

/** A form starts within the team that is chosen, or else within the person's own. */
export function usePatterns(): [Patterns, (typed: Patterns) => void] {
  const chosen = useTeamFilter();
  const own = useOwnTeams();
  return useState<Patterns>({ team: own && !own.includes(chosen ?? '') ? own[0] : chosen });
}

interface PatternFieldsProps {
  typed: Patterns;
  onChange(typed: Patterns): void;
}

export function PatternFields({ typed, onChange }: PatternFieldsProps): ReactNode {
  const all = useTeamChoices();
  const names = useOwnTeams() ?? all;
  return (
    <div className="grid gap-3 sm:grid-cols-3">
      {PARTS.map((part) => (
        <Field
          key={part}
          label={`${sentenceCase(part)} pattern`}
          placeholder="any"
          autoCapitalize="none"
          value={typed[part] ?? ''}
          onChange={(event) => onChange({ ...typed, [part]: event.target.value })}
        />
      ))}
      <p className="-mt-2 text-muted text-xs sm:col-span-3">* matches any run of characters, and ? one.</p>
      {names.length > 0 && (
        <div className="flex items-center gap-2 sm:col-span-3">
          <span className="text-muted">Only the readers of</span>
          <TeamSelect
            label="Only the readers of"
            value={typed.team}
            names={names}
            none="Any team"
            onChange={(team) => onChange({ ...typed, team })}
          />
        </div>
      )}
    </div>
  );
}

/** For a pattern that matches nothing. */
export function listHint(match: Matcher): string {
  const looksLikeList = Object.values(match).some(
    (pattern) => typeof pattern === 'string' && /[,;|\s]/.test(pattern),
  );
  return looksLikeList ? ' A field takes one pattern, not a list.' : '';
}
