import { type CauseKind, type ClusterAssessment, readerKey } from '@tideline/core';
import type { PeekedCauses } from '@tideline/store';

/** One reading shows whether these still hold. */
const SEEN_AT_ONCE: readonly CauseKind[] = ['no-members', 'task-failed'];

/** Most causes, and since when any has held, take watching. Where the two disagree, the reading is the newer. */
export function addAgentCauses(assessment: ClusterAssessment, { clusterId, causes }: PeekedCauses): void {
  // `--brokers` may name another cluster than the one that the database knows by this name.
  if (clusterId !== assessment.clusterId) return;
  const watched = new Map(causes.map((each) => [readerKey(each), each.cause]));
  for (const subscription of assessment.subscriptions) {
    const own = subscription.cause;
    const cause = watched.get(readerKey(subscription));
    if (!cause || !subscription.lag) continue;
    if (own ? own.kind === cause.kind : !SEEN_AT_ONCE.includes(cause.kind)) subscription.cause = cause;
  }
}
