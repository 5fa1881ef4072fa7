import type { Hold, HoldNote, HoldRules, LimitSettings } from '../../model/raise';
import type { SubscriptionAssessment } from '../../model/subscription';
import { formatDuration, formatInstant, MINUTE } from '../../text/duration';
import { limitsIn } from '../disk-cost';
import type { Scene } from '../raises/scene';
import { safetyUnder } from '../raises/scene';
import type { Grant } from './bounds';
import { Bounds } from './bounds';
import type { DiskBudget } from './disk-budget';
import type { HoldTurn } from './hold-turn';
import { whyNoHold } from './new-hold';
import { followNeeds, releaseIfDue } from './release';
import { aimOf, mayStartHold, needsStep } from './timing';

/** Whoever asked has long since done something else. */
const REQUEST_LASTS = { ms: 10 * MINUTE, polls: 3 };

export interface HoldContext {
  scene: Scene;
  budget: DiskBudget;
  /** Who marked the topic's raise as permanent. */
  permanentBy: string | null;
}

/** Decides a hold's next step. Call it after `reconcile`. Gives what the topic's alerts say of it. */
export function followHold(turn: HoldTurn, context: HoldContext, present: LimitSettings): HoldNote | null {
  const { hold } = turn;
  const { scene, budget } = context;
  const rules = scene.policy.cluster.holds;
  endIfPointless(turn, context);
  if (turn.isOver || hold.state === 'stopped' || !rules) return null;

  const bounds = new Bounds(scene, present, rules, budget);
  const atRisk = followNeeds(turn, scene);
  const held = scene.readers.filter((reader) => atRisk.includes(reader) && mayStartHold(reader));
  const own = scene.readers.filter(({ group }) => group === hold.group);
  hold.lastsUntil = bounds.lastsUntil(held.length > 0 ? held : own);

  const needy = rules.automatic ? scene.readers.filter((reader) => needsStep(scene, reader)) : [];
  const asked = hold.state === 'requested' ? hold.asked : null;
  if (asked) {
    const wishes = own.map((reader) => ({ reader, leftMs: (reader.headroomMs ?? 0) + asked.buysMs }));
    raise(turn, bounds.grant(wishes, true), context);
  } else if (needy.length > 0) {
    raise(
      turn,
      bounds.grant(
        needy.map((reader) => ({ reader, leftMs: aimOf(scene, reader) })),
        false,
      ),
      context,
    );
  } else if (turn.holdsTopic) {
    releaseIfDue(turn, scene, rules, atRisk);
  }
  return turn.isOver ? null : noteOf(turn, rules, needy);
}

function raise(turn: HoldTurn, { to, obstacle }: Grant, { scene, budget }: HoldContext): void {
  const { hold } = turn;
  if (!to) {
    turn.obstruct(obstacle ?? { kind: 'refused', message: 'no raise of its limits would move the deadline' });
    return;
  }
  if (turn.isRequest) hold.obstacle = obstacle;
  else if (hold.obstacle?.kind !== 'refused') hold.obstacle = null;
  budget.book(scene.topic, limitsIn(to));
  turn.intend(to);
}

function endIfPointless(turn: HoldTurn, { scene, permanentBy }: HoldContext): void {
  const { hold, holdsTopic, isRequest } = turn;
  const { cluster, topic, policy } = scene;
  const refusal = whyNoHold(cluster, topic);
  const waitedMs = cluster.sampledAt - hold.openedAt;
  if (turn.isOver) return;
  if (permanentBy !== null && holdsTopic) {
    turn.end(
      'ended',
      `${permanentBy} marked the raise on ${hold.topic} as permanent, so Tideline no longer holds it.`,
      'holdEnded',
    );
  } else if (refusal !== null && hold.state !== 'stopped') {
    const stays = holdsTopic ? ' The limits stay raised.' : '';
    turn.end(
      holdsTopic ? 'ended' : 'refused',
      `${refusal}${stays}`,
      holdsTopic ? 'holdEnded' : 'holdRefused',
    );
  } else if (isRequest && hold.releaseAskedBy !== null) {
    if (holdsTopic) hold.state = 'active';
    else turn.end('ended', `${hold.releaseAskedBy} withdrew it.`);
  } else if (isRequest && waitedMs > Math.max(REQUEST_LASTS.ms, REQUEST_LASTS.polls * policy.intervalMs)) {
    turn.obstruct({
      kind: 'refused',
      message: `it was asked for ${formatDuration(waitedMs)} ago, so ask again`,
    });
  } else if (!isRequest && !holdsTopic && !isStillWanted(scene, hold)) {
    turn.end(
      hold.state === 'requested' ? 'ended' : hold.state,
      hold.state === 'requested' ? 'It was not needed after all.' : hold.summary,
    );
  }
}

/** A hold that was stopped or refused stays open while its trouble lasts, so that no new one starts. */
function isStillWanted(scene: Scene, { base }: Hold): boolean {
  if (!scene.policy.cluster.holds?.automatic) return false;
  const { atRisk, unknown } = safetyUnder(scene, base);
  const endangered = scene.readers.filter((reader) => reader.risk !== 'ok' || needsStep(scene, reader));
  return [...atRisk, ...unknown, ...endangered].some(mayStartHold);
}

function noteOf(turn: HoldTurn, rules: HoldRules, needy: readonly SubscriptionAssessment[]): HoldNote | null {
  const { obstacle, lastsUntil, topic } = turn.hold;
  const isBlocked =
    obstacle !== null && needy.length > 0 && (turn.change === null || obstacle.kind === 'refused');
  if (isBlocked) {
    const isBound = obstacle.kind === 'max-retention' || obstacle.kind === 'max-disk';
    return {
      sentence: `Tideline cannot hold ${topic}${turn.holdsTopic ? ' any longer' : ''}: ${obstacle.message}.`,
      pagesFor: isBound ? needy.map(({ group }) => group) : [],
    };
  }
  if (!turn.holdsTopic || lastsUntil === null) return null;
  const how = rules.automatic ? 'can extend it' : 'can be asked to extend it';
  return {
    sentence: `Tideline has a hold on ${topic}, and ${how} until about ${formatInstant(lastsUntil)}. The reader must be back by then.`,
    pagesFor: [],
  };
}
