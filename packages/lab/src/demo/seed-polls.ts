import { DAY, DEFAULT_HISTORY_SETTINGS, HOUR, MINUTE } from '@tideline/core';

/** How often the past is polled, by its age. Coarse steps keep the seeding to seconds. */
const POLL_STEPS = [
  { olderThanMs: 30 * DAY, intervalMs: 4 * HOUR },
  { olderThanMs: 8 * DAY, intervalMs: 2 * HOUR },
  { olderThanMs: 2 * DAY, intervalMs: HOUR },
  { olderThanMs: 3 * HOUR, intervalMs: 10 * MINUTE },
];
const INCIDENT_INTERVAL_MS = 10 * MINUTE;

/** The hours of a past trouble, which people will zoom in on. */
export interface Incident {
  from: number;
  to: number;
}

export interface SeedPoll {
  at: number;
  /** The time until the next one. */
  intervalMs: number;
}

function intervalAt(at: number, now: number, incidents: readonly Incident[]): number {
  const usualMs = POLL_STEPS.find(({ olderThanMs }) => at < now - olderThanMs)?.intervalMs ?? MINUTE;
  if (!incidents.some(({ from, to }) => at + usualMs > from && at < to)) return usualMs;
  // Older detail would be pruned at once, down to its hours.
  return Math.min(usualMs, now - at > DEFAULT_HISTORY_SETTINGS.detailMs ? HOUR : INCIDENT_INTERVAL_MS);
}

/** At round times, and closer together the more recent they are, or around an incident. */
export function pollsSince(from: number, now: number, incidents: readonly Incident[]): SeedPoll[] {
  const polls: SeedPoll[] = [];
  const firstMs = intervalAt(from, now, incidents);
  for (let at = Math.ceil(from / firstMs) * firstMs; at < now; ) {
    const intervalMs = intervalAt(at, now, incidents);
    polls.push({ at, intervalMs });
    at += intervalMs - (at % intervalMs);
  }
  return polls;
}
