import type { Reader } from '../model/reader';
import type { GroupMember } from '../model/snapshot';
import { formatCount } from '../text/count';
import { formatInstant, MINUTE } from '../text/duration';
import { describeMember } from './membership';

/** A reader's members from poll to poll. Changes that come and go between two polls are not seen. */
export interface Roster {
  members: readonly GroupMember[];
  epoch: number | undefined;
  /** Since when every poll has found it rebalancing. */
  rebalancingSince: number | null;
  /** Changes with no calm between them. */
  spell: Spell | null;
}

export interface Spell {
  from: number;
  lastAt: number;
  /** Those in which it had members before and after, and did not just grow. */
  rebalances: number;
  /** How often its last member left. */
  emptyings: number;
  events: number;
  toldAt: number;
  untold: Changes | null;
}

interface Changes {
  from: number;
  count: number;
  joined: number;
  left: number;
}

/** It ends a spell, and is the least time between its events after the first few. */
const CALM_MS = 15 * MINUTE;
const EVENTS_AT_ONCE = 4;
const MOST_NAMED = 3;

/** The message is for an event, if one is due. */
export function followRoster(
  before: Roster | undefined,
  { members, epoch, rebalancing }: Reader,
  now: number,
): { roster: Roster | undefined; message: string | null } {
  if (!members) return { roster: before, message: null };
  const rebalancingSince = rebalancing ? (before?.rebalancingSince ?? now) : null;
  const roster: Roster = { members, epoch, rebalancingSince, spell: before?.spell ?? null };
  const count = before ? countChanges(before, roster) : 0;
  if (!before || count === 0) return { roster, message: sumUp(roster, now) };

  const spell = roster.spell ?? {
    from: now,
    lastAt: now,
    rebalances: 0,
    emptyings: 0,
    events: 0,
    toldAt: now,
    untold: null,
  };
  roster.spell = spell;
  spell.lastAt = now;
  const [joined, left] = [missingFrom(before.members, members), missingFrom(members, before.members)];
  const hasOnlyGrown = joined.length > 0 && left.length === 0;
  if (members.length === 0) spell.emptyings += 1;
  else if (before.members.length > 0 && !hasOnlyGrown) spell.rebalances += count;
  if (spell.events < EVENTS_AT_ONCE) {
    spell.events += 1;
    spell.toldAt = now;
    return { roster, message: describeChange(joined, left, members.length) };
  }
  spell.untold ??= { from: now, count: 0, joined: 0, left: 0 };
  spell.untold.count += count;
  spell.untold.joined += joined.length;
  spell.untold.left += left.length;
  return { roster, message: sumUp(roster, now) };
}

function countChanges(before: Roster, after: Roster): number {
  const hasMembers = before.members.length + after.members.length > 0;
  if (hasMembers && before.epoch !== undefined && (after.epoch ?? 0) > before.epoch)
    return (after.epoch ?? 0) - before.epoch;
  if (before.members.length !== after.members.length) return 1;
  const owned = new Map(before.members.map((member) => [member.id, countPartitions(member)]));
  // The end of a rebalance hands the partitions out again, and is no second one.
  const isOver = before.rebalancingSince !== null;
  const isSame = (member: GroupMember): boolean =>
    owned.has(member.id) &&
    (isOver || (after.rebalancingSince === null && owned.get(member.id) === countPartitions(member)));
  return Number(!after.members.every(isSame));
}

function countPartitions({ assignment }: GroupMember): number {
  return assignment.reduce((sum, { partitions }) => sum + partitions.length, 0);
}

function missingFrom(list: readonly GroupMember[], members: readonly GroupMember[]): GroupMember[] {
  const ids = new Set(list.map(({ id }) => id));
  return members.filter(({ id }) => !ids.has(id));
}

function describeChange(
  joined: readonly GroupMember[],
  left: readonly GroupMember[],
  members: number,
): string {
  const who = (some: readonly GroupMember[], verb: string): string[] => {
    if (some.length === 0) return [];
    return [
      `${some.length > MOST_NAMED ? formatCount(some.length, 'member') : some.map(describeMember).join(', ')} ${verb}`,
    ];
  };
  const changes = [...who(left, 'left'), ...who(joined, 'joined')];
  const what = changes.length > 0 ? `Members changed: ${changes.join('; ')}.` : 'The group rebalanced.';
  return `${what} It has ${formatCount(members, 'member')}.`;
}

/** It ends the spell too, once that has been calm. */
function sumUp(roster: Roster, now: number): string | null {
  const { spell } = roster;
  if (!spell || Math.abs(now - spell.toldAt) < CALM_MS) return null;
  if (Math.abs(now - spell.lastAt) >= CALM_MS) roster.spell = null;
  if (!spell.untold) return null;
  const { from, count, joined, left } = spell.untold;
  spell.untold = null;
  spell.toldAt = now;
  return `The group rebalanced ${formatCount(count, 'more time')} since ${formatInstant(from)}: ${joined} joined and ${left} left. It has ${formatCount(roster.members.length, 'member')}.`;
}
