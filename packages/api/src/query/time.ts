import { parseInstant } from '@tideline/core';
import { z } from 'zod';

const rfc3339 = z.iso.datetime({ offset: true });

/** Reads `now`, `now-6h`, epoch milliseconds, RFC 3339 with its zone, or a time as Tideline prints it. Null for anything else. */
export function parseTime(text: string, now: number): number | null {
  // A `+` that was typed into a URL arrives as a space.
  const dated = text.replace(/^(\S+) (\S+) UTC$/, '$1T$2Z').replace(/ (?=\d\d:\d\d$)/, '+');
  return parseInstant(rfc3339.safeParse(dated).success ? String(Date.parse(dated)) : text, now);
}
