import type { TrueLoss } from '@tideline/lab/simulated';
import { overlaps } from './circumstances';
import { byDecision, type Excuse, hadNoCommit, isDormant, isLikeItsOwnPurge } from './excuses';
import type { Judge } from './judgement';
import { type Look, type ReaderHistory, shareBehind } from './reader-history';

const POLLS_PER_SAVE = 20;

export function checkLossesKept(reader: ReaderHistory, judge: Judge): void {
  const { world, subject } = reader;
  const promise = 'Every loss is kept';
  for (const loss of reader.losses) {
    const { at, partition, from, cause } = loss;
    const last = reader.rememberedBefore(at).at(-1);
    const foundAt = world.trace.polls.find((poll) => poll.at > at && couldBeFound(reader, loss, poll.at))?.at;
    if (foundAt === undefined || foundAt > world.trace.endAt - 2 * world.stallMs) continue;
    const excuse = whyUnrecorded(reader, loss, last);
    // Nobody can know of records that came and went with their topic between two polls.
    const to = cause === 'topic-deleted' ? least(loss.to, lastKnownEnd(reader, loss, foundAt)) : loss.to;
    const missing = firstUnrecorded(reader, partition, from, to);
    if (missing !== null && excuse) judge.excuse(excuse);
    if (excuse || from >= to) continue;
    const what = `offset ${missing} of partition ${partition} was deleted unread (${cause}), and is in no loss record`;
    judge.expect(missing === null, { promise, at, subject, what });
    if (missing !== null) continue;

    const silence = wasToldOf(reader, loss) ? null : whyUntold(reader, loss, foundAt);
    if (silence) judge.excuse(silence);
    else
      judge.expect(wasToldOf(reader, loss), {
        promise,
        at,
        subject,
        what: `nobody was told of the loss on partition ${partition}`,
      });
  }
}

/** An agent that is killed has saved each log's end within its last 20 polls. */
function lastKnownEnd(reader: ReaderHistory, { at, partition }: TrueLoss, foundAt: number): bigint {
  const looks = reader.rememberedBefore(at);
  const savedAt = looks.at(-POLLS_PER_SAVE - 1)?.at ?? -Infinity;
  const look = overlaps(reader.world.agentDown, savedAt, foundAt)
    ? looks.at(-POLLS_PER_SAVE - 1)
    : looks.at(-1);
  return BigInt(look?.partitions[partition]?.end ?? 0);
}

function least(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

function couldBeFound(reader: ReaderHistory, { cause }: TrueLoss, pollAt: number): boolean {
  if (overlaps(reader.world.forgotten, pollAt, pollAt)) return false;
  return cause === 'topic-deleted' || reader.known.some((look) => look.at === pollAt);
}

function firstUnrecorded(
  { records }: ReaderHistory,
  partition: number,
  from: bigint,
  to: bigint,
): bigint | null {
  const ranges = records.flatMap((record) => record.ranges).filter((range) => range.partition === partition);
  let next = from;
  for (const range of ranges.sort((a, b) => Number(a.from - b.from))) {
    if (range.from <= next && next < range.to) next = range.to;
  }
  return next < to ? next : null;
}

function whyUnrecorded(reader: ReaderHistory, loss: TrueLoss, last: Look | undefined): Excuse | null {
  const { at, partition, from } = loss;
  const next = reader.known.find((look) => look.at > at && couldBeFound(reader, loss, look.at))?.partitions[
    partition
  ];
  if (next && next.commit !== null && next.commit <= from) return null;
  if (!last) return reader.plan.habit === 'never-commits' ? 'unguarded' : 'out-of-sight';
  if (hadNoCommit(reader, loss)) return 'no-commit';
  if (isLikeItsOwnPurge(reader, loss)) return 'like-its-own-purge';
  const seen = last.partitions[partition];
  // After a rewind, what it loses lies before its last seen commit.
  if (!seen || from < (seen.commit ?? 0)) return 'looked-well';
  const waitedMs = last.at - (seen.oldestUnreadAt ?? last.at);
  const isBehind =
    waitedMs > reader.world.stallMs + 2 * reader.world.pollMs ||
    shareBehind({ ...last, partitions: [seen] }) > 0.55;
  return isBehind ? null : 'looked-well';
}

function wasToldOf(reader: ReaderHistory, { at }: TrueLoss): boolean {
  const began = reader.troubleBegan(at);
  return reader.mentions.some((mention) => mention.says === 'loss' && mention.at > began);
}

function whyUntold(reader: ReaderHistory, loss: TrueLoss, foundAt: number): Excuse | null {
  const { world } = reader;
  const decision = byDecision(reader, foundAt - world.pollMs, foundAt + 2 * world.stallMs);
  if (decision) return decision;
  // Someone saw it on the dashboard before a message was due.
  const began = reader.troubleBegan(loss.at);
  const recordedAt = reader.losses.find(({ at }) => at > began)?.at ?? loss.at;
  const decisions = world.actionsBetween(recordedAt, foundAt + 2 * world.stallMs);
  if (world.silences(reader.group, false).length > 0 && decisions.some(({ kind }) => kind === 'acknowledge'))
    return 'acknowledged';
  // A message is sent again once its receiver works, unless its alert has ended by then.
  const backAt = world
    .receiverTrouble('chat')
    .find((span) => overlaps([span], recordedAt, foundAt + world.stallMs))?.to;
  if (backAt !== undefined && endsBy(reader, recordedAt, backAt + world.resendMs)) return 'receiver-down';
  if (overlaps(world.forgotten, foundAt, foundAt + world.stallMs)) return 'out-of-sight';
  const wasListed = world.mentions.some(({ subject }) => subject === reader.subject);
  if (isDormant(reader, foundAt) && wasListed) return 'dormant';
  const last = reader.knownBefore(loss.at).at(-1);
  return loss.to - loss.from === 1n && last?.poll.transactionsHappened ? 'markers' : null;
}

/** The world ended, or a person dealt with the reader's alert. */
function endsBy(reader: ReaderHistory, from: number, to: number): boolean {
  const { world } = reader;
  return (
    to > world.trace.endAt ||
    byDecision(reader, from, to) !== null ||
    world.actionsBetween(from, to).some(({ kind }) => kind === 'acknowledge')
  );
}
