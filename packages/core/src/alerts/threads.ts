import type { TrackedAlert } from './alert';
import { type Active, type Observation, readerKey, subscriptionKey } from './observation';
import type { AlertPolicy } from './settings';

/** The stages of one trouble, the gravest first. */
const CONCERNS = ['data', 'age', 'stall'];

interface Stage {
  seen: Observation | undefined;
  open: TrackedAlert | undefined;
}

/**
 * One trouble is one thread of messages. Of a subscription's stages only the gravest has an alert. It takes over the
 * alert of a milder one, pages if that would, and goes wherever that is routed.
 */
export function joinThreads(
  observations: readonly Observation[],
  alerts: readonly TrackedAlert[],
  now: number,
  policy: AlertPolicy,
): Observation[] {
  const seen = new Map(observations.map((observation) => [observation.key, observation]));
  const open = new Map(alerts.map((alert) => [alert.key, alert]));
  const subjects = [
    ...alerts,
    ...observations.flatMap((each) => (each.state === 'active' ? each.subject : [])),
  ];
  for (const subject of new Map(subjects.map((each) => [readerKey(each), each])).values()) {
    const keys = CONCERNS.map((concern) => subscriptionKey(concern, subject));
    const stages = keys.map((key) => ({ seen: seen.get(key), open: open.get(key) }));
    const index = stages.findIndex(goesOn);
    const leader = stages[index];
    if (!leader) continue;
    const milder = stages.slice(index + 1);
    for (const key of keys.slice(index + 1)) seen.delete(key);
    if (leader.seen?.state !== 'active') continue;
    let joined = speakFor(leader.seen, leader.open, milder);
    const ending = leader.open
      ? undefined
      : stages.slice(0, index).find(({ open }) => open?.state === 'firing');
    if (ending?.open && !joined.continues && easesInto(joined, ending)) {
      seen.delete(ending.open.key);
      joined = { ...joined, continues: ending.open.key };
    } else if (index > 0 && wasToldOf(joined, ending?.open ?? leader.open)) {
      // The graver alert's end has just spoken of it, so it waits as a reminder would.
      joined = { ...joined, mayFire: (activeAt) => Math.abs(now - activeAt) >= policy.settings.repeatMs };
    }
    seen.set(joined.key, joined);
  }
  return [...seen.values()];
}

function goesOn({ seen, open }: Stage): boolean {
  if (seen?.state === 'held' && seen.recovering && open?.state === 'pending') return false;
  return seen ? seen.state === 'active' || seen.state === 'held' : open !== undefined;
}

/** A loss keeps its own alert. "Mitigated" says enough of a stall, unless that would end a page that a rule asked for. */
function easesInto({ paging }: Active, { seen }: Stage): boolean {
  if (seen?.state !== 'cleared') return false;
  return seen.resolution === 'recovered' || (seen.resolution === 'mitigated' && paging.exemption === null);
}

function wasToldOf({ paging, covers = [] }: Active, earlier: TrackedAlert | undefined): boolean {
  if (!earlier || (paging.exemption === null && !earlier.pages)) return false;
  return [paging.kind, ...covers].every((kind) => kind === earlier.kind || earlier.covers.includes(kind));
}

function speakFor(leader: Active, open: TrackedAlert | undefined, milder: readonly Stage[]): Active {
  const active = milder.flatMap(({ seen }) => (seen?.state === 'active' ? seen : []));
  const stall = active.find(({ stalledSince }) => stalledSince !== undefined);
  const covers = active.map(({ paging }) => paging.kind);
  const joined: Active = { ...leader, covers, stalledSince: (stall ?? leader).stalledSince };
  if (active.length > 0) joined.mayFire = () => true;
  if (leader.paging.exemption !== null && active.some(({ paging }) => paging.exemption === null))
    joined.paging = { ...leader.paging, exemption: null, callsRoll: false };

  const worseBy = ({ paging }: Active): Active['worse'] =>
    paging.exemption === null ? 'page' : (leader.worse ?? 'message');
  const earlier = open ? undefined : milder.find((stage) => stage.open)?.open;
  // A page for a stall was no page for a deadline.
  if (earlier) return { ...joined, continues: earlier.key, worse: worseBy(leader) };
  // Whoever acknowledged it saw a reader that was still reading.
  const isUnseen =
    stall &&
    open?.stalledSince === null &&
    (stall.stalledSince ?? 0) > (open.acknowledgement?.at ?? Infinity);
  return isUnseen ? { ...joined, worse: worseBy(stall) } : joined;
}
