import { DAY, groupBy } from '@tideline/core';
import type { TrueLoss } from '@tideline/lab/simulated';
import { overlaps } from './circumstances';
import type { ReaderHistory } from './reader-history';

/** Where the promise lets Tideline stay off the pager, and then what it cannot see or foresee. */
export const EXCUSES = [
  'silenced',
  'acknowledged',
  'retired',
  'dormant',
  'named-while-idle',
  'markers',
  'no-commit',
  'unguarded',
  'out-of-sight',
  'sudden-change',
  'size-limit-unseen',
  'slow-clock-unseen',
  'receiver-down',
  'looked-well',
  'like-its-own-purge',
] as const;
export type Excuse = (typeof EXCUSES)[number];

/** A person's word that they do not want to hear of it, at some time in the span. */
export function byDecision(reader: ReaderHistory, from: number, to: number): Excuse | null {
  const { world, group } = reader;
  if (overlaps(world.silences(group, false), from, to)) return 'silenced';
  const retired = world
    .actionsBetween(-Infinity, to)
    .findLast((action) => action.kind === 'retire' && action.group === group);
  if (!retired) return null;
  // It comes back once a poll has seen its commit move.
  const since = reader.knownBefore(from - world.pollMs).filter(({ at }) => at > retired.at);
  return reader.movesIn(since) ? null : 'retired';
}

export function isDormant(reader: ReaderHistory, at: number): boolean {
  if (reader.plan.outside || reader.wasSeenAlive(at)) return false;
  const { trace, pollMs } = reader.world;
  // After a forgotten stretch, the first sight is a later one.
  return [
    reader.known[0],
    reader.known.find((look) => !overlaps(reader.world.forgotten, look.at, look.at)),
  ].some((first) => {
    if (!first) return false;
    if (first.partitions.some(({ commit, start }) => commit !== null && commit < start)) return true;
    const appearedAt = reader.world
      .actionsBetween(-Infinity, at)
      .find((action) => action.kind === 'join' && action.group === reader.group)?.at;
    const before = trace.polls.findLast((poll) => poll.at < (appearedAt ?? -Infinity) + pollMs / 4);
    return before?.listedAllGroups === true;
  });
}

export function isLikeItsOwnPurge({ plan }: ReaderHistory, { cause }: TrueLoss): boolean {
  return plan.habit === 'purges' && cause === 'delete-records';
}

/** Only new records can show a slow clock, and none had been seen to arrive by then. */
export function clockWasSlowUnseen({ world: { trace, pollMs } }: ReaderHistory, at: number): boolean {
  if (trace.plan.clockBehindMs === 0) return false;
  const firstEnds = new Map<string, number>();
  const polls = trace.polls.filter((poll) => poll.at < at - 3 * pollMs);
  return polls
    .flatMap(({ sightings }) =>
      sightings.filter(({ visible }) => visible).flatMap(({ partitions }) => partitions),
    )
    .every(({ topic, partition, end }) => {
      const key = `${topic} ${partition}`;
      if (!firstEnds.has(key)) firstEnds.set(key, end);
      return firstEnds.get(key) === end;
    });
}

/**
 * Two polls in a row saw the size limit delete, since the limits last changed. A deletion tells nothing if the time
 * limit or a reader's purge could have made it.
 */
export function sizeLimitWasSeen(reader: ReaderHistory, by: number): boolean {
  const { world, topic } = reader;
  const changes = world
    .actionsBetween(-Infinity, by)
    .filter(
      (action) => (action.kind === 'limits' || action.kind === 'delete-records') && action.topic === topic,
    );
  const since = (changes.at(-1)?.at ?? -Infinity) + 2 * world.pollMs;
  const looks = reader.rememberedBefore(by).filter(({ at }) => at > since);
  return looks.some((look, index) => {
    const before = looks[index - 1];
    if (!before || look.at - before.at > 2 * world.pollMs || look.retentionMs < DAY) return false;
    const readers = [before, look].flatMap(({ poll }) => poll.sightings.filter((one) => one.topic === topic));
    return look.partitions.some(
      ({ partition, start, end }) =>
        start > (before.partitions[partition]?.start ?? start) &&
        Array.from(groupBy(readers, ({ group }) => group).values()).every((sightings) => {
          const commits = sightings.map(({ partitions }) => partitions[partition]?.commit ?? -1);
          const isClear = commits.every((at) => at < start) || commits.every((at) => at > (start + end) / 2);
          return isClear && sightings.every(({ visible }) => visible);
        }),
    );
  });
}

/** Whether the last deletion on the partition before then fell between two polls in a row, and so showed a segment's length. */
export function sawADeletion(reader: ReaderHistory, partition: number, by: number): boolean {
  const looks = reader.rememberedBefore(by);
  const startAt = (index: number): number | undefined => looks[index]?.partitions[partition]?.start;
  const last = looks.findLastIndex((_, index) => index > 0 && startAt(index) !== startAt(index - 1));
  const [before, after] = [looks[last - 1]?.at ?? -Infinity, looks[last]?.at ?? Infinity];
  const { agentDown, pollMs } = reader.world;
  return after - before <= 2 * pollMs && !overlaps(agentDown, before, by);
}

export function mayBeMarkers(reader: ReaderHistory, { partition, at }: TrueLoss): boolean {
  const looks = reader.knownBefore(at);
  const { stallMs, pollMs } = reader.world;
  const most = looks.slice(-2).some(({ hasMembers }) => hasMembers) ? 100 : 3;
  // When the end moves again, the reader has the stall wait to read on.
  return looks.some((look, index) => {
    const [then, now] = [looks[index - 1]?.partitions[partition], look.partitions[partition]];
    if (at - look.at > stallMs + 2 * pollMs || !look.poll.transactionsHappened || !now) return false;
    return now.end - (now.commit ?? now.start) <= most && (then ?? now).end === now.end;
  });
}

/** The partition had no commit, and the records were there before Tideline had seen any arrive and wait. */
export function hadNoCommit(reader: ReaderHistory, { partition, at, from }: TrueLoss): boolean {
  const looks = reader.rememberedBefore(at);
  if (looks.some((look) => (look.partitions[partition]?.commit ?? null) !== null)) return false;
  const endAtFirstSight = looks[0]?.partitions[partition]?.end ?? 0;
  const { stallMs, pollMs } = reader.world;
  const arrivedAt = looks.find((look) => (look.partitions[partition]?.end ?? 0) > endAtFirstSight)?.at ?? at;
  // The stall wait is twice the group's time between commits, where that is longer.
  const commitsRarely = reader.plan.habit === 'batch' || reader.plan.habit === 'late-commits';
  const waitMs = (commitsRarely ? 6 : 1) * stallMs + 2 * pollMs;
  return looks.length < 3 || (from < endAtFirstSight && (looks.at(-1)?.at ?? at) - arrivedAt <= waitMs);
}
