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
    if (!leader.seen) continue;
    const wasMitigated = stages
      .slice(0, index)
      .some((graver) => graver.open?.state === 'firing' && isMitigation(graver.seen));
    const joined = speakFor(leader.seen, leader.open, milder);
    // "Mitigated" has just said that the trouble goes on, so what is left of it waits as a reminder would.
    const waits = index > 0 && (wasMitigated || leader.open?.state === 'pending');
    const mayFire = (activeAt: number): boolean => Math.abs(now - activeAt) >= policy.settings.repeatMs;
    seen.set(joined.key, waits && joined.state === 'active' ? { ...joined, mayFire } : joined);
  }
  return [...seen.values()];
}

function goesOn({ seen, open }: Stage): boolean {
  if (seen?.state === 'held' && seen.recovering && open?.state === 'pending') return false;
  return seen ? seen.state === 'active' || seen.state === 'held' : open !== undefined;
}

function isMitigation(seen: Observation | undefined): boolean {
  return seen?.state === 'cleared' && seen.resolution === 'mitigated';
}

function speakFor(
  leader: Observation,
  open: TrackedAlert | undefined,
  milder: readonly Stage[],
): Observation {
  const active = milder.flatMap(({ seen }) => (seen?.state === 'active' ? seen : []));
  const covers = active.map(({ paging }) => paging.kind);
  if (leader.state !== 'active') return leader;
  const joined: Active = { ...leader, covers };
  if (active.length > 0) joined.mayFire = () => true;
  if (leader.paging.exemption !== null && active.some(({ paging }) => paging.exemption === null))
    joined.paging = { ...leader.paging, exemption: null, callsRoll: false };
  const earlier = open ? undefined : milder.find((stage) => stage.open)?.open;
  if (!earlier) return joined;
  // A page for a stall was no page for a deadline.
  const isUrgent = leader.paging.exemption === null;
  return { ...joined, continues: earlier.key, worse: isUrgent ? 'page' : (leader.worse ?? 'message') };
}
