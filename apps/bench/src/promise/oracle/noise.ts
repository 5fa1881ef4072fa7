import type { Action, Timed } from '../plan';
import { sawADeletion } from './excuses';
import type { Judge } from './judgement';
import { type Look, type ReaderHistory, shareBehind } from './reader-history';

const UPSETS: readonly Action['kind'][] = ['crash', 'hang', 'stick', 'slow-down', 'replay', 'delete-group'];

/** Counts the pages for a reader that was well, and for a replay that was safe. */
export function checkNoise(reader: ReaderHistory, judge: Judge): void {
  const { world, subject, group, looks } = reader;
  const { judgement } = judge;
  const [first] = looks;
  if (!first || reader.losses.length > 0) return;
  const pages = reader.pages.filter(({ says }) => says === 'risk' || says === 'loss');
  const [join, ...own] = world.trace.actions.filter((action) => 'group' in action && action.group === group);

  const [only] = own;
  if (own.length === 1 && only?.kind === 'replay' && only.at > first.at && wasSafe(reader, only.at)) {
    judgement.safeReplays += 1;
    if (pages[0]) judgement.needlessPages.push({ at: pages[0].at, subject, kind: 'replay' });
  }

  // One that begins at the start of a full log is truly at risk until it has read on.
  const beganAtTheEdge =
    reader.plan.from === 'earliest' && first.at - (join?.at ?? -Infinity) < world.stallMs;
  if (beganAtTheEdge || !looks.every(commitsKeepUp)) return;
  judgement.healthyReaderMs +=
    looks.filter(({ at }) => isInOrder(own, at)).length * world.pollMs * world.trace.shrink;
  const kind = hidesItsPosition(reader) ? 'aborted' : 'false';
  for (const { at } of pages) if (isInOrder(own, at)) judgement.needlessPages.push({ at, subject, kind });
  if (own.length > 0 || kind === 'aborted') return;
  judge.expect(pages.length === 0, {
    promise: 'Certain is certain',
    at: pages[0]?.at ?? first.at,
    subject,
    what: 'a reader that keeps up was paged for',
  });
}

function isInOrder(own: readonly Timed<Action>[], at: number): boolean {
  const last = own.findLast(
    (action) => action.at <= at && (action.kind === 'resume' || UPSETS.includes(action.kind)),
  );
  return last === undefined || last.kind === 'resume';
}

/**
 * Its commits had left each segment a whole retention check before that went, so it owed nothing to luck.
 * Where the cluster hides its segments, only a deletion can have shown that.
 */
function wasSafe(reader: ReaderHistory, replayedAt: number): boolean {
  const { looks, world, topic } = reader;
  const { showsBrokers, topics } = world.trace.plan;
  const hidesSegments = !showsBrokers || topics.some(({ name, tiered }) => name === topic && tiered);
  if (hidesSegments && !looks[0]?.partitions.every((one) => sawADeletion(reader, one.partition, replayedAt)))
    return false;
  const marginMs = world.trace.plan.retentionCheckIntervalMs / world.trace.shrink + world.pollMs;
  const since = looks.filter(({ at }) => at > replayedAt);
  return since.every(({ at, partitions }) =>
    since
      .filter((later) => at < later.at && later.at <= at + marginMs)
      .every((later) =>
        partitions.every(
          ({ partition, commit }) => (commit ?? Infinity) >= (later.partitions[partition]?.start ?? 0),
        ),
      ),
  );
}

/** Its commits, which are all that Tideline can see, stayed in the newer half of the log. */
function commitsKeepUp(look: Look): boolean {
  return (
    shareBehind(look) < 0.5 &&
    look.partitions.every(
      ({ commit, position, start, end }) => position - (commit ?? start) <= (end - start) / 2 + 100,
    )
  );
}

/** Without members, a reader that stays short of aborted records looks just like one that has stopped, and the promise pages for it. */
function hidesItsPosition({ looks, world, topic }: ReaderHistory): boolean {
  return (
    looks.some(({ hasMembers }) => !hasMembers) &&
    world.trace.actions.some((action) => action.kind === 'abort' && action.topic === topic)
  );
}
