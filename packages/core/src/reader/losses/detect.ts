import { mayLimitSize } from '../../log/limits';
import type { PartitionLog } from '../../log/partition-log';
import type { PartitionView } from '../../log/partition-view';
import type { LossCause, LossRange } from '../../model/loss';
import type { SubscriptionPartitionAssessment } from '../../model/subscription';
import { type Cursor, isStandingStill, isWaitingForCommit, type PreviousLook } from '../cursor';
import { isTooMuchToExcuse, isUsualGap, mayBeAborted } from '../markers';
import { commitIntervalMs, stallWaitMs } from '../pace';

export interface FoundLoss {
  range: LossRange;
  /** Set where the offsets may hold no record for the group. `usual` ones are listed, and nobody is told. */
  markers: 'usual' | 'doubted' | null;
  /** The commit has since moved past it. */
  isJump: boolean;
}

export interface LossInput {
  view: PartitionView;
  cursor: Cursor;
  start: bigint;
  assessed: SubscriptionPartitionAssessment;
  hasMembers: boolean | null;
  mayBeLive: boolean;
  markerTolerance: number;
  movedByBroker: boolean;
  /** A deletion up to its commit that no limit explains is taken for its own. */
  purges: boolean;
  /** The group had no commits at the poll before. */
  commitIsNew: boolean;
  /** Its commits are gone, or are only its own last word, so it may have left or read on unseen. */
  mayHaveGoneOn: boolean;
}

/** The unread offsets of one partition that are gone, or went since the previous poll. */
export function detectLosses(input: LossInput): FoundLoss[] {
  const { cursor, start } = input;
  const { previous } = cursor;
  if (cursor.commit < start) return [...lossOnTheWay(input), ...standingLosses(input)];
  if (!previous || previous.commit >= cursor.commit) return [];
  if (previous.commit < start) return lossesBehindAJump(input, previous);
  return input.commitIsNew ? skippedByReset(input, previous, previous.commit) : [];
}

/** The commit moved on and is behind the start again, perhaps after several deletions and resets. */
function lossOnTheWay({ view, cursor }: LossInput): FoundLoss[] {
  const { previous, commit } = cursor;
  if (!previous?.troubled || previous.commit >= commit) return [];
  return [
    {
      range: { ...deletedRange(view, cursor, previous.commit, false), to: commit },
      markers: null,
      isJump: true,
    },
  ];
}

function standingLosses(input: LossInput): FoundLoss[] {
  const { view, cursor, start, assessed, movedByBroker, markerTolerance } = input;
  const { commit, markersEnd, uncommitted } = cursor;
  const deleted = (from: bigint, to: bigint, certain: boolean, markers: FoundLoss['markers']): FoundLoss[] =>
    from < to
      ? [{ range: { ...deletedRange(view, cursor, from, certain), to }, markers, isJump: false }]
      : [];
  const mayBeOneMarker = commit > 0n && start - commit <= markerTolerance;
  const doubtedTo = mayBeOneMarker ? start : (markersEnd ?? uncommitted?.arrivalsFrom ?? commit);
  const split = doubtedTo < commit ? commit : doubtedTo < start ? doubtedTo : start;
  const asMarkers =
    mayBeOneMarker || (markersEnd !== null && !isTooMuchToExcuse(markersEnd - commit, input.mayBeLive));
  // With more unread behind it, the reader was not staying one short of the end.
  const unreadTo = markersEnd ?? cursor.previous?.end ?? split;
  const kind = isUsualGap(cursor, commit, unreadTo > split ? unreadTo : split, markerTolerance)
    ? 'usual'
    : 'doubted';
  const stood = movedByBroker || (isStandingStill(assessed.activity) && !mayHaveReadAhead(input));
  const certain = stood && !input.mayHaveGoneOn && !mayBeAborted(start - split, markerTolerance);
  return [...deleted(commit, split, false, asMarkers ? kind : null), ...deleted(split, start, certain, null)];
}

/** A live consumer may just have woken and read the records before they went. Its next commit would show that. */
function mayHaveReadAhead({ view, cursor, hasMembers }: LossInput): boolean {
  if (hasMembers === false) return false;
  const commitsEveryMs = commitIntervalMs(cursor.progress) ?? stallWaitMs(0, view.windowMs, view.settings);
  return view.now - (cursor.overtakenAt ?? view.now) <= commitsEveryMs;
}

/** The commit was behind what is now the start, and no longer is: it was either read on in time, or reset. */
function lossesBehindAJump(input: LossInput, previous: PreviousLook): FoundLoss[] {
  const { view, cursor, start, hasMembers, movedByBroker, markerTolerance } = input;
  const pushedUp = movedByBroker && cursor.commit === start && previous.commit < previous.end;
  if (!previous.troubled && !pushedUp) return [];
  const unattended = pushedUp && hasMembers === false && previous.activity === 'stopped';
  const mayBeMarkers = mayBeAborted(start - previous.commit, markerTolerance);
  const range = deletedRange(view, cursor, previous.commit, unattended && !mayBeMarkers);
  // Its purge can take the very records that a poll is about to date, which is no sign of trouble.
  const wasOnlyUndated = previous.firstUnreadAt === null && previous.activity === 'keeping-up';
  const likeAPurge =
    range.cause === 'records-deleted' ||
    (range.cause === 'unknown' && (cursor.commit === start || wasOnlyUndated));
  if (input.purges && likeAPurge) return [];
  if (isUsualGap(cursor, previous.commit, previous.end > start ? previous.end : start, markerTolerance))
    return [{ range, markers: 'usual', isJump: true }];
  return [{ range, markers: null, isJump: true }, ...skippedByReset(input, previous, start)];
}

/** Never certain: it may as well have read all of it between two polls. */
function skippedByReset({ view, cursor }: LossInput, previous: PreviousLook, from: bigint): FoundLoss[] {
  if (!previous.troubled || cursor.commit < previous.end || cursor.commit <= from) return [];
  const range: LossRange = {
    ...deletedRange(view, cursor, from, false),
    to: cursor.commit,
    cause: 'skipped-by-reset',
    recordsFrom: from === previous.commit ? previous.firstUnreadAt : view.oldestRecordAt,
    recordsTo: view.newestPoint.timestamp,
  };
  return [{ range, markers: null, isJump: true }];
}

function deletedRange(view: PartitionView, cursor: Cursor, from: bigint, certain: boolean): LossRange {
  const { log } = view;
  const survivorAt = log.oldest?.edge === log.start ? view.oldestRecordAt : null;
  return {
    partition: view.snapshot.partition,
    from,
    to: view.snapshot.start ?? from,
    cause: causeOf(view, cursor.previous),
    certainty: certain ? 'certain' : 'possible',
    detectedAt: view.now,
    recordsFrom: cursor.previous?.firstUnreadAt ?? null,
    recordsTo: view.isEmpty ? (log.newest?.timestamp ?? null) : survivorAt,
  };
}

/** Judged by the limits as they are now, since a lowered one may have deleted the records within one poll. */
function causeOf(view: PartitionView, previous: PreviousLook | null): LossCause {
  if (!previous || !view.config) return 'unknown';
  const expired = previous.firstUnreadAt !== null && previous.firstUnreadAt + view.timeLimitMs <= view.now;
  // The size limit leaves at least `retention.bytes` behind.
  const full = (view.limitedBytes ?? 0) >= view.sizeLimitBytes;
  if (full && (!expired || previous.limit === 'retention.bytes')) return 'retention.bytes';
  if (expired) return 'retention.ms';
  const sizeUnchecked = mayLimitSize(view.config) && view.sizeLimitBytes === Infinity;
  return sizeUnchecked || (previous.firstUnreadAt === null && view.timeLimitMs < Infinity)
    ? 'unknown'
    : 'records-deleted';
}

/** What went from under a troubled reader in the same poll as its group. */
export function lossBeforeLeaving(view: PartitionView, cursor: Cursor): FoundLoss[] {
  if (!cursor.previous?.troubled || isWaitingForCommit(cursor)) return [];
  const range = deletedRange(view, cursor, cursor.commit, false);
  return range.from < range.to && range.to > cursor.previous.start
    ? [{ range, markers: null, isJump: false }]
    : [];
}

interface TopicDeletion {
  at: number;
  /** The partition as it was last seen. */
  log: PartitionLog | null;
  markerTolerance: number;
  /** False where the group had time to catch up unseen. */
  seenLately: boolean;
}

function lastRecordAt({ newest, end, followsClock, grewAt }: PartitionLog): number | null {
  if (newest?.edge === end) return newest.timestamp;
  return followsClock ? grewAt : null;
}

/** What was unread when its topic was deleted. */
export function lossWithTopic(
  partition: number,
  cursor: Cursor,
  { at, log, markerTolerance, seenLately }: TopicDeletion,
): FoundLoss[] {
  const { previous } = cursor;
  if (!previous || previous.commit >= previous.end) return [];
  const from = isWaitingForCommit(cursor) ? (cursor.uncommitted?.arrivalsFrom ?? 0n) : previous.commit;
  if (from >= previous.end) return [];
  const isUsual = isUsualGap(cursor, from, previous.end, markerTolerance);
  const inDoubt = isUsual || mayBeAborted(previous.end - from, markerTolerance);
  const range: LossRange = {
    partition,
    from,
    to: previous.end,
    cause: 'topic-deleted',
    certainty: seenLately && !inDoubt && isStandingStill(previous.activity) ? 'certain' : 'possible',
    detectedAt: at,
    recordsFrom: previous.firstUnreadAt,
    recordsTo: log && lastRecordAt(log),
  };
  return [{ range, markers: isUsual ? 'usual' : null, isJump: false }];
}
