import type { Judge } from './judgement';
import { type ReaderHistory, shareBehind } from './reader-history';

const promise = 'Certain is certain';

export function checkCertainty(reader: ReaderHistory, judge: Judge): void {
  const { subject, losses, records } = reader;
  const ranges = records
    .flatMap((record) => record.ranges)
    .filter(({ certainty }) => certainty === 'certain');
  for (const { partition, from, to, detectedAt, cause } of ranges) {
    // A loss that goes on by another cause is one loss.
    if (ranges.some((earlier) => earlier.partition === partition && earlier.to === from)) continue;
    const runTo = ranges.reduce(
      (end, next) => (next.partition === partition && next.from === end ? next.to : end),
      to,
    );
    const at = detectedAt + reader.world.trace.plan.clockBehindMs;
    const happened = losses.some(
      (loss) => loss.partition === partition && loss.from < runTo && from < loss.to,
    );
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
  if (losses.length === 0 && reader.plan.habit === 'purges') checkPurger(reader, judge);
}

function resumedJustBefore({ world, group }: ReaderHistory, at: number): boolean {
  return world
    .actionsBetween(at - 3 * world.pollMs, at)
    .some((action) => action.kind === 'resume' && action.group === group);
}

function checkPurger(reader: ReaderHistory, judge: Judge): void {
  const { world, subject, group, topic, looks, records } = reader;
  const meddledWith = world.trace.actions.some((action) =>
    'topic' in action
      ? action.topic === topic && ['delete-records', 'delete-topic', 'abort'].includes(action.kind)
      : action.kind === 'delete-group' && action.group === group,
  );
  if (meddledWith || looks.length === 0 || looks.some((look) => shareBehind(look) >= 0.5)) return;
  judge.expect(records.length === 0, {
    promise,
    at: records[0]?.openedAt ?? world.trace.endAt,
    subject,
    what: 'a reader that purges what it has read got a loss',
  });
}
