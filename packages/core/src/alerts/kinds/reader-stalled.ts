import { isStalled } from '../../reader/debt';
import { formatDuration, formatInstant } from '../../text/duration';
import type { TrackedAlert } from '../alert';
import { readerOnTopic } from '../message/names';
import { type Observation, subscriptionKey } from '../observation';
import type { Kind } from './kind';
import { observeEach, type ProgressReading, progressAlert } from './progress';

export const readerStalled: Kind = {
  label: 'Reader stalled',
  about: 'subscription',
  observe: (poll) => observeEach(poll, 'stall', ({ stalledSince }) => stalledSince !== null, observeStall),
  subject: readerOnTopic,
  outlook: () => 'has stalled',
  recovery: 'It is reading again.',
};

export function observeStall(reading: ProgressReading, open: TrackedAlert | undefined): Observation | null {
  const { facts, now } = reading;
  const { group, topic, debt, rule, status, lastProgressAt } = facts;
  const isWatched = !facts.dormant || rule.pageDormant;
  if (!open && !(debt && isWatched)) return null;

  const key = subscriptionKey('stall', facts);
  if (debt && isWatched && isStalled(debt, rule)) {
    const overdue =
      debt.patienceMs > (rule.stalledForMs ?? 0) ? ' That is clearly longer than its usual pause.' : '';
    const summary = `${group} has had unread records and no progress on ${topic} for ${formatDuration(debt.waitMs)}, since ${formatInstant(now - debt.waitMs)}.${overdue}`;
    return {
      ...progressAlert(reading, { key, kind: 'reader-stalled', pages: rule.pageStalled, summary }),
      stalledSince: now - debt.waitMs,
    };
  }
  if (!open) return null;
  const observed = { key, commits: reading.commits() };
  if (status === 'unknown') return { ...observed, state: 'held', recovering: false, details: {} };
  // Other partitions may have gone on all the while, so the wait itself must be over.
  const hasMoved =
    (lastProgressAt ?? -Infinity) >= open.activeAt && now - (debt?.waitMs ?? 0) >= open.activeAt;
  return hasMoved
    ? { ...observed, state: 'cleared', resolution: 'recovered' }
    : {
        ...observed,
        state: 'cleared',
        resolution: 'ended',
        ending: 'It has not moved, but no longer counts as stalled.',
      };
}
