import type { ReaderNotice } from '../../model/assessment';
import type { LimitChange, Raise } from '../../model/raise';
import { formatInstant } from '../../text/duration';
import { describeChange, raisedLimits, undone, valuesToSet } from '../../topic/limit-settings';
import { alterCommand } from '../commands';
import { bytesSavedUnder, limitsIn } from '../disk-cost';
import { notCheckedClause } from '../not-checked';
import type { Scene } from './scene';
import { namesOf, noticeOn, pinnedAboveDefaults, safetyUnder, settingsIn, unseenReaders } from './scene';

/** Bounds the record of a topic with thousands of readers. */
const MOST_NAMED = 100;

function withNames(known: readonly string[], more: readonly { group: string }[]): string[] {
  return [...new Set([...known, ...more.map(({ group }) => group)])].slice(0, MOST_NAMED);
}

/**
 * The raise that a change begins, if a reader needed it. `vouchedFor` are those that an alert or a hold shows to have
 * needed it, which the new limits may no longer show.
 */
export function openRaise(
  scene: Scene,
  { from, to }: LimitChange,
  vouchedFor: readonly { group: string }[],
  newId: () => string,
): Raise | null {
  if (raisedLimits(from, to).length === 0 || !settingsIn(scene)) return null;
  const behind = safetyUnder(scene, from).atRisk.filter(({ lag }) => lag);
  const neededBy = withNames([], [...vouchedFor, ...behind]);
  if (neededBy.length === 0) return null;
  const { cluster, topic } = scene;
  return {
    id: newId(),
    cluster: cluster.cluster,
    topic: topic.topic,
    topicId: topic.topicId,
    state: 'needed',
    summary: '',
    openedAt: cluster.sampledAt,
    endedAt: null,
    original: from,
    raised: to,
    neededBy,
    extraBytes: null,
    undoCommand: '',
    told: false,
    permanentBy: null,
  };
}

export function endRaise(raise: Raise, now: number, summary: string): Raise {
  return { ...raise, state: 'ended', endedAt: now, summary, extraBytes: null };
}

export function keptSummary(author: string): string {
  return `${author} marked it as permanent.`;
}

/** With `isLeftToHold`, the hold's own messages speak for it. */
export function followRaise(
  scene: Scene,
  raise: Raise,
  isLeftToHold: boolean,
): { raise: Raise; notice?: ReaderNotice } {
  const { cluster, topic } = scene;
  const now = cluster.sampledAt;
  if (raise.permanentBy !== null) return { raise: endRaise(raise, now, keptSummary(raise.permanentBy)) };
  const present = settingsIn(scene);
  if (!present)
    return { raise: { ...raise, state: 'needed', summary: "The topic's settings could not be read." } };

  const original = undone(pinnedAboveDefaults(scene, raise.original, 'unlimited'), present);
  if (raisedLimits(original, present).length === 0) {
    const revert = cluster.events.find(
      (event) => event.kind === 'raise-reverted' && event.topic === topic.topic,
    );
    return { raise: endRaise(raise, now, revert?.message ?? 'It was undone.') };
  }

  const { atRisk, objection } = safetyUnder(scene, original);
  const followed: Raise = {
    ...raise,
    state: objection === null ? 'safe-to-undo' : 'needed',
    summary: objection ?? allSafe(scene, raise.neededBy),
    original,
    raised: present,
    neededBy: withNames(raise.neededBy, atRisk),
    extraBytes: bytesSavedUnder(topic, limitsIn(original), now),
    undoCommand: alterCommand(cluster.tooling, topic.topic, valuesToSet(present, original)),
    // A further raise is a new trouble, whose end is news again.
    told: raise.told && raisedLimits(raise.raised, present).length === 0,
  };
  if (objection !== null || followed.told || isLeftToHold) return { raise: followed };
  const message = `The raise of ${describeChange(original, present)} on ${topic.topic} can be undone, as of ${formatInstant(now)}. ${followed.summary}`;
  const notice = noticeOn(scene, 'raise-safe-to-undo', followed.neededBy[0] ?? null, message);
  return { raise: { ...followed, told: true }, notice: { ...notice, undoCommand: followed.undoCommand } };
}

export function allSafe(scene: Scene, formerReaders: readonly string[]): string {
  const { readers } = scene;
  const names = namesOf(readers);
  const verdict = names
    ? `${names} would be safe under the old limits`
    : 'No group that Tideline guards needs it';
  return `${verdict}${notCheckedClause(unseenReaders(scene, formerReaders))}.`;
}
