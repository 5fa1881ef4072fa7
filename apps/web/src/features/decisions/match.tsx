import { literalPattern, type Matcher } from '@tideline/core';
import type { ReactNode } from 'react';
import { sentenceCase } from '../../format/names';
import { Name } from '../../shell/names';
import { Field } from '../../ui/field';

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
  const patterns = PARTS.map((part) => [
    part,
    target ? literalPattern(target[part] ?? '') : typed[part]?.trim(),
  ]);
  return Object.fromEntries(patterns.filter(([, pattern]) => pattern));
}

interface PatternFieldsProps {
  typed: Patterns;
  onChange(typed: Patterns): void;
}

export function PatternFields({ typed, onChange }: PatternFieldsProps): ReactNode {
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
