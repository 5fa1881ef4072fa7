import type { Poll } from '../model/poll';
import type { Doubt, SubscriptionAssessment, SubscriptionPartitionAssessment } from '../model/subscription';
import { assessCursor, blankPartition, type CursorInput, joinReasons } from './assess-cursor';
import { type Cursor, isStandingStill } from './cursor';
import { linesFor } from './lines';
import { detectLosses, type FoundLoss } from './losses/detect';
import { mayBeItsOwnPurge, showsPurge } from './losses/purges';
import { stallWaitMs } from './pace';
import type { SubscriptionView } from './subscription-view';
import { describeUncommitted } from './uncommitted';

const MARKERS_WENT =
  'The last offsets went unread, but may have been only transaction markers or aborted records.';

export interface PartitionFinding {
  assessed: SubscriptionPartitionAssessment;
  losses: FoundLoss[];
  /** For what it still holds. */
  risk: SubscriptionAssessment['risk'];
  doubt: Doubt | null;
}

export function markerToleranceOf({ snapshot, policy }: Poll): number {
  return snapshot.transactionsPossible ? policy.forecast.markerTolerance : 0;
}

/** It moves the partition's cursor on, all but its previous look. */
export function assessPartition(
  subscription: SubscriptionView,
  partition: number,
  poll: Poll,
): PartitionFinding {
  const { memory, topic, membership, error } = subscription;
  const cursor = memory.cursors[partition];
  const view = topic.viewOf(partition);
  const start = view?.snapshot.start ?? null;
  const seenEnd = view?.snapshot.end ?? null;
  const end = start !== null && seenEnd !== null && start > seenEnd ? start : seenEnd;
  const owner = membership?.owners.get(partition) ?? null;
  if (!cursor || error || !view || start === null || end === null || cursor.commit > end) {
    const committed = error || cursor?.uncommitted ? null : (cursor?.commit ?? null);
    const blank = blankPartition(partition, whyUnassessed(subscription, partition, end));
    // It keeps the level that it had, so that it cannot lower an alert.
    const risk = cursor?.alarm.held ?? 'unknown';
    return { assessed: { ...blank, start, end, owner, committed }, losses: [], risk, doubt: null };
  }

  if (topic.configChanges.limitsChanged) forgetDips(cursor);
  const { held } = cursor.alarm;
  const input: CursorInput = {
    view,
    // An observed limit says nothing of where the segments end.
    schedule: view.observedRecordBytes === null ? topic.scheduleOf(view) : null,
    cursor,
    start,
    end,
    hasMembers: membership && membership.count > 0,
    mayBeLive: !memory.outside && membership?.count !== 0,
    lines: linesFor(subscription.rule, view.windowMs),
    once: poll.policy.once,
    intervalMs: poll.policy.intervalMs,
    sizeLimitChecked: topic.sizeLimitChecked,
    markerTolerance: markerToleranceOf(poll),
  };
  const { assessed, doubt } = assessCursor(input, topic.missingInput(view));
  assessed.owner = owner;
  if (subscription.stale) markStale(assessed, subscription.stale);
  const { status } = assessed;
  const risk = status === 'unknown' || status === 'lost' ? (cursor.alarm.held ?? 'unknown') : status;

  const movedByBroker = subscription.reader?.traits.movedByBroker ?? false;
  memory.purges ||= !movedByBroker && showsPurge(cursor, view, start, poll);
  let losses: FoundLoss[] = [];
  if (cursor.commit < start) cursor.overtakenAt ??= poll.now;
  if (cursor.commit < start || (cursor.previous?.commit ?? start) < start || subscription.commitsAreNew) {
    losses = detectLosses({
      ...input,
      assessed,
      movedByBroker,
      purges: memory.purges && mayBeItsOwnPurge(cursor, view, held, poll),
      commitIsNew: subscription.commitsAreNew,
      mayHaveGoneOn: memory.commitsGoneAt !== null || memory.outside?.reportsItself === true,
    });
    if (cursor.commit < start) markLost(assessed, losses);
    // The commit jumped over what was lost, which is no measure of how fast the group reads.
    else if (losses.some(({ isJump }) => isJump))
      cursor.progress.advances.splice(0, cursor.progress.advances.length - 1);
  }
  if (cursor.uncommitted && (assessed.lag || assessed.lost))
    assessed.reason = joinReasons(assessed.reason, describeUncommitted(assessed, cursor.uncommitted, memory));
  return { assessed, losses, risk, doubt };
}

/** Its deadline and any danger stand, but nothing good can be said of it. */
function markStale(assessed: SubscriptionPartitionAssessment, why: string): void {
  const isInDanger = assessed.status === 'warning' || assessed.status === 'critical';
  Object.assign(assessed, {
    activity: 'unknown',
    readRecordsPerSecond: null,
    timeToLossMs: null,
    timeToCatchUpMs: null,
  });
  if (!isInDanger) assessed.status = 'unknown';
  assessed.reason = `This goes by its last known position, as no newer one could be read: ${why.replace(/\.$/, '')}.`;
}

function whyUnassessed(
  { memory, topic, error }: SubscriptionView,
  partition: number,
  end: bigint | null,
): string {
  if (error) return error;
  const cursor = memory.cursors[partition];
  if (!cursor || !topic.viewOf(partition)) return topic.whyUnreadable(partition);
  return `Commit beyond the end: ${cursor.commit} on a log that ends at ${end}.`;
}

/** Call it after the losses are filed: they rest on the look before. */
export function rememberLooks(
  { memory }: SubscriptionView,
  partitions: readonly SubscriptionPartitionAssessment[],
  poll: Poll,
): void {
  const { now, policy } = poll;
  for (const seen of partitions) {
    const { start, end, lag, lagAgeMs, activity, status } = seen;
    const cursor = memory.cursors[seen.partition];
    if (!cursor || lag === null || start === null || end === null) continue;
    const isBehind = (lagAgeMs ?? 0) > stallWaitMs(0, seen.windowMs ?? Infinity, policy.forecast);
    const troubled =
      cursor.commit < end &&
      (status !== 'ok' || isBehind || isStandingStill(activity) || activity === 'falling-behind');
    cursor.previous = {
      at: now,
      commit: cursor.commit,
      start,
      end,
      activity,
      troubled,
      // A poll that could give no deadline leaves the last limit standing.
      limit: seen.limit ?? (status === 'unknown' ? (cursor.previous?.limit ?? null) : null),
      firstUnreadAt: lag > 0n && lagAgeMs !== null ? now - lagAgeMs : null,
    };
  }
}

/** Dips are shares of the old limits, and one that a raise ended was no routine. */
function forgetDips({ alarm }: Cursor): void {
  alarm.dip = null;
  alarm.pastDips = [];
}

function markLost(assessed: SubscriptionPartitionAssessment, losses: readonly FoundLoss[]): void {
  if (losses.every(({ markers, isJump }) => isJump || markers !== null)) {
    assessed.lost = 0n;
    assessed.reason ??= MARKERS_WENT;
    if (assessed.lag === 0n) assessed.activity = 'caught-up';
    return;
  }
  assessed.status = 'lost';
  assessed.reason = null;
}
