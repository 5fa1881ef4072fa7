import type { HoldRules } from '../../model/raise';
import type { SubscriptionAssessment } from '../../model/subscription';
import type { Scene } from '../raises/scene';
import { isMissing, namesOf, pinnedAboveDefaults, safetyUnder, unseenReaders } from '../raises/scene';
import type { HoldTurn } from './hold-turn';
import { mayStartHold, wouldSoonNeedStep } from './timing';

/** Notes who needs the hold, and gives those of them that can be seen. */
export function followNeeds(turn: HoldTurn, scene: Scene): SubscriptionAssessment[] {
  const { hold } = turn;
  const { atRisk, unknown, objection } = safetyUnder(scene, hold.base);
  const unsure = hold.heldFor.filter(
    (group) => isMissing(scene, group) || unknown.some((reader) => reader.group === group),
  );
  hold.heldFor = [...new Set([...unsure, ...atRisk.map(({ group }) => group)])];
  hold.waitsFor = turn.holdsTopic ? objection : null;
  if (atRisk.length > 0) hold.boughtUntil = null;
  return atRisk;
}

/** A release that a person asks for waits only until the known readers are safe. Tideline's own needs more. */
export function releaseIfDue(
  turn: HoldTurn,
  scene: Scene,
  { automatic }: HoldRules,
  atRisk: readonly SubscriptionAssessment[],
): void {
  const { hold } = turn;
  if (automatic && atRisk.length > 0 && !atRisk.some(mayStartHold)) {
    const names = namesOf(atRisk);
    const message = `only dormant readers still need it: ${names}. Retire them if they need nothing`;
    turn.obstruct({ kind: 'unseen-reader', message }, 'release the hold on');
  }
  if (hold.waitsFor !== null) return;
  if (hold.releaseAskedBy === null) {
    const isDue = automatic && scene.cluster.sampledAt >= (hold.boughtUntil ?? 0);
    if (!isDue || scene.readers.some((reader) => wouldSoonNeedStep(scene, reader, hold.base))) return;
    const unseen = unseenReaders(scene, hold.heldFor);
    if (unseen.length > 0) {
      const message = `it cannot tell what is unread for ${unseen.join('; ')}. Release it yourself if they need nothing`;
      turn.obstruct({ kind: 'unseen-reader', message }, 'release the hold on');
      return;
    }
  }
  // Nobody looks over this write, so a default that cannot be seen is taken as lowered.
  turn.intend(pinnedAboveDefaults(scene, hold.base, 0));
}
