import type { Hold, LimitSettings } from '../../model/raise';
import { formatInstant } from '../../text/duration';
import { areAsExpected, describeChange, raisedLimits, undone } from '../../topic/limit-settings';
import { allSafe } from '../raises/follow-raise';
import type { Scene } from '../raises/scene';
import type { HoldTurn } from './hold-turn';

/** A broker can be a poll late in showing a change, but not this many. */
const MOST_UNSEEN_SENDS = 3;

/** For a hold whose change has been sent. `failure` is null if the broker had no objection. */
export function afterSend(hold: Hold, failure: string | null): Hold {
  return { ...hold, sendFailure: failure, unseenSends: failure === null ? hold.unseenSends + 1 : 0 };
}

/** Finds out from the topic's limits what became of the changes that were sent, and whether someone else has been at them. */
export function reconcile(turn: HoldTurn, scene: Scene, present: LimitSettings): void {
  const { hold } = turn;
  const { topic, applied, intents, sendFailure } = hold;
  if (hold.state === 'stopped') return;
  const isUntouched = areAsExpected(present, applied);
  const isOwn = !isUntouched && intents.some((intent) => areAsExpected(present, intent));
  const wasHolding = turn.holdsTopic;
  const isForeign = !isUntouched && !isOwn && (wasHolding || intents.length > 0);
  const change = describeChange(applied, present);
  hold.sendFailure = null;
  if (isForeign || (isUntouched && hold.unseenSends >= MOST_UNSEEN_SENDS)) {
    Object.assign(hold, { state: 'stopped', lastsUntil: null, waitsFor: null });
    const what = isForeign
      ? `Someone else changed ${change || 'the limits'}`
      : "Something keeps undoing Tideline's change";
    turn.tell('holdStopped', `${what} on ${topic}. Tideline leaves that value, and has stopped its hold.`);
    return;
  }

  hold.base = wasHolding || isOwn ? undone(hold.base, present) : present;
  hold.applied = present;
  const isRelease =
    wasHolding &&
    intents.some(
      (intent) => raisedLimits(intent, applied).length > 0 && (!isOwn || areAsExpected(present, intent)),
    );
  if (isOwn && isRelease) {
    turn.end(
      'released',
      `Tideline released its hold on ${topic}, and put ${change}. ${allSafe(scene, hold.heldFor)}`,
      'holdReleased',
    );
  } else if (isOwn) {
    const asker = hold.state === 'requested' && hold.asked ? `, as ${hold.asked.author} asked` : '';
    const short =
      hold.obstacle && hold.obstacle.kind !== 'refused' && asker
        ? ` Mind that ${hold.obstacle.message}.`
        : '';
    const deadlineAt = scene.readers.find(({ group }) => group === hold.group)?.earliestLossAt;
    const deadline = deadlineAt ? ` The deadline of ${hold.group} is now ${formatInstant(deadlineAt)}.` : '';
    Object.assign(hold, { state: 'active', intents: [], unseenSends: 0, obstacle: null });
    turn.tell(
      wasHolding ? 'holdExtended' : 'holdApplied',
      `Tideline ${wasHolding ? 'extended its hold on' : 'holds'} ${topic}${asker}: it raised ${change}.${deadline}${short}`,
    );
  } else if (sendFailure !== null) {
    turn.obstruct({ kind: 'refused', message: sendFailure }, isRelease ? 'release the hold on' : undefined);
  }
}
