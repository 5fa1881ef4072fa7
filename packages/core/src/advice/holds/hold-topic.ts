import type { Hold, HoldNote } from '../../model/raise';
import { compareByTimeLeft } from '../../reader/ranking';
import { settingsIn } from '../raises/scene';
import type { HoldContext } from './follow-hold';
import { followHold } from './follow-hold';
import { HoldTurn } from './hold-turn';
import { newHold, whyNoHold } from './new-hold';
import { reconcile } from './reconcile';
import { needsStep } from './timing';

export interface TopicHolds {
  turns: HoldTurn[];
  note: HoldNote | null;
}

function isFresh({ state, asked, intents }: Hold): boolean {
  return state === 'requested' && asked !== null && intents.length === 0;
}

/** Takes a topic's open holds, oldest first. One stands at a time, and a person's request takes over from it. */
export function holdTopic(context: HoldContext, holds: readonly Hold[], newId: () => string): TopicHolds {
  const { scene } = context;
  const now = scene.cluster.sampledAt;
  const present = settingsIn(scene);
  const turns = holds.map((hold) => new HoldTurn(hold, now));
  if (!present) return { turns, note: null };

  const standing = turns.findLast(({ hold }) => !isFresh(hold));
  for (const turn of turns)
    if (turn !== standing && !isFresh(turn.hold)) turn.end('ended', 'A later hold took it over.');
  if (standing) reconcile(standing, scene, present);
  let current = standing?.isOver ? undefined : standing;

  const request = turns.find(({ hold }) => isFresh(hold) && hold.endedAt === null);
  if (request && !current?.isRequest) {
    const carried = current && current.hold.state !== 'stopped' ? current.hold : null;
    Object.assign(request.hold, {
      base: carried?.base ?? present,
      applied: present,
      intents: carried?.intents ?? [],
    });
    if (carried) request.hold.heldFor = carried.heldFor;
    if (carried?.boughtUntil)
      request.hold.boughtUntil = Math.max(carried.boughtUntil, now) + (request.hold.asked?.buysMs ?? 0);
    current?.end('ended', `Hold ${request.hold.id} took it over.`);
    current = request;
  }

  if (!current && scene.policy.cluster.holds?.automatic && whyNoHold(scene.cluster, scene.topic) === null) {
    const [subscription] = scene.readers.filter((reader) => needsStep(scene, reader)).sort(compareByTimeLeft);
    if (subscription) {
      current = new HoldTurn(newHold({ ...scene, subscription }, null, newId(), now), now);
      turns.push(current);
    }
  }
  return { turns, note: current ? followHold(current, context, present) : null };
}
