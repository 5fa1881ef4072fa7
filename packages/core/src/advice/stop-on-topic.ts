import { mostKnown, sumKnown } from '../math/aggregate';
import { wholeOrNull } from '../math/numbers';
import type { StopQuestion, StopSubject, StopTopicAnswer } from '../model/advice';
import type { TopicAssessment } from '../model/assessment';
import type { SubscriptionAssessment } from '../model/subscription';
import { formatInstant, SECOND } from '../text/duration';
import { lastingBytesPerMs, limitsOf } from './disk-cost';
import { limitsToLast, raiseTo } from './remedy';
import { runStop, type StopPlan, type StopRun } from './stop-run';
import type { StopStart } from './stop-start';
import { stopStart } from './stop-start';
import { type TrafficModel, trafficModel } from './traffic-model';

const ASSUMED_READ_SPEED = 2;
/** A group that reads about as fast as is written is held back by the writers, not by its own speed. */
const TELLING_READ_SPEED = 1.2;
/** A raise for planned work allows for it running a fifth over. */
const OVERRUN_FACTOR = 1.2;

function seenReadSpeed({
  readRecordsPerSecond,
  writeRecordsPerSecond,
  activity,
}: SubscriptionAssessment): number {
  const seen =
    readRecordsPerSecond && writeRecordsPerSecond ? readRecordsPerSecond / writeRecordsPerSecond : null;
  const flatOut =
    seen !== null &&
    (activity === 'falling-behind' || (activity === 'keeping-up' && seen >= TELLING_READ_SPEED));
  return flatOut ? seen : ASSUMED_READ_SPEED;
}

/** What a stop means for one of the group's topics. */
export function answerForTopic(question: StopQuestion, entry: StopSubject): StopTopicAnswer {
  const { cluster, from, to } = question;
  const { topic, subscription } = entry;
  const traffic = trafficModel(topic, entry.traffic, { now: cluster.sampledAt, from, to });
  const readSpeed = question.readSpeed ?? seenReadSpeed(subscription);
  const blank = { topic: topic.topic, trafficBasis: traffic.basis, readSpeed, lossAt: null, limit: null };
  const unknown = {
    ...blank,
    verdict: 'unknown' as const,
    marginMs: null,
    backlogBytes: null,
    caughtUpAt: null,
    remedy: null,
  };
  const unread = subscription.partitions.find(({ status }) => status === 'unknown');
  if (unread || subscription.status === 'unknown' || !topic.config) {
    return { ...unknown, reason: (unread ?? subscription).reason ?? 'The retention settings are not known.' };
  }
  const start = stopStart(question, entry);
  const plan = planFor(question, entry, start, traffic, readSpeed);
  if (traffic.basis === 'none' && plan.limits.sizeBytes < Infinity) {
    return { ...unknown, reason: 'The topic has a size limit, and its write rate is not known yet.' };
  }

  const run = start.isNow ? byDeadline(runStop(plan), plan, entry) : runStop(plan);
  if (run.lossAt === null && outlastsObservedLimit(plan, subscription)) {
    return {
      ...unknown,
      reason: 'The size limit has been seen to delete records sooner than the group would be back.',
    };
  }
  const needed = {
    timeMs: run.worst.timeMs * OVERRUN_FACTOR,
    sizeBytes: run.worst.sizeBytes * OVERRUN_FACTOR,
  };
  const horizonMs = (run.caughtUpAt ?? to) - cluster.sampledAt;
  const remedy =
    run.lossAt === null
      ? null
      : raiseTo({ cluster, topic, subscription }, needed, {
          buysMs: Math.max(0, to - run.lossAt),
          horizonMs,
        });
  return {
    ...blank,
    verdict: run.lossAt === null ? 'safe' : 'unsafe',
    reason: explain(run, plan, subscription),
    lossAt: run.lossAt,
    limit: run.limit,
    marginMs:
      run.lossAt === null
        ? wholeOrNull(marginOnReturn(plan, run, start.isNow ? subscription.earliestLossAt : null))
        : 0,
    backlogBytes: traffic.basis === 'none' ? null : Math.round(run.backlogBytes),
    caughtUpAt: run.caughtUpAt,
    remedy,
  };
}

/** The played stop adds only the catch-up to the subscription's own deadline, so that one loss has one time. */
function byDeadline(run: StopRun, { stopsAt, resumesAt }: StopPlan, entry: StopSubject): StopRun {
  const { earliestLossAt: deadlineAt, limit } = entry.subscription;
  if (deadlineAt === null) return run;
  if (deadlineAt > resumesAt) {
    const isClear = run.lossAt === null || (run.caughtUpAt ?? Infinity) < deadlineAt;
    return isClear
      ? { ...run, lossAt: null, limit: null }
      : { ...run, lossAt: Math.max(run.lossAt ?? 0, deadlineAt) };
  }
  const atPeak = limitsToLast(entry, resumesAt - stopsAt);
  const worst = { ...run.worst, sizeBytes: Math.max(run.worst.sizeBytes, atPeak.sizeBytes) };
  return { ...run, lossAt: deadlineAt, limit, worst };
}

/** An observed limit is counted in records, which the plan's bytes do not show. */
function outlastsObservedLimit(
  plan: StopPlan,
  { sizeLimitObserved, headroomMs }: SubscriptionAssessment,
): boolean {
  return sizeLimitObserved && headroomMs !== null && headroomMs < plan.resumesAt - plan.stopsAt;
}

function planFor(
  question: StopQuestion,
  { topic, subscription }: StopSubject,
  { at: stopsAt, lagAgeMs }: StopStart,
  known: TrafficModel,
  readSpeed: number,
): StopPlan {
  // Without sizes, any steady rate gives the same lag ages and the same catch-up.
  const traffic =
    known.basis === 'none'
      ? { ...known, meanBytesPerMs: 1, bytesBetween: (a: number, b: number) => b - a }
      : known;
  const busiestShare = busiestShareOf(topic, question.cluster.sampledAt);
  const worstUnreadBytes =
    known.basis === 'none' || lagAgeMs !== (subscription.lagAgeMs ?? 0)
      ? null
      : mostKnown(subscription.partitions, (part) => part.unreadBytes);
  const unreadBytes =
    worstUnreadBytes === null
      ? traffic.bytesBetween(stopsAt - lagAgeMs, stopsAt)
      : worstUnreadBytes / busiestShare;
  const limits = limitsOf(topic);
  return {
    traffic,
    stopsAt,
    resumesAt: Math.max(question.to, stopsAt + 1),
    lagAgeMs,
    unreadBytes,
    busiestShare,
    // A topic that is idle now gives no measure of the reader, so its backlog is taken to be read at once.
    readBytesPerMs:
      traffic.meanBytesPerMs > 0 ? readSpeed * traffic.meanBytesPerMs : (unreadBytes + 1) / SECOND,
    limits: subscription.sizeLimitChecked ? limits : { ...limits, sizeBytes: Infinity },
  };
}

function busiestShareOf({ partitions }: TopicAssessment, now: number): number {
  const total = sumKnown(partitions, (partition) => lastingBytesPerMs(partition, now));
  const busiest = mostKnown(partitions, (partition) => lastingBytesPerMs(partition, now));
  return total && busiest ? busiest / total : 1;
}

function marginOnReturn(plan: StopPlan, run: StopRun, deadlineAt: number | null): number {
  if (deadlineAt !== null) return deadlineAt - plan.resumesAt;
  const byTime = plan.limits.timeMs - (plan.resumesAt - plan.stopsAt + plan.lagAgeMs);
  const roomBytes = plan.limits.sizeBytes - run.backlogBytes * plan.busiestShare;
  const bytesPerMs = plan.traffic.meanBytesPerMs * plan.busiestShare;
  return Math.min(byTime, bytesPerMs > 0 ? roomBytes / bytesPerMs : Infinity);
}

function explain(run: StopRun, plan: StopPlan, subscription: SubscriptionAssessment): string {
  const caveat = subscription.sizeLimitChecked ? '' : '; the size limit was not checked';
  if (run.lossAt !== null) {
    const phase = run.lossAt <= plan.resumesAt ? 'before the group is back' : 'while the group catches up';
    return `${run.limit} can delete unread records from ${formatInstant(run.lossAt)}, ${phase}${caveat}.`;
  }
  if (run.caughtUpAt === null)
    return `Nothing is lost, but at this read speed the group does not catch up${caveat}.`;
  return `Nothing is lost, and the group catches up by ${formatInstant(run.caughtUpAt)}${caveat}.`;
}
