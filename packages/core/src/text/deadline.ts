import { formatDuration, formatInstant } from './duration';

type Lead = 'in' | 'in about' | 'within';

/** `in 56s, at 2026-03-02 03:54:00 UTC` */
export function formatDeadline(at: number, leftMs: number, lead: Lead = 'in'): string {
  return `${lead} ${formatDuration(leftMs)}, ${lead === 'within' ? 'by' : 'at'} ${formatInstant(at)}`;
}

export interface TimeInText {
  at: number;
  /** Set for a deadline: `lead` `left`, `link` `at`. */
  deadline: { lead: string; left: string; link: string } | null;
}

const TIME =
  /(?:\b(in|in about|within) (\d+[a-z]{1,2}(?: \d+[a-z])?), (at|by) )?\b(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d) UTC\b/g;

/**
 * Finds what `formatInstant` and `formatDeadline` wrote, so that a screen can give it in its own zone and keep it
 * running. What lies within one of `names` is left as it is, however much it looks like a time.
 */
export function splitAtTimes(text: string, names: readonly (string | null)[] = []): (string | TimeInText)[] {
  const parts: (string | TimeInText)[] = [];
  let done = 0;
  for (const { 0: whole, 1: lead, 2: left, 3: link, 4: day, 5: time, index } of text.matchAll(TIME)) {
    const at = Date.parse(`${day}T${time}Z`);
    const isInName = names.some(
      (name) => name?.includes(whole) && text.startsWith(name, index - name.indexOf(whole)),
    );
    if (isInName || Number.isNaN(at)) continue;
    parts.push(text.slice(done, index), { at, deadline: lead && left && link ? { lead, left, link } : null });
    done = index + whole.length;
  }
  return [...parts, text.slice(done)];
}
