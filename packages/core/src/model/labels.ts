import { matchesPattern } from '../text/pattern';

export type Labels = Record<string, string>;

/** One pattern, or several of which any may match. */
export type Patterns = string | string[];

/** Patterns for each label that must match. Rules, routes, silences, retirements and lists all choose by one. */
export type Matcher = Partial<Record<string, Patterns>>;

/** Its names count as labels too. */
export interface Labelled {
  cluster: string;
  topic?: string | null | undefined;
  group?: string | null | undefined;
  labels?: Labels | undefined;
}

/** Stands for what no team owns, wherever a team can be named. No team has this name. */
export const UNOWNED = 'unowned';

export function matchesAny(patterns: Patterns, name: string): boolean {
  return typeof patterns === 'string'
    ? matchesPattern(patterns, name)
    : patterns.some((pattern) => matchesPattern(pattern, name));
}

function namesUnowned(patterns: Patterns): boolean {
  return typeof patterns === 'string' ? patterns === UNOWNED : patterns.includes(UNOWNED);
}

/** A subject that lacks a label, as a volume lacks `topic`, matches no pattern for it. */
export function matches(matcher: Matcher, subject: Labelled): boolean {
  for (const name in matcher) {
    const patterns = matcher[name];
    const value =
      name === 'cluster' || name === 'topic' || name === 'group' ? subject[name] : subject.labels?.[name];
    if (patterns === undefined) continue;
    const fits =
      typeof value === 'string' ? matchesAny(patterns, value) : name === 'team' && namesUnowned(patterns);
    if (!fits) return false;
  }
  return true;
}
