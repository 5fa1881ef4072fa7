import type { TruePosition } from '@tideline/lab/simulated';
import { clockWasSlowUnseen } from './excuses';
import type { Judge } from './judgement';
import { hasCommit, type Look, type ReaderHistory } from './reader-history';

const promise = 'Green is checked';
const NAMES_A_DOUBT = /marker/;

export function checkGreen(reader: ReaderHistory, judge: Judge): void {
  const { subject, group } = reader;
  for (const [index, look] of reader.seen.entries()) {
    const { at, verdict, poll } = look;
    // Members and commits are read a moment before the truth is taken.
    const before = reader.seen[index - 1];
    if (!before || at - before.at > 2 * reader.world.pollMs) continue;
    if (!verdict && [before, look].every((one) => one.hasMembers || hasCommit(one))) {
      const isNamed = poll.caveats.some((caveat) => caveat.includes(group) || caveat.includes('coordinator'));
      judge.expect(isNamed, {
        promise,
        at,
        subject,
        what: 'a reader was neither assessed nor named as a blind spot',
      });
    }
    if (verdict?.status !== 'ok' || NAMES_A_DOUBT.test(verdict.sentence)) continue;
    // A commit that was read a second time can be newer than the truth that was taken.
    const justChanged = reader.world
      .actionsBetween(before.at, at)
      .some((action) => 'group' in action && action.group === group);
    const justReset =
      reader.plan.reset === 'latest' && reader.losses.some((loss) => before.at < loss.at && loss.at <= at);
    if (justChanged || justReset) continue;
    const doomed = look.partitions.find((position) => isDoomed(reader, look, position));
    judge.expect(!doomed || clockWasSlowUnseen(reader, at), {
      promise,
      at,
      subject,
      what: `"${verdict.sentence}" left out partition ${doomed?.partition}`,
    });
  }
}

/** It has lost records behind its commit, or stands still on records that retention.ms takes within two polls. */
function isDoomed(
  { losses, world }: ReaderHistory,
  look: Look,
  { partition, position, commit, start, oldestUnreadAt }: TruePosition,
): boolean {
  const mine = losses.filter((loss) => loss.partition === partition);
  if (commit !== null && mine.some(({ at, from, to }) => at < look.at && from >= commit && to <= start))
    return true;
  const isOld = look.at - (oldestUnreadAt ?? look.at) > 0.9 * look.retentionMs;
  return (
    isOld &&
    mine.some(
      ({ at, from, cause }) =>
        cause === 'retention.ms' &&
        from <= position &&
        look.at < at &&
        at < look.at + 2 * world.pollMs &&
        !world.actionsBetween(look.at, at).some(({ kind }) => kind === 'limits'),
    )
  );
}
