/** An empty `include` lets everything in; `exclude` wins. */
export interface NameFilter {
  include: string[];
  exclude: string[];
}

const ANY_RUN = Symbol('*');
const ANY_CHARACTER = Symbol('?');
type Token = string | typeof ANY_RUN | typeof ANY_CHARACTER;

/** The usual pattern, which every name is held against in every poll. */
const PREFIX = /^[\w.-]*\*$/;

function tokenize(pattern: string): Token[] {
  return Array.from(pattern.matchAll(/\\?./gsu), ([text]): Token => {
    if (text === '*') return ANY_RUN;
    if (text === '?') return ANY_CHARACTER;
    return text.length > 1 && text.startsWith('\\') ? text.slice(1) : text;
  });
}

/**
 * Matches a whole name: `*` is any run of characters, `?` is one, and a backslash makes the next literal.
 * Patterns come from the dashboard too, so there are no regular expressions, which could hang the agent.
 */
export function matchesPattern(pattern: string, name: string): boolean {
  if (!/[*?\\]/.test(pattern)) return pattern === name;
  if (PREFIX.test(pattern)) return name.startsWith(pattern.slice(0, -1));
  const tokens = tokenize(pattern);
  const characters = Array.from(name);
  let token = 0;
  let character = 0;
  let lastRun = -1;
  let runEnd = 0;
  while (character < characters.length) {
    if (tokens[token] === ANY_RUN) {
      lastRun = token++;
      runEnd = character;
    } else if (tokens[token] === ANY_CHARACTER || tokens[token] === characters[character]) {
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
