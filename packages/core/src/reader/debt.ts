import { type PartitionLog, positionOf } from '../log/partition-log';
import { mostKnown } from '../math/aggregate';
import { isRecent, type Poll } from '../model/poll';
import { DEFAULT_STALLED_FOR_MS, type ProgressRule } from '../model/settings';
import type { Debt, SubscriptionPartitionAssessment } from '../model/subscription';
import { readPosition } from './assess-cursor';
import { type Cursor, isWaitingForCommit } from './cursor';
import { leastLagAgeMs } from './deadline';
import { commitIntervalMs, FRESH_STARTS } from './pace';
import { usualPauseMs, withPause } from './pauses';
import type { SubscriptionMemory, Wait } from './subscription-memory';
import type { SubscriptionView } from './subscription-view';

/** A job does not start on the minute. A weekly one is overdue after 8 days and 18 hours. */
const OVERDUE = 1.25;
/** Of the time to stall. A shorter pause could never excuse one. */
const SHORTEST_PAUSE_SHARE = 0.5;

/** A partition with records that the reader should read. */
export interface Owed {
  partition: SubscriptionPartitionAssessment;
  cursor: Cursor;
  /** Since when they have waited without progress. */
  since: number;
}

export function isStalled(
  { waitMs, patienceMs }: Pick<Debt, 'waitMs' | 'patienceMs'>,
  { stalledForMs }: Pick<ProgressRule, 'stalledForMs'>,
): boolean {
  return stalledForMs !== null && waitMs >= Math.max(stalledForMs, patienceMs);
}

/** The longest wait first. It notes on each cursor since when it owes, so call it before the looks are remembered. */
export function owedPartitions(
  { memory: { cursors, wait }, topic }: SubscriptionView,
  partitions: readonly SubscriptionPartitionAssessment[],
  poll: Poll,
): Owed[] {
  const owed: Owed[] = [];
  for (const partition of partitions) {
    const cursor = cursors[partition.partition];
    const log = topic.viewOf(partition.partition)?.log;
    if (!cursor || !log || partition.lag === null) continue;
    if (followAdvance(cursor, log)) cursor.owesSince = poll.now;
    // Records that have been reported as waiting do not turn into markers because their writers have stopped.
    const isReported = wait?.stalled && wait.partition === partition.partition && !hasMovedIn(wait, cursor);
    if (partition.lag === 0n || (partition.mayBeMarkers && !partition.blockedByTransaction && !isReported)) {
      cursor.owesSince = null;
      continue;
    }
    // After a gap in the polls they may have come a moment ago.
    cursor.owesSince ??=
      cursor.previous && isRecent(cursor.previous.at, poll) ? cursor.previous.at : poll.now;
    // The clock may have stepped back.
    cursor.owesSince = Math.min(cursor.owesSince, poll.now);
    const since = cursor.owesSince;
    if (!isWaitingForCommit(cursor)) owed.push({ partition, cursor, since });
  }
  return owed.sort((a, b) => a.since - b.since);
}

/** Going back is no progress. Nor is going over the same records again and again. */
function followAdvance(cursor: Cursor, log: PartitionLog): boolean {
  const { previous, commit, movedAt, wentBack } = cursor;
  if (!previous || (movedAt ?? -Infinity) <= previous.at) return false;
  if (commit < previous.commit) {
    cursor.wentBack = { from: positionOf(log, previous.commit), times: (wentBack?.times ?? 0) + 1 };
    return false;
  }
  if (wentBack && positionOf(log, commit) > wentBack.from) cursor.wentBack = null;
  return (cursor.wentBack?.times ?? 0) <= FRESH_STARTS;
}

function hasMovedIn({ seenAt }: Wait, { movedAt, owesSince }: Cursor): boolean {
  return (movedAt ?? -Infinity) > seenAt && (owesSince ?? Infinity) > seenAt;
}

/** It moves the subscription's wait on, and learns from the one that has ended. */
export function followDebt(
  view: SubscriptionView,
  owed: readonly Owed[],
  poll: Poll,
): { debt: Debt | null; stalledSince: number | null } {
  const { memory, rule, topic } = view;
  const { now } = poll;
  learnFromEndedWait(memory, rule, poll);
  const [longest] = owed;
  if (!longest) {
    if (memory.wait && !view.error && !view.stale && topic.viewOf(memory.wait.partition)) memory.wait = null;
    return { debt: null, stalledSince: null };
  }

  const { partition, cursor, since } = longest;
  // A pause that was under way at first sight began no later than its oldest record was written.
  const pausedAt = cursor.movedAt ?? Math.min(cursor.firstSeenAt, now - (partition.lagAgeMs ?? 0));
  const ageMs = mostKnown(rule.maxLagAgeMs === null ? [] : owed, (each) => {
    const log = topic.viewOf(each.partition.partition);
    return log && leastLagAgeMs(log, readPosition(log, each.cursor), each.cursor.bracket);
  });
  const debt = {
    waitMs: now - since,
    patienceMs: Math.round(OVERDUE * usualPauseMs(memory.pauses, pausedAt)),
    ageMs: Math.floor(ageMs ?? 0),
  };
  const stalled = isStalled(debt, rule);
  memory.wait = { partition: partition.partition, pausedAt, since, seenAt: now, stalled };
  return { debt, stalledSince: stalled ? since : null };
}

function learnFromEndedWait(memory: SubscriptionMemory, rule: ProgressRule, poll: Poll): void {
  const { wait, halts } = memory;
  const cursor = wait && memory.cursors[wait.partition];
  if (!wait || !cursor || !hasMovedIn(wait, cursor)) return;
  const { now, policy } = poll;
  memory.wait = null;
  const waitedMs = wait.seenAt - wait.since;
  const stalledForMs = Math.min(rule.stalledForMs ?? Infinity, DEFAULT_STALLED_FOR_MS);
  if (waitedMs >= SHORTEST_PAUSE_SHARE * stalledForMs)
    memory.pauses = withPause(memory.pauses, {
      from: wait.pausedAt,
      to: isRecent(wait.seenAt, poll) ? now : wait.seenAt,
    });
  if (waitedMs > (commitIntervalMs(cursor.progress) ?? 0)) {
    const earlierMs = halts && wait.since - halts.endedAt < policy.forecast.paceWindowMs ? halts.ms : 0;
    memory.halts = { endedAt: now, ms: earlierMs + now - Math.max(wait.since, halts?.endedAt ?? -Infinity) };
  }
}
