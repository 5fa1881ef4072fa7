import type { ReaderNotice } from '../model/assessment';
import type { ClusterEvent } from '../model/event';
import type { ReportedLoss } from '../model/loss';
import type { AssessmentPolicy } from '../model/settings';
import type { ClusterSnapshot } from '../model/snapshot';

/** One poll being worked through: its inputs, and what its steps report on the way. */
export interface Poll {
  now: number;
  snapshot: ClusterSnapshot;
  policy: AssessmentPolicy;
  /** The first since Tideline started. */
  cold: boolean;
  /** The brokers' `offsets.retention.minutes` as last read, or else Kafka's default. */
  commitRetention: { ms: number; assumed: boolean };
  events: ClusterEvent[];
  losses: ReportedLoss[];
  notices: ReaderNotice[];
  /** Memory that must be saved with this poll, because a restart would otherwise misjudge or repeat something. */
  markUrgent(memory: object): void;
}

/** Whether a look at that time was the poll before this one, give or take a slow or a missed poll. */
export function isRecent(at: number, { now, policy }: Poll): boolean {
  return now - at <= 2.5 * policy.intervalMs;
}

export function reportEvent(
  poll: Poll,
  kind: ClusterEvent['kind'],
  subject: { topic: string; group?: string },
  message: string,
  change: ClusterEvent['change'] = null,
): void {
  poll.events.push({
    kind,
    at: poll.now,
    topic: subject.topic,
    group: subject.group ?? null,
    message,
    change,
  });
}
