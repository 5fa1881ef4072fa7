import { memoize } from '../math/memoize';

/** An empty `include` lets everything in; `exclude` wins. */
export interface NameFilter {
  include: string[];
  exclude: string[];
}

const ANY_RUN = Symbol('*');
const ANY_CHARACTER = Symbol('?');
type Token = string | typeof ANY_RUN | typeof ANY_CHARACTER;

function tokenize(pattern: string): Token[] {
  return Array.from(pattern.matchAll(/\\?./gsu), ([text]): Token => {
    if (text === '*') return ANY_RUN;
    if (text === '?') return ANY_CHARACTER;
    return text.length > 1 && text.startsWith('\\') ? text.slice(1) : text;
  });
}

type Test = (name: string) => boolean;

const compiled = memoize<Test>(20_000);

function compile(pattern: string): Test {
  const tokens = tokenize(pattern);
  const wildAt = tokens.findIndex((token) => typeof token !== 'string');
  const start = tokens.slice(0, wildAt < 0 ? undefined : wildAt).join('');
  if (wildAt < 0) return (name) => name === start;
  if (wildAt === tokens.length - 1 && tokens[wildAt] === ANY_RUN) return (name) => name.startsWith(start);
  // Most names lack one of the literal parts, which is far quicker to see than to walk.
  const parts = tokens
    .map((token) => (typeof token === 'string' ? token : '*'))
    .join('')
    .split('*');
  return (name) =>
    name.startsWith(start) && parts.every((part) => name.includes(part)) && fits(tokens, Array.from(name));
}

/**
 * Matches a whole name: `*` is any run of characters, `?` is one, and a backslash makes the next literal.
 * Patterns come from the dashboard too, so there are no regular expressions, which could hang the agent.
 */
export function matchesPattern(pattern: string, name: string): boolean {
  return compiled(pattern, compile)(name);
}

/** True only if `outer` matches every name that `inner` does. */
export function containsPattern(outer: string, inner: string): boolean {
  return fits(tokenize(outer), tokenize(inner));
}

/** Whether some name matches both. */
export function patternsOverlap(one: string, other: string): boolean {
  const [a, b] = [tokenize(one), tokenize(other)];
  // Whether the rest of `a` can agree with the rest of `b` from each place on, worked out from their ends.
  let later: boolean[] = [];
  for (let i = a.length; i >= 0; i--) {
    const row: boolean[] = [];
    for (let j = b.length; j >= 0; j--) {
      if (a[i] === ANY_RUN || b[j] === ANY_RUN) row[j] = later[j] === true || row[j + 1] === true;
      else if (i === a.length || j === b.length) row[j] = i === a.length && j === b.length;
      else
        row[j] = (a[i] === b[j] || a[i] === ANY_CHARACTER || b[j] === ANY_CHARACTER) && later[j + 1] === true;
    }
    later = row;
  }
  return later[0] === true;
}

/** Higher for a pattern that spells out more of a name, and highest for a whole name. */
export function exactnessOf(pattern: string): number {
  const tokens = tokenize(pattern);
  const spelt = tokens.filter((token) => typeof token === 'string').length;
  return spelt === tokens.length ? Number.MAX_SAFE_INTEGER : spelt;
}

/** Among the `characters`, a wildcard fits only one that is at least as wide. */
function fits(tokens: readonly Token[], characters: readonly Token[]): boolean {
  let token = 0;
  let character = 0;
  let lastRun = -1;
  let runEnd = 0;
  while (character < characters.length) {
    if (tokens[token] === ANY_RUN) {
      lastRun = token++;
      runEnd = character;
    } else if (
      tokens[token] === characters[character] ||
      (tokens[token] === ANY_CHARACTER && characters[character] !== ANY_RUN)
    ) {
      token++;
      character++;
    } else if (lastRun >= 0) {
      token = lastRun + 1;
      character = ++runEnd;
    } else {
      return false;
    }
  }
  return tokens.slice(token).every((rest) => rest === ANY_RUN);
}

/** The pattern that matches this name and no other. */
export function literalPattern(name: string): string {
  return name.replace(/[*?\\]/g, '\\$&');
}

export function passesFilter(filter: NameFilter, name: string): boolean {
  const matchesName = (pattern: string): boolean => matchesPattern(pattern, name);
  return (
    (filter.include.length === 0 || filter.include.some(matchesName)) && !filter.exclude.some(matchesName)
  );
}

/** For a search, with both in lower case: a word is any part of a name, unless a `*` makes it a pattern. */
export function nameHolds(name: string, word: string): boolean {
  return word.includes('*') ? matchesPattern(word, name) : name.includes(word);
}
