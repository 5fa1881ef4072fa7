/** A stretch between two commits in which records waited. */
export interface Pause {
  from: number;
  to: number;
}

const MOST_KEPT = 16;
/** Each is in lengths of the pause: a batch's run between two, what may come before the next, and a step's slip. */
const LONGEST_RUN = 0.5;
const FOLLOWS_WITHIN = 2;
const SLIP = 0.25;

function lengthOf({ from, to }: Pause): number {
  return to - from;
}

/** Oldest first. It keeps the recent pauses and the long ones, so that a weekend outlives the nights after it. */
export function withPause(pauses: readonly Pause[], pause: Pause): Pause[] {
  const last = pauses.at(-1);
  // One stop ends at different times on different partitions.
  const isSame = last && last.to - pause.from > Math.min(lengthOf(last), lengthOf(pause)) / 2;
  if (isSame) return lengthOf(pause) > lengthOf(last) ? [...pauses.slice(0, -1), pause] : [...pauses];
  const staleness = (each: Pause): number => (pause.to - each.to) / lengthOf(each);
  const kept = [...pauses, pause].sort((a, b) => staleness(a) - staleness(b)).slice(0, MOST_KEPT);
  return kept.sort((a, b) => a.from - b.from);
}

/**
 * How long a pause that began at `from` usually lasts; 0 for a reader without such a habit. Two earlier pauses make a
 * habit if they and this one follow closely on each other, as a batch's do, or begin at even steps, as weekends do.
 * Two outages do neither.
 */
export function usualPauseMs(pauses: readonly Pause[], from: number): number {
  let usualMs = 0;
  for (const [index, earlier] of pauses.entries()) {
    for (const later of pauses.slice(index + 1)) {
      const lengthMs = Math.min(lengthOf(earlier), lengthOf(later));
      const areClose =
        later.from - earlier.to <= LONGEST_RUN * lengthMs && from - later.to <= FOLLOWS_WITHIN * lengthMs;
      const areEven = Math.abs(from - later.from - (later.from - earlier.from)) <= SLIP * lengthMs;
      if ((areClose || areEven) && later.from < from) usualMs = Math.max(usualMs, lengthMs);
    }
  }
  return usualMs;
}
