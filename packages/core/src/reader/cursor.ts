import { type Bracket, emptyBracket } from '../log/lookups/bracket';
import type { Limit } from '../model/snapshot';
import type { Activity } from '../model/subscription';
import { type Alarm, quietAlarm } from './alarm';
import { type Progress, startProgress } from './pace';

/** All that is remembered of one group on one partition. */
export interface Cursor {
  /** The last known commit; it stays when the broker's expires. Without one, where the group's debt begins. */
  commit: bigint;
  /** Set until the group commits on this partition. */
  uncommitted: Uncommitted | null;
  firstSeenAt: number;
  /** The last poll in which the commit had moved. */
  movedAt: number | null;
  /** The last poll in which a member owned the partition. */
  ownedAt: number | null;
  /** Where the offsets end that may be markers or aborted records, until the commit moves. */
  markersEnd: bigint | null;
  /** The last poll in which the log still ended there. */
  markersAt: number | null;
  /** The first poll that found this commit behind the log start. */
  overtakenAt: number | null;
  /** Since when it has had unread offsets that are not in doubt as markers, and no progress. */
  owesSince: number | null;
  /** The position from which it last went back, and how often it has done so without getting past that. */
  wentBack: { from: number; times: number } | null;
  /** It has been seen with nothing unread, so it is not one of those that stay a marker short. */
  reachedEnd: boolean;
  bracket: Bracket;
  progress: Progress;
  alarm: Alarm;
  /** Null until the first assessment. */
  previous: PreviousLook | null;
}

export interface Uncommitted {
  /** The end at first sight. Later records have arrived while Tideline watched. */
  arrivalsFrom: bigint;
  /** The last poll before any had. */
  quietAt: number;
  /** Arrivals have stayed uncommitted for the stall wait, so the partition is assessed like any other. */
  counts: boolean;
}

/** What the last assessment saw, which the next needs in order to tell what was lost in between. */
export interface PreviousLook {
  at: number;
  commit: bigint;
  start: bigint;
  end: bigint;
  activity: Activity;
  /** Stalled, behind or at risk: records that went from under it may not have been read. */
  troubled: boolean;
  limit: Limit | null;
  /** The timestamp of the first unread record that still existed. */
  firstUnreadAt: number | null;
}

export function newCursor(commit: bigint, at: number): Cursor {
  return {
    commit,
    uncommitted: null,
    firstSeenAt: at,
    movedAt: null,
    ownedAt: null,
    markersEnd: null,
    markersAt: null,
    overtakenAt: null,
    owesSince: null,
    wentBack: null,
    reachedEnd: false,
    bracket: emptyBracket(),
    progress: startProgress(at),
    alarm: quietAlarm(),
    previous: null,
  };
}

/** A partition without a commit, whose records the group may never have been meant to read. */
export function isWaitingForCommit({ uncommitted }: Cursor): boolean {
  return uncommitted !== null && !uncommitted.counts;
}

export function isStandingStill(activity: Activity): boolean {
  return activity === 'stopped' || activity === 'stalled';
}
