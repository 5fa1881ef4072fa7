export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

/** No months, which have no fixed length. */
const UNITS: [spellings: RegExp, ms: number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/i, 1],
  [/^(s|secs?|seconds?)$/i, SECOND],
  [/^(m|mins?|minutes?)$/i, MINUTE],
  [/^(h|hrs?|hours?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
  [/^(w|wks?|weeks?)$/i, WEEK],
  [/^(y|yrs?|years?)$/i, 365 * DAY],
];
/** ISO 8601, as Java prints a duration. Its `M` after the `T` is minutes. */
const ISO_DURATION = /^P(\d+[WD])?(?:T((?:[\d.]+[HMS])+))?$/i;

/** Reads `30s`, `1.5h`, `1d 12h`, `5 minutes` or `PT5M`. Null for anything else: a bare number could be in any unit. */
export function parseDuration(text: string): number | null {
  const written = text.replace(/\s+/g, '');
  if (written === '0') return 0;
  if (written.length > 64) return null;
  const compact = ISO_DURATION.exec(written)?.slice(1).join('').toLowerCase() ?? written;
  if (!/^(\d+(\.\d+)?[a-z]+)+$/i.test(compact)) return null;
  let total = 0;
  for (const [, amount, unit = ''] of compact.matchAll(/([\d.]+)([a-z]+)/gi)) {
    const unitMs = UNITS.find(([spellings]) => spellings.test(unit))?.[1];
    // `1M` is a month to some tools and a minute to others.
    if (unitMs === undefined || unit === 'M') return null;
    total += Number(amount) * unitMs;
  }
  return Number.isSafeInteger(Math.round(total)) ? Math.round(total) : null;
}

const DISPLAY_UNITS = [
  ['d', DAY],
  ['h', HOUR],
  ['m', MINUTE],
  ['s', SECOND],
] as const;

/** The two largest units, such as `2d 4h`. Rounds down, so that time left is never overstated. */
export function formatDuration(ms: number): string {
  if (ms < 0) return `-${formatDuration(-ms)}`;
  const index = DISPLAY_UNITS.findIndex(([, size]) => ms >= size);
  const major = DISPLAY_UNITS[index];
  if (!major) return ms < 1 ? '0s' : `${Math.floor(ms)}ms`;
  const minor = DISPLAY_UNITS[index + 1];
  const rest = minor ? Math.floor((ms % major[1]) / minor[1]) : 0;
  return `${Math.floor(ms / major[1])}${major[0]}${minor && rest > 0 ? ` ${rest}${minor[0]}` : ''}`;
}

/** `2026-03-02 03:54:00 UTC` */
export function formatInstant(at: number): string {
  return `${new Date(at).toISOString().replace('T', ' ').slice(0, -5)} UTC`;
}
