import { MAY_BE_MARKERS } from '../../reader/markers';
import { formatDuration } from '../../text/duration';
import type { TrackedAlert } from '../alert';
import { readerOnTopic } from '../message/names';
import { type Observation, subscriptionKey } from '../observation';
import type { Kind } from './kind';
import { observeEach, type ProgressReading, progressAlert } from './progress';

/** A reader that hovers at its limit is one alert, not one for each commit. */
export const LAG_AGE_RELEASE = 0.8;

export const lagAge: Kind = {
  label: 'Lag too old',
  about: 'subscription',
  observe: (poll) => observeEach(poll, 'age', ({ rule }) => rule.maxLagAgeMs !== null, observeLagAge),
  subject: readerOnTopic,
  outlook: () => 'is further behind than its rule allows',
  recovery: 'Its lag age is within its rule’s limit again.',
};

export function observeLagAge(reading: ProgressReading, open: TrackedAlert | undefined): Observation | null {
  const { group, topic, debt, rule, status, lagAgeMs } = reading.facts;
  const { maxLagAgeMs } = rule;
  if (!open && maxLagAgeMs === null) return null;

  const key = subscriptionKey('age', reading.facts);
  // It begins only when the reader is surely late, and ends only when it is surely not.
  const isLate =
    debt &&
    maxLagAgeMs !== null &&
    (open ? (lagAgeMs ?? 0) > LAG_AGE_RELEASE * maxLagAgeMs : debt.ageMs > maxLagAgeMs);
  if (isLate) {
    const summary = `${group} is ${formatDuration(lagAgeMs ?? debt.ageMs)} behind on ${topic}, and rule ${rule.name} allows ${formatDuration(maxLagAgeMs)}.`;
    return progressAlert(reading, { key, kind: 'lag-age', pages: rule.pageLagAge, summary });
  }
  if (!open) return null;
  const observed = { key, commits: reading.commits() };
  if (maxLagAgeMs === null)
    return {
      ...observed,
      state: 'cleared',
      resolution: 'ended',
      ending: 'Its rule no longer limits the lag age.',
    };
  if (status === 'unknown') return { ...observed, state: 'held', recovering: false, details: {} };
  return (lagAgeMs ?? 0) > maxLagAgeMs
    ? { ...observed, state: 'cleared', resolution: 'ended', ending: MAY_BE_MARKERS }
    : { ...observed, state: 'cleared', resolution: 'recovered' };
}
