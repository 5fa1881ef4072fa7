import { shareUsed } from '../log/limits';
import type { PartitionView } from '../log/partition-view';
import { soonestCheckAfter } from '../log/retention-checks';
import { type SegmentEnd, segmentLikeTheLast } from '../log/segments/likely-segment';
import type { Schedule } from '../log/segments/schedule';
import { leastKnown } from '../math/aggregate';
import type { Activity } from '../model/subscription';
import { SECOND } from '../text/duration';
import { type Cursor, isStandingStill, isWaitingForCommit } from './cursor';
import { type Deadline, retentionUsed } from './deadline';
import { isOverdue, type Pace, paceOf } from './pace';

/** Where a group is heading at its present pace. Infinity stands for never. */
export interface Outlook {
  activity: Activity;
  gaining: boolean;
  settling: boolean;
  readRecordsPerSecond: number | null;
  neededRecordsPerSecond: number | null;
  timeToLossMs: number;
  timeToCatchUpMs: number;
}

export interface OutlookInput {
  view: PartitionView;
  schedule: Schedule | null;
  cursor: Cursor;
  position: number;
  deadline: Deadline;
  /** Null when the members could not be read. */
  hasMembers: boolean | null;
  intervalMs: number;
}

/** A deletion this many polls away may come before the page of the next poll. */
export const LAST_CALL_POLLS = 1.5;

/** Lag that grows by less than this share of the time, or of the bytes written, is jitter. */
const SLIP_TOLERANCE = 0.02;
const JITTER_MS = 5 * SECOND;
/** Of the write rate. */
const OUTPACED_SHARE = 0.5;
/** How much of the time until its segment goes a reader may need to leave it. */
const SPARE_SHARE = 0.9;
/** Of the time to settle: by default a minute, within which most clients commit. */
const FIRST_COMMIT_SHARE = 0.2;

export function outlookOf(input: OutlookInput): Outlook {
  const { view, cursor, position, deadline } = input;
  const pace = paceOf(cursor.progress);
  const activity = activityOf(input, pace);
  const still = isStandingStill(activity);
  const moving = still ? null : pace;
  const lag = view.log.end - position;
  const surplus = moving ? moving.recordsPerSecond - (view.recordsPerSecond ?? 0) : 0;
  const trapped = moving !== null && !leavesSegmentInTime(input, moving);

  let timeToLossMs = Infinity;
  if (still || trapped) timeToLossMs = Math.max(0, deadline.earliestAt - view.now);
  else if (moving && (activity === 'falling-behind' || cursor.alarm.held))
    timeToLossMs = timeToLossAtPace(input, moving);

  return {
    activity,
    gaining: moving !== null && !trapped && usedFell(input, moving),
    settling: !still && !pace && isSettling(input),
    readRecordsPerSecond: readRate(input, activity, pace),
    neededRecordsPerSecond: neededRate(input),
    timeToLossMs,
    timeToCatchUpMs:
      lag <= 0 ? 0 : surplus > 0 && activity !== 'falling-behind' ? (lag * SECOND) / surplus : Infinity,
  };
}

function activityOf({ view, cursor, position, hasMembers }: OutlookInput, pace: Pace | null): Activity {
  const { progress } = cursor;
  if (position >= view.log.end && cursor.commit >= (view.snapshot.start ?? 0n)) return 'caught-up';
  if (isWaitingForCommit(cursor)) return 'unknown';
  if (isOverdue(progress, view.now, view.windowMs, view.settings))
    return hasMembers === false ? 'stopped' : 'stalled';
  if (progress.rewoundAt !== null && !pace) return 'rewound';
  // A group that assigns its own partitions never has members, so only time can show that it has stopped.
  const selfAssigned = cursor.movedAt !== null && cursor.ownedAt === null;
  if (hasMembers === false && !selfAssigned && cursor.movedAt !== view.now) return 'stopped';
  if (!pace) return 'unknown';
  return isSlipping(view, pace) || isOutpaced(view, pace, position) ? 'falling-behind' : 'keeping-up';
}

/** The lag's age need not grow for that: the first polls are too close to show it, and old records may lie far apart. */
function isOutpaced(view: PartitionView, pace: Pace, position: number): boolean {
  const leastPerSecond = OUTPACED_SHARE * (view.recordsPerSecond ?? 0);
  const isBacklog = (view.log.end - position) * SECOND > leastPerSecond * pace.spanMs;
  return pace.recordsPerSecond < leastPerSecond && isBacklog;
}

function growth(pace: Pace, figure: 'lagAgeMs' | 'unreadBytes'): number {
  const before = pace.earlier[figure];
  const after = pace.latest[figure];
  return before === null || after === null ? 0 : after - before;
}

function isSlipping(view: PartitionView, pace: Pace): boolean {
  const jitterMs = Math.min(JITTER_MS, SLIP_TOLERANCE * view.windowMs);
  const toleranceMs = Math.max(SLIP_TOLERANCE * pace.spanMs, jitterMs);
  // Reading through a burst makes the lag age grow while the unread bytes fall, so only the nearer limit counts.
  const { lagAgeMs, unreadBytes } = pace.latest;
  if (shareUsed(unreadBytes ?? 0, view.sizeLimitBytes) <= shareUsed(lagAgeMs ?? 0, view.timeLimitMs)) {
    return growth(pace, 'lagAgeMs') > toleranceMs;
  }
  return growth(pace, 'unreadBytes') > ((view.peakBytesPerSecond ?? 0) * toleranceMs) / SECOND;
}

/** It must also still be lower: a group that hangs after a good run keeps that run's pace until it is stalled. */
function usedFell({ view, deadline }: OutlookInput, pace: Pace): boolean {
  const usedSince = Math.max(retentionUsed(view, pace.latest) ?? 0, retentionUsed(view, deadline) ?? 0);
  return usedSince < (retentionUsed(view, pace.earlier) ?? 0);
}

/** A commit that is already past its limit is safe only if it gets out of its segment with time to spare. */
function leavesSegmentInTime(input: OutlookInput, pace: Pace): boolean {
  const { view, cursor, position, deadline } = input;
  // Its pace is what it did up to its last commit, and there is no time left to find out that it has hung since.
  if (cursor.movedAt !== view.now && isLastCall(input)) return false;
  if (deadline.bareAt > view.now) return true;
  const segments = segmentsAt(input);
  const share = isLastCall(input) ? 1 : SPARE_SHARE;
  const leavesInTime = ({ to, deletableAt }: SegmentEnd): boolean =>
    ((to - position) * SECOND) / pace.recordsPerSecond <=
    (firstCheckAfter(view, deletableAt) - view.now) * share;
  return segments.length > 0 && segments.every(leavesInTime);
}

/**
 * Each segment that the commit may be in: the scheduled one and, unless that was measured, one like the last deleted.
 * None where it was rolled by settings that have since been raised.
 */
function segmentsAt({ view, schedule, deadline: { segment }, position }: OutlookInput): SegmentEnd[] {
  if (!isMeasured(schedule) && position < (view.log.segmentsGrewFrom ?? -Infinity)) return [];
  // The active segment lasts only as long as the writers go on, which is nothing to stake a loss on.
  const scheduled =
    segment && segment.to >= view.log.end ? { to: segment.to, deletableAt: segment.earliestAt } : segment;
  const likely = isMeasured(schedule) ? null : segmentLikeTheLast(view, position);
  return [scheduled, likely].filter((candidate) => candidate !== null);
}

function isMeasured(schedule: Schedule | null): boolean {
  return schedule !== null && schedule.source !== 'estimate';
}

function firstCheckAfter({ checks, now }: PartitionView, at: number): number {
  return soonestCheckAfter(checks, Math.max(at, now));
}

/** The first check that can delete the commit's segment. */
function segmentGoesAt(input: OutlookInput): number {
  const { view, schedule, cursor, deadline } = input;
  // An estimate that no deletion bears out buys no time for a reader that has stood still since first sight.
  const hasStood =
    cursor.movedAt === null && view.now - cursor.firstSeenAt > FIRST_COMMIT_SHARE * view.settings.settleMs;
  const segments = hasStood && !isMeasured(schedule) && !view.log.lastDeletion ? [] : segmentsAt(input);
  return firstCheckAfter(view, leastKnown(segments, ({ deletableAt }) => deletableAt) ?? deadline.earliestAt);
}

function isLastCall(input: OutlookInput): boolean {
  return segmentGoesAt(input) - input.view.now < LAST_CALL_POLLS * input.intervalMs;
}

function isSettling(input: OutlookInput): boolean {
  const { view, cursor, hasMembers } = input;
  if (cursor.uncommitted) return false;
  const alive = hasMembers === true || cursor.movedAt !== null;
  const since = cursor.progress.rewoundAt ?? (alive ? cursor.firstSeenAt : null);
  if (since === null || view.now >= since + view.settings.settleMs) return false;
  // Half of the time that there was is kept for whoever is paged.
  if (view.now !== since || cursor.commit < (view.snapshot.start ?? 0n))
    return !isLastCall(input) && view.now - since < segmentGoesAt(input) - view.now;
  // Every replay and every new reader begins so, and one poll cannot tell it from a stop. Only a check that is known to be due cannot wait.
  return (
    view.checks.seenAt === null || segmentGoesAt(input) + view.checks.slackMs - view.now > input.intervalMs
  );
}

function timeToLossAtPace({ view, deadline }: OutlookInput, pace: Pace): number {
  const untilLimit = (left: number, grownBy: number): number =>
    grownBy > 0 ? (Math.max(0, left) * pace.spanMs) / grownBy : Infinity;
  const byTime = untilLimit(view.timeLimitMs - (deadline.lagAgeMs ?? 0), growth(pace, 'lagAgeMs'));
  const bySize = untilLimit(view.sizeLimitBytes - (deadline.unreadBytes ?? 0), growth(pace, 'unreadBytes'));
  return Math.max(Math.min(byTime, bySize), deadline.earliestAt - view.now);
}

function readRate({ view, cursor }: OutlookInput, activity: Activity, pace: Pace | null): number | null {
  if (isStandingStill(activity)) return 0;
  const idle = view.now - (cursor.movedAt ?? cursor.firstSeenAt) >= view.settings.recentRateMs;
  return activity === 'caught-up' && idle ? 0 : (pace?.recordsPerSecond ?? null);
}

/** Fast enough to finish each segment before it goes, and never slower than the writers. */
function neededRate({ view, schedule, position, deadline }: OutlookInput): number | null {
  if (deadline.limit === null) return null;
  let needed = view.recordsPerSecond;
  for (const segment of schedule?.segments ?? []) {
    if (segment.to <= position) continue;
    const leftMs = Math.max(segment.expectedAt - view.now, SECOND);
    needed = Math.max(needed ?? 0, ((segment.to - position) * SECOND) / leftMs);
  }
  return needed;
}
