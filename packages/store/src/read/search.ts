import { nameHolds } from '@tideline/core';
import { readEach } from '../records/record';

const MOST_WORDS = 32;
const ROWS_PER_SCAN = 1000;

/** Messages and pages name a subscription as `billing on orders`, and people paste that. */
export function searchWords(text: string | undefined): string[] {
  const words = text?.toLowerCase().match(/\S+/g) ?? [];
  const names = words.filter((word, index) => word !== 'on' || index === 0);
  return [...new Set(names)].slice(0, MOST_WORDS);
}

export function isPattern(word: string): boolean {
  return word.includes('*');
}

/** Each word must occur in one of the names, in any letter case. One with a `*` must match a whole name. */
export function namesHold(words: readonly string[], names: readonly (string | null | undefined)[]): boolean {
  const lower = names.flatMap((name) => name?.toLowerCase() ?? []);
  return words.every((word) => lower.some((name) => nameHolds(name, word)));
}

/** For a condition that has no column: reads on, each time from after the last row, until `wanted` rows pass. */
export async function scanRows<Row>(
  read: (count: number, last?: Row) => Promise<Row[]>,
  passes: (row: Row) => boolean,
  wanted: number,
): Promise<Row[]> {
  const found: Row[] = [];
  let rows: Row[] = [];
  do {
    rows = await read(ROWS_PER_SCAN, rows.at(-1));
    found.push(...readEach(rows, (row) => (passes(row) ? [row] : [])).flat());
  } while (found.length < wanted && rows.length === ROWS_PER_SCAN);
  return found;
}
