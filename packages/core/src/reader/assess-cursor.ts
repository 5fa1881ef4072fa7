import { uncertaintyMs } from '../log/lookups/bracket';
import { positionOf } from '../log/partition-log';
import type { PartitionView } from '../log/partition-view';
import type { Schedule } from '../log/segments/schedule';
import { wholeOrNull } from '../math/numbers';
import type { Doubt, SubscriptionPartitionAssessment } from '../model/subscription';
import { type Cursor, isWaitingForCommit } from './cursor';
import { type Deadline, forecastDeadline, retentionUsed } from './deadline';
import type { Lines } from './lines';
import { doubtsMarkers, followMarkers, isUsualGap } from './markers';
import { type Outlook, outlookOf } from './outlook';
import { afterRewind, recordAdvance } from './pace';
import { verdictFor } from './verdict';

export interface CursorInput {
  view: PartitionView;
  schedule: Schedule | null;
  cursor: Cursor;
  start: bigint;
  end: bigint;
  hasMembers: boolean | null;
  /** It has members, or they could not be read. A reader that never shows any gets no benefit of that doubt. */
  mayBeLive: boolean;
  lines: Lines;
  once: boolean;
  intervalMs: number;
  sizeLimitChecked: boolean;
  /** 0 on a cluster without transactions. */
  markerTolerance: number;
}

/** The first unread record that still exists. An old marker must not date the new records behind it. */
export function readPosition(view: PartitionView, cursor: Cursor): number {
  const { commit, markersEnd } = cursor;
  const pastMarkers =
    markersEnd !== null &&
    positionOf(view.log, markersEnd) < view.log.end &&
    isUsualGap(cursor, commit, markersEnd, view.settings.markerTolerance);
  return Math.max(positionOf(view.log, pastMarkers ? markersEnd : commit), view.log.start);
}

/** A partition with nothing known about it; the assessment fills in what it can. */
export function blankPartition(partition: number, reason: string): SubscriptionPartitionAssessment {
  return {
    partition,
    status: 'unknown',
    reason,
    activity: 'unknown',
    committed: null,
    start: null,
    end: null,
    lag: null,
    lost: null,
    lagAgeMs: null,
    unreadBytes: null,
    retentionUsed: null,
    windowMs: null,
    headroomMs: null,
    bareHeadroomMs: null,
    limit: null,
    earliestLossAt: null,
    expectedLossAt: null,
    estimated: false,
    timeToLossMs: null,
    timeToCatchUpMs: null,
    readRecordsPerSecond: null,
    writeRecordsPerSecond: null,
    neededRecordsPerSecond: null,
    owner: null,
    blockedByTransaction: false,
    mayBeMarkers: false,
    segmentMap: null,
  };
}

/** Assesses a commit that lies at or before the end, leaving loss aside, and moves its cursor on. */
export function assessCursor(
  input: CursorInput,
  missingInput: string | null,
): { assessed: SubscriptionPartitionAssessment; doubt: Doubt | null } {
  const { view, schedule, cursor, start, end, hasMembers, intervalMs } = input;
  const { commit } = cursor;
  const position = readPosition(view, cursor);
  const deadline = forecastDeadline(view, schedule, position, cursor.bracket);
  followProgress(input, deadline);
  followMarkers(input, deadline.lagAgeMs);
  const outlook = outlookOf({ view, schedule, cursor, position, deadline, hasMembers, intervalMs });

  const result = blankPartition(view.snapshot.partition, '');
  result.committed = cursor.uncommitted ? null : commit;
  result.start = start;
  result.end = end;
  result.activity = outlook.activity;
  result.lag = end - (commit > start ? commit : start);
  result.lost = commit < start ? start - commit : 0n;
  result.lagAgeMs = wholeOrNull(deadline.lagAgeMs);
  result.unreadBytes = view.countsInRecords ? null : wholeOrNull(deadline.unreadBytes);
  result.timeToCatchUpMs = wholeOrNull(outlook.timeToCatchUpMs);
  result.readRecordsPerSecond = outlook.readRecordsPerSecond;
  result.writeRecordsPerSecond = view.recordsPerSecond;
  result.blockedByTransaction = view.snapshot.lastStable === commit && commit < end;

  result.mayBeMarkers = cursor.markersEnd === end && doubtsMarkers(input);

  const unknownReason =
    missingInput ??
    missingTimestamp(view, deadline) ??
    unfinishedSearch(input, deadline, position) ??
    missingSize(input, outlook, position);
  if (unknownReason) return { assessed: { ...result, reason: unknownReason }, doubt: null };
  fillDeadline(result, view, deadline, outlook);
  const verdict = verdictFor(input, result, outlook);
  result.status = verdict.status;
  result.reason = result.blockedByTransaction
    ? joinReasons(verdict.reason, OPEN_TRANSACTION)
    : verdict.reason;
  return { assessed: result, doubt: verdict.doubt ?? null };
}

const OPEN_TRANSACTION = 'An open transaction blocks the group if it reads only committed records.';

export function joinReasons(first: string | null, second: string): string {
  return first ? `${first} ${second}` : second;
}

function missingTimestamp(view: PartitionView, deadline: Deadline): string | null {
  if (deadline.lagAgeMs !== null || view.timeLimitMs === Infinity) return null;
  const cause =
    view.lookupError ?? (view.log.oldest ? 'the broker found no timestamp' : 'the poll ran out of time');
  return `The age of the first unread record is not known: ${cause.replace(/\.$/, '')}.`;
}

/** The safe side of a search that ran out of time is the oldest record, which would page for every group. */
function unfinishedSearch(
  { view, cursor, lines }: CursorInput,
  deadline: Deadline,
  position: number,
): string | null {
  const headroomMs = deadline.bareAt - view.now;
  if (headroomMs >= lines.warningMs || deadline.limit !== 'retention.ms' || cursor.alarm.held) return null;
  const mayBeWell =
    headroomMs + uncertaintyMs(cursor.bracket, view.log, position) >= lines.warningMs + lines.criticalMs;
  const isEarly = view.now - cursor.firstSeenAt < view.settings.settleMs;
  return mayBeWell && isEarly && position < view.log.end
    ? `The age of the first unread record is not known: ${view.lookupError?.replace(/\.$/, '') ?? 'the search for it has not finished'}.`
    : null;
}

function missingSize(
  { view, cursor, sizeLimitChecked }: CursorInput,
  { activity }: Outlook,
  position: number,
): string | null {
  if (position >= view.log.end) return null;
  if (view.sizeLimitBytes < Infinity && view.peakBytesPerSecond === null)
    return 'The write rate is not known yet.';
  // Sizes that are withheld are no reason for alarm, but neither do they end one.
  const alarmedBySize = cursor.alarm.held !== null && cursor.previous?.limit === 'retention.bytes';
  return alarmedBySize && !sizeLimitChecked && activity !== 'keeping-up'
    ? 'The group was at risk from retention.bytes (size limit not checked any more).'
    : null;
}

function followProgress({ view, cursor, end }: CursorInput, deadline: Deadline): void {
  if (isWaitingForCommit(cursor)) return;
  const { now } = view;
  // Its commits were seen to move while the partition could not be read.
  if (!cursor.previous && cursor.movedAt !== null) {
    cursor.firstSeenAt = now;
    cursor.progress.waitingSince = cursor.movedAt;
  }
  const before = cursor.previous?.commit ?? cursor.commit;
  if (cursor.alarm.dip === null) cursor.progress.rewinds = 0;
  if (cursor.commit < before) cursor.progress = afterRewind(cursor.progress, now);
  // A rewind is the first point of the new pace, so that the next poll can tell a replay from a stop.
  if (
    cursor.commit !== before &&
    (cursor.movedAt === now || (cursor.movedAt ?? 0) > (cursor.previous?.at ?? now))
  ) {
    const { lagAgeMs, unreadBytes } = deadline;
    const position = positionOf(view.log, cursor.commit);
    recordAdvance(cursor.progress, { at: now, position, lagAgeMs, unreadBytes }, view.settings);
  }
  if (cursor.commit >= end || cursor.progress.waitingSince > now) cursor.progress.waitingSince = now;
}

function fillDeadline(
  result: SubscriptionPartitionAssessment,
  view: PartitionView,
  deadline: Deadline,
  outlook: Outlook,
): void {
  result.retentionUsed = retentionUsed(view, deadline);
  result.windowMs = wholeOrNull(view.windowMs);
  result.earliestLossAt = momentOrNull(deadline.earliestAt);
  if (result.earliestLossAt === null) return;
  result.expectedLossAt = momentOrNull(deadline.expectedAt);
  result.headroomMs = Math.max(0, result.earliestLossAt - view.now);
  result.bareHeadroomMs = wholeOrNull(Math.max(0, deadline.bareAt - view.now));
  result.limit = deadline.limit;
  result.estimated = deadline.estimated;
  result.timeToLossMs = wholeOrNull(outlook.timeToLossMs);
  result.neededRecordsPerSecond = outlook.neededRecordsPerSecond;
}

const LAST_PRINTABLE_MOMENT = Date.UTC(9999, 0, 1);

/** A trickle under a size limit, or a wild timestamp, can put a deadline past what RFC 3339 can write. */
function momentOrNull(at: number): number | null {
  return at < LAST_PRINTABLE_MOMENT ? Math.floor(at) : null;
}
