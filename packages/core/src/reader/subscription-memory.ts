import { greaterKnown } from '../math/aggregate';
import { matches } from '../model/labels';
import type { LossIncident } from '../model/loss';
import type { Poll } from '../model/poll';
import type { ReaderType } from '../model/reader';
import type { AssessmentPolicy } from '../model/settings';
import type { Standing } from '../model/subscription';
import type { Writes } from './cause/writes';
import type { Cursor } from './cursor';
import type { Pause } from './pauses';
import { termsFor } from './terms';

/** All that is remembered of one group on one topic. */
export interface SubscriptionMemory {
  group: string;
  topic: string;
  topicId: string;
  readerType: ReaderType;
  /** Null for a Kafka group. */
  outside: { source: string; reportsItself: boolean; staleSince: number | null } | null;
  firstSeenAt: number;
  /** Its standing for as long as it has not been seen alive. One that somebody configured counts as alive. */
  unproven: Standing;
  lastProgressAt: number | null;
  /** The last poll in which the group had members on this topic, and on any topic. */
  lastMemberAt: number | null;
  lastGroupMemberAt: number | null;
  commitsGoneAt: number | null;
  /** The log start follows its commit: it deletes what it has read. */
  purges: boolean;
  /** Whether it stood still at the last assessment; null before the first. */
  standingStill: boolean | null;
  /** The worst lag age of this period of the peak memory, and of the one before. */
  worstLagAge: { since: number; ms: number; previousMs: number } | null;
  wait: Wait | null;
  pauses: Pause[];
  /** How long it stood still in stops that followed closely on each other, which says nothing of its speed. */
  halts: { endedAt: number; ms: number } | null;
  writes: Writes | null;
  /** By partition; null where one has no commit and could not be read yet. Any beyond it were added since. */
  cursors: (Cursor | null)[];
  openLoss: LossIncident | null;
  lossCount: number;
}

/** The partition that had waited longest for progress, at the last poll that could tell. */
export interface Wait {
  partition: number;
  /** Its last commit, which may be long before there was anything to read. */
  pausedAt: number;
  since: number;
  seenAt: number;
  stalled: boolean;
}

export function newSubscriptionMemory(
  names: Pick<SubscriptionMemory, 'group' | 'topic' | 'topicId' | 'unproven' | 'readerType' | 'outside'>,
  partitions: number,
  at: number,
): SubscriptionMemory {
  return {
    ...names,
    firstSeenAt: at,
    lastProgressAt: null,
    lastMemberAt: null,
    lastGroupMemberAt: null,
    commitsGoneAt: null,
    purges: false,
    standingStill: null,
    worstLagAge: null,
    wait: null,
    pauses: [],
    halts: null,
    writes: null,
    cursors: Array.from({ length: partitions }, () => null),
    openLoss: null,
    lossCount: 0,
  };
}

export function lastAliveAt({ lastMemberAt, lastProgressAt }: SubscriptionMemory): number | null {
  return greaterKnown(lastMemberAt, lastProgressAt);
}

export function hasNeverCommitted({ cursors }: SubscriptionMemory): boolean {
  return cursors.every((cursor) => !cursor || cursor.uncommitted);
}

export function isFirstSight({ cursors }: SubscriptionMemory): boolean {
  return cursors.every((cursor) => !cursor?.previous);
}

export function standingOf(memory: SubscriptionMemory): Standing {
  return lastAliveAt(memory) === null ? memory.unproven : 'alive';
}

/** Every partition's commit, as last known or as it was before this poll. */
export function knownCommits(
  { cursors }: SubscriptionMemory,
  when: 'now' | 'before',
): { partition: number; offset: bigint }[] {
  return cursors.flatMap((cursor, partition) => {
    if (!cursor || cursor.uncommitted) return [];
    return { partition, offset: ((when === 'before' && cursor.previous) || cursor).commit };
  });
}

export function isRetired(
  { group, topic, lastProgressAt }: SubscriptionMemory,
  policy: AssessmentPolicy,
): boolean {
  if (policy.retirements.length === 0) return false;
  const names = { cluster: policy.cluster.name, group, topic };
  const subject = { ...names, labels: termsFor(policy, names).labels };
  return policy.retirements.some(
    ({ match, createdAt }) => (lastProgressAt ?? -Infinity) <= createdAt && matches(match, subject),
  );
}

export function followWorstLagAge(
  memory: SubscriptionMemory,
  lagAgeMs: number | null,
  { now, policy }: Poll,
): number | null {
  let worst = memory.worstLagAge;
  if (lagAgeMs !== null) {
    if (!worst || now - worst.since > policy.forecast.peakMemoryMs)
      worst = { since: now, ms: 0, previousMs: worst?.ms ?? 0 };
    worst.ms = Math.max(worst.ms, lagAgeMs);
    memory.worstLagAge = worst;
  }
  return worst && Math.max(worst.ms, worst.previousMs);
}
