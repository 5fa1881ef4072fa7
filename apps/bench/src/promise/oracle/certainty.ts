import type { Judge } from './judgement';
import { type Look, type ReaderHistory, shareBehind } from './reader-history';

const promise = 'Certain is certain';

export function checkCertainty(reader: ReaderHistory, judge: Judge): void {
  const { subject, losses, records } = reader;
  for (const { partition, from, to, certainty, detectedAt, cause } of records.flatMap(
    ({ ranges }) => ranges,
  )) {
    if (certainty !== 'certain') continue;
    const at = detectedAt + reader.world.trace.plan.clockBehindMs;
    const happened = losses.some((loss) => loss.partition === partition && loss.from < to && from < loss.to);
    if (!happened && cause === 'topic-deleted' && resumedJustBefore(reader, at)) {
      judge.excuse('sudden-change');
      continue;
    }
    judge.expect(happened, {
      promise,
      at,
      subject,
      what: `the certain loss of ${from} to ${to} on partition ${partition} did not happen`,
    });
  }
  if (losses.length === 0) checkQuiet(reader, judge);
}

function resumedJustBefore({ world, group }: ReaderHistory, at: number): boolean {
  return world
    .actionsBetween(at - 3 * world.pollMs, at)
    .some((action) => action.kind === 'resume' && action.group === group);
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

function checkQuiet(reader: ReaderHistory, judge: Judge): void {
  const { world, subject, group, looks, records } = reader;
  const { judgement } = judge;
  const pages = reader.pages.filter(({ says }) => says === 'risk' || says === 'loss');
  const own = world.trace.actions.filter(
    (action) => 'group' in action && action.group === group && action.kind !== 'join',
  );
  const joinedAt = world.trace.actions.find((action) => action.kind === 'join' && action.group === group)?.at;
  const [first, last] = [looks[0], looks.at(-1)];
  if (!first || !last) return;
  const at = pages[0]?.at ?? last.at;

  if (own.length === 1 && own[0]?.kind === 'replay' && own[0].at > first.at) {
    judgement.safeReplays += 1;
    judgement.safeReplaysPaged += Number(pages.length > 0);
  }
  const meddledWith = world.trace.actions.some(
    (action) =>
      (action.kind === 'delete-records' || action.kind === 'delete-topic' || action.kind === 'abort') &&
      action.topic === reader.topic,
  );
  const wasDeleted = own.some(({ kind }) => kind === 'delete-group');
  if (
    reader.plan.habit === 'purges' &&
    !meddledWith &&
    !wasDeleted &&
    looks.every((look) => shareBehind(look) < 0.5)
  ) {
    judge.expect(records.length === 0, {
      promise,
      at: records[0]?.openedAt ?? at,
      subject,
      what: 'a reader that purges what it has read got a loss',
    });
  }
  // One that begins at the start of a full log is truly at risk until it has read on.
  const beganAtTheEdge =
    reader.plan.from === 'earliest' && first.at - (joinedAt ?? -Infinity) < world.stallMs;
  if (beganAtTheEdge || !looks.every(commitsKeepUp)) return;
  judgement.healthyReaderMs += looks.length * world.pollMs * world.trace.shrink;
  // A group that was deleted is no longer a healthy reader.
  const needless = pages.filter((page) => page.at <= last.at + world.pollMs).length;
  if (hidesItsPosition(reader)) judgement.pagesForAborted += needless;
  else judgement.falsePages += needless;
  if (own.length > 0 || hidesItsPosition(reader)) return;
  judge.expect(pages.length === 0, { promise, at, subject, what: 'a reader that keeps up was paged for' });
}

/** Without members, a reader that stays short of aborted records looks just like one that has stopped, and the promise pages for it. */
function hidesItsPosition({ looks, world, topic }: ReaderHistory): boolean {
  return (
    looks.some(({ hasMembers }) => !hasMembers) &&
    world.trace.actions.some((action) => action.kind === 'abort' && action.topic === topic)
  );
}
