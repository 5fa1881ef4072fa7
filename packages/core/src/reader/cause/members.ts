import type { Cause } from '../../model/cause';
import { formatCount } from '../../text/count';
import { formatInstant } from '../../text/duration';
import { stallWaitMs } from '../pace';
import { type Evidence, namePartitions, numbersOf, sentence } from './evidence';

/** A rolling restart of one member is two. */
const MANY_REBALANCES = 3;
/** Rebalancing has stopped once it has stayed away for this many of its usual gaps. */
const CALM_GAPS = 3;

const CHECK_MEMBERS =
  'Look in the consumers’ logs for restarts, and for members that exceed max.poll.interval.ms or session.timeout.ms.';

export function rebalancing({ view: { roster }, poll: { now, policy } }: Evidence): Cause | null {
  const cause = (summary: string): Cause => ({
    kind: 'rebalancing',
    summary,
    nextStep: CHECK_MEMBERS,
    partitions: [],
  });
  if (!roster) return null;
  const { spell, rebalancingSince } = roster;
  if (spell && spell.rebalances >= MANY_REBALANCES) {
    const gapMs = Math.max(policy.intervalMs, (spell.lastAt - spell.from) / (spell.rebalances - 1));
    if (now - spell.lastAt <= CALM_GAPS * gapMs)
      return cause(
        `The group keeps rebalancing: at least ${formatCount(spell.rebalances, 'time')} since ${formatInstant(spell.from)}.`,
      );
  }
  return rebalancingSince !== null && now - rebalancingSince >= CALM_GAPS * policy.intervalMs
    ? cause(`Every poll since ${formatInstant(rebalancingSince)} has found the group rebalancing.`)
    : null;
}

/** A job that is started again and again and gets somewhere each time is no crash loop. */
export function crashLoop({
  view: { roster },
  owed: [longest],
  poll: { now, policy },
}: Evidence): Cause | null {
  const spell = roster?.spell;
  if (!spell || !longest || spell.emptyings < MANY_REBALANCES) return null;
  const gapMs = Math.max(policy.intervalMs, (spell.lastAt - spell.from) / (spell.emptyings - 1));
  if (now - spell.lastAt > CALM_GAPS * gapMs || spell.lastAt - longest.since < 1.5 * gapMs) return null;
  return {
    kind: 'rebalancing',
    summary: `Its consumers keep joining and leaving without progress: the group has emptied ${spell.emptyings} times since ${formatInstant(spell.from)}.`,
    nextStep: 'Look in the consumers’ logs for why they exit, such as a record that they cannot process.',
    partitions: [],
  };
}

export function noMembers({
  view: { reader, memory, membership, rule },
  owed,
  poll,
}: Evidence): Cause | null {
  if (membership?.count !== 0 || reader?.members?.length || owed.length === 0) return null;
  const { lastGroupMemberAt, lastProgressAt, firstSeenAt } = memory;
  // One that assigns its own partitions has none while it runs.
  if (lastProgressAt !== null && (lastGroupMemberAt === null || reader?.traits.hasMembers === false))
    return null;
  const waitMs = Math.min(poll.policy.forecast.stallMinMs, rule.stalledForMs ?? Infinity);
  const hasWaited = owed.some(({ since }) => poll.now - since >= waitMs);
  if (
    reader?.traits.hasMembers === false &&
    !hasWaited &&
    owed.every(({ partition }) => partition.status === 'ok')
  )
    return null;
  // Commits that moved while Tideline was down show members later than any poll did.
  const since =
    lastGroupMemberAt === null
      ? `, and no commit, since Tideline first saw it at ${formatInstant(firstSeenAt)}`
      : ` since ${formatInstant(Math.max(lastGroupMemberAt, lastProgressAt ?? -Infinity))}`;
  const mayBeRunning =
    reader?.traits.hasMembers === false
      ? ' A job that assigns its own partitions shows no members, so check that it is down.'
      : '';
  return {
    kind: 'no-members',
    summary: firstSeenAt === poll.now ? 'The group has no members.' : `The group has had no members${since}.`,
    nextStep: `Start the consumer, or retire the subscription if nobody needs it.${mayBeRunning}`,
    partitions: [],
  };
}

export function unassignedPartition({ view, partitions, poll: { now, policy } }: Evidence): Cause | null {
  const { reader, membership, memory } = view;
  if (!reader?.members?.length || reader.rebalancing || !membership) return null;
  const orphans = partitions.filter(({ partition, owner, lag, mayBeMarkers, windowMs }) => {
    const { movedAt = null, ownedAt = null } = memory.cursors[partition] ?? {};
    // Something outside the group's members is reading it.
    const isRead =
      movedAt !== null &&
      movedAt > (ownedAt ?? -Infinity) &&
      now - movedAt < stallWaitMs(0, windowMs ?? Infinity, policy.forecast);
    return lag && !owner && !mayBeMarkers && !isRead;
  });
  if (orphans.length === 0) return null;
  const numbers = numbersOf(orphans.map((partition) => ({ partition })));
  const members = formatCount(reader.members.length, 'member');
  const ofTopic = membership.owners.size === 0;
  return {
    kind: 'unassigned-partition',
    summary: sentence(
      `nobody owns ${ofTopic ? 'any partition of this topic' : namePartitions(numbers)}, though the group has ${members}`,
    ),
    nextStep: ofTopic
      ? 'Check that the consumers still subscribe to this topic. If they left it on purpose, retire the subscription.'
      : 'Restart the consumers so that they see every partition, and check any fixed list of partitions or custom assignor.',
    partitions: numbers,
  };
}
