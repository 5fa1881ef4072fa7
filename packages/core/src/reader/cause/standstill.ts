import type { Cause } from '../../model/cause';
import { formatCount } from '../../text/count';
import { formatInstant, MINUTE } from '../../text/duration';
import type { Owed } from '../debt';
import { type Evidence, namePartitions, numbersOf, sentence, underOwner } from './evidence';

/** Most clients commit within this long of joining. */
const FIRST_COMMIT_MS = 2 * MINUTE;

function offsetOf({ partition, cursor }: Owed): bigint {
  return partition.committed ?? partition.start ?? cursor.commit;
}

/** Members that have only just got their partitions are not to blame for the wait before. */
function membersAreNew({ view: { roster, rule }, poll: { now } }: Evidence): boolean {
  return (
    now - (roster?.spell?.lastAt ?? -Infinity) < Math.min(FIRST_COMMIT_MS, rule.stalledForMs ?? Infinity)
  );
}

export function openTransaction({ view, still, poll }: Evidence): Cause | null {
  const lastStableOf = ({ partition }: Owed): bigint | null =>
    view.topic.partitions[partition.partition]?.lastStable ?? null;
  // A reader of committed records stops before the marker that ended the transaction before.
  const isBlocked = (each: Owed): boolean => {
    const lastStable = lastStableOf(each);
    if (lastStable === null || lastStable >= (each.partition.end ?? 0n)) return false;
    return (
      lastStable >= each.cursor.commit &&
      lastStable - each.cursor.commit <= poll.policy.forecast.markerTolerance
    );
  };
  const [first] = still;
  if (!first || !still.every(isBlocked)) return null;
  const partitions = numbersOf(still);
  const others =
    partitions.length > 1 ? `, and likewise on ${formatCount(partitions.length - 1, 'other partition')}` : '';
  return {
    kind: 'open-transaction',
    summary: `The reader has waited since ${formatInstant(first.since)} before a transaction that is open at offset ${lastStableOf(first)} of partition ${first.partition.partition}${others}.`,
    nextStep:
      'Fix or stop the producer: kafka-transactions.sh describe-producers names it, and find-hanging shows a transaction to abort. Restarting the consumer will not help.',
    partitions,
  };
}

export function stuckPartition(evidence: Evidence): Cause | null {
  const { view, partitions, owed, still, poll } = evidence;
  if (membersAreNew(evidence)) return null;
  const [first] = still;
  if (!first || still.length === partitions.length || partitions.some(({ lag }) => lag === null)) return null;
  // When the whole reader hangs, its partitions come to count as stalled one after another.
  const halfway = (first.since + poll.now) / 2;
  const goesOn = view.memory.cursors.some((cursor) => (cursor?.movedAt ?? -Infinity) > halfway);
  if (!goesOn && owed.length > 1) return null;
  const numbers = numbersOf(still);
  const where = `at offset ${offsetOf(first)} since ${formatInstant(first.since)}${underOwner(first.partition)}`;
  const what =
    still.length === 1
      ? `${namePartitions(numbers)} has been stuck ${where}`
      : `${namePartitions(numbers)} are stuck, partition ${first.partition.partition} ${where}`;
  return {
    kind: 'stuck-partition',
    summary: sentence(`${what}, while the others ${goesOn ? 'are read' : 'have nothing to read'}`),
    nextStep: `Look in that client’s log for a record that it cannot process at offset ${offsetOf(first)}, and restart it if it hangs. More consumers will not help.`,
    partitions: numbers,
  };
}

export function stalled(evidence: Evidence): Cause | null {
  const { view, owed, still } = evidence;
  const { membership, memory } = view;
  const [first] = still;
  if (!first || !(membership || memory.outside) || still.length < owed.length || membersAreNew(evidence))
    return null;
  const hasGoneBack = still.some(({ cursor }) => cursor.wentBack);
  const movedAt = hasGoneBack ? null : memory.lastProgressAt;
  const since = formatInstant(Math.max(first.since, movedAt ?? -Infinity));
  const where = `partition ${first.partition.partition} stands at offset ${offsetOf(first)}${underOwner(first.partition)}`;
  const members = membership?.count ?? 0;
  return {
    kind: 'stalled',
    summary:
      members > 0
        ? `The group has ${formatCount(members, 'member')} but has made no progress since ${since}: ${where}.`
        : `The reader has made no progress since ${since}: ${where}.`,
    nextStep:
      members > 0
        ? 'Look in the consumers’ logs for a call that hangs or a record that fails again and again, then restart them.'
        : 'Check that the job runs, and that it still saves or reports its position.',
    partitions: [],
  };
}
