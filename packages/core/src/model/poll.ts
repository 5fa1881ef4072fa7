import type { ReaderNotice } from './assessment';
import type { ClusterEvent } from './event';
import type { ReportedLoss } from './loss';
import type { LimitChange } from './raise';
import type { GroupNote, ReaderList } from './reader';
import type { AssessmentPolicy } from './settings';
import type { ClusterSnapshot } from './snapshot';

/** What every step of one poll may read. */
export interface Poll {
  readonly now: number;
  readonly snapshot: ClusterSnapshot;
  readonly readers: ReaderList;
  readonly outside: Outside;
  readonly policy: AssessmentPolicy;
  /** The first since Tideline started. */
  readonly cold: boolean;
  /** The brokers' `offsets.retention.minutes` as last read, or else Kafka's default. */
  readonly commitRetention: { ms: number; assumed: boolean };
}

/** What this poll has from the sources of readers that commit nothing to Kafka. */
export interface Outside {
  /** By source, why it could not be read in full; null where it could. */
  errors: ReadonlyMap<string, string | null>;
  /** By reader. */
  sources: ReadonlyMap<string, string>;
  /** By reader. */
  notes: ReadonlyMap<string, GroupNote>;
}

/** Something that a step found to have happened. */
export type News =
  { event: ClusterEvent } | { loss: ReportedLoss } | { notice: ReaderNotice } | { limitChange: LimitChange };

/** Whether a look at that time was the poll before this one, give or take a slow or a missed poll. */
export function isRecent(at: number, { now, policy }: Poll): boolean {
  return now - at <= 2.5 * policy.intervalMs;
}

export function eventAt(
  at: number,
  kind: ClusterEvent['kind'],
  { topic, group }: { topic: string; group?: string },
  message: string,
  change: ClusterEvent['change'] = null,
): News {
  return { event: { kind, at, topic, group: group ?? null, message, change } };
}
