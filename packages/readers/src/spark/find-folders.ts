import { formatCount, literalPattern, matchesPattern } from '@tideline/core';
import type { LimitFunction } from 'p-limit';
import { inside, type Storage } from './storage';

export const MOST_MATCHES = 2000;

export interface Match {
  folder: string;
  /** The names that the parts with a `*` matched. */
  names: string[];
}

export interface Matches {
  matches: Match[];
  /** Of folders that could not be listed, and may hold more. */
  errors: string[];
}

/** What a path with `*` matches. A `*` stays within one name, as in a shell. */
export async function findFolders(
  storage: Storage,
  pattern: string,
  limit: LimitFunction,
  signal: AbortSignal,
): Promise<Matches> {
  const rootLength = pattern.lastIndexOf('/', pattern.indexOf('*')) + 1;
  const errors: string[] = [];
  let matches: Match[] = [{ folder: pattern.slice(0, rootLength), names: [] }];
  for (const part of pattern.slice(rootLength).split('/')) {
    if (!part.includes('*')) {
      matches = matches.map(({ folder, names }) => ({ folder: inside(folder, part), names }));
      continue;
    }
    let count = 0;
    const deeper = await limit.map(matches, async ({ folder, names }) => {
      if (count > MOST_MATCHES) return [];
      const listed = await storage.list(folder, signal).catch((error: Error) => {
        errors.push(error.message);
        return [];
      });
      const found = matching(part, listed);
      count += found.length;
      return found.map((name) => ({ folder: inside(folder, name), names: [...names, name] }));
    });
    if (count > MOST_MATCHES)
      throw new Error(
        `${pattern} matches more than ${formatCount(MOST_MATCHES, 'path')}; divide it among several entries`,
      );
    matches = deeper.flat();
  }
  return { matches, errors };
}

function matching(part: string, listed: readonly string[]): string[] {
  // No query lies inside a checkpoint, whose state folder may hold millions of files.
  if (listed.includes('metadata') && listed.includes('offsets')) return [];
  const pattern = part.split('*').map(literalPattern).join('*');
  return listed.filter((name) => !name.startsWith('.') && matchesPattern(pattern, name)).sort();
}
