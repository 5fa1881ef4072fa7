import { parseTime } from '@tideline/api';
import { parseInstant, SECOND, UserError } from '@tideline/core';
import { casual, type ParsedResult } from 'chrono-node/en';

/** `03/04/2026` is in March to some people and in April to others. */
const DAY_OR_MONTH_FIRST = /(^|\s)\d\d?[./-]\d\d?[./-]\d/;
/** `CST` is China's, Cuba's and Chicago's. Such a name is taken only where it fits this machine's own zone. */
const ZONE_OF_SEVERAL_PLACES = /\b(A[DMS]|BS|C[DS]|EC|GS|IS|MS|PS|SS)T\b/i;

/** The parser takes neither the output of `date` nor an offset that is joined to a time without a `T`. */
function inUsualOrder(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/^\w{3} (\w{3} \d\d?) (.+) (\d{4})$/, '$1 $3 $2')
    .replace(/^(\d{4}-\d\d-\d\d) (\d\d:[\d:.]+(?:Z|[+-][\d:]+))$/, '$1T$2');
}

function readWords(text: string, now: number, after: number): number | null {
  const parse = (from: number): ParsedResult | undefined =>
    casual.parse(text, new Date(from), { forwardDate: true })[0];
  // "Tomorrow" counts from today, and only a weekday or an hour from `after`.
  const dated = parse(now);
  const found = dated?.start.isCertain('day') ? dated : parse(after);
  if (!found || found.text !== text || found.end || DAY_OR_MONTH_FIRST.test(text)) return null;
  const { start } = found;
  // A whole date is its midnight. A weekday alone could mean its start or its end.
  if (!start.isCertain('hour'))
    return /\d{4}/.test(text) && !text.includes(':')
      ? readWords(text.replace(/( [A-Z]{1,5})?$/i, ' 00:00$1'), now, after)
      : null;
  const date = start.date();
  if (ZONE_OF_SEVERAL_PLACES.test(text) && start.get('timezoneOffset') !== -date.getTimezoneOffset())
    return null;
  // The parser looks ahead by days, so a weekday that is today can give an hour that has passed.
  const hasPassed = !start.isCertain('day') && date.getTime() <= after;
  return hasPassed ? date.setDate(date.getDate() + (start.isCertain('weekday') ? 7 : 1)) : date.getTime();
}

function adviceOn(text: string): string {
  if (DAY_OR_MONTH_FIRST.test(text))
    return 'its day and month could be either way round, so write the year first, as in "2026-03-06 18:00"';
  if (ZONE_OF_SEVERAL_PLACES.test(text))
    return 'several zones have that name, so write its offset, as in +08:00, or leave it out';
  return 'write "Friday 18:00", "2026-03-06 18:00", "2026-03-06 18:00:00 UTC" or now+2h';
}

function readMoment(text: string, now: number, after: number): number | null {
  if (/^\d{10}$/.test(text)) return Number(text) * SECOND;
  // The API reads a bare number as epoch milliseconds; typed here, `18` is a mistake.
  if (/^\d{1,12}$/.test(text)) return null;
  return parseTime(text, now) ?? readWords(inUsualOrder(text), now, after);
}

/** A time as people type one. Without a zone it is in this machine's; a weekday is the next after `after`. */
export function parseMoment(flag: string, text: string, now: number, after: number): number {
  const at = text.length <= 100 ? readMoment(text.trim(), now, after) : null;
  if (at !== null && parseInstant(String(at), now) !== null) return at;
  throw new UserError(`${flag}: "${text}" is not a time; ${adviceOn(text)}`);
}
