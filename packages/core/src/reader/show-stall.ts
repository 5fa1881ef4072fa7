import type { Poll } from '../model/poll';
import type { Debt } from '../model/subscription';
import { isStandingStill } from './cursor';
import { isStalled, type Owed } from './debt';
import type { SubscriptionView } from './subscription-view';

/**
 * A stall can be reported before the stall wait is over, and its partitions must not then pass for keeping up at the pace
 * that they had. Call it after the looks are remembered, as a rule's time is no ground for calling a loss certain.
 */
export function showStall(
  { rule, membership }: SubscriptionView,
  owed: readonly Owed[],
  { patienceMs }: Debt,
  { now }: Poll,
): void {
  for (const { partition, since } of owed) {
    if (!isStalled({ waitMs: now - since, patienceMs }, rule)) continue;
    if (isStandingStill(partition.activity) || partition.status === 'recovering') continue;
    partition.activity = membership?.count === 0 ? 'stopped' : 'stalled';
    partition.readRecordsPerSecond = 0;
    partition.timeToLossMs = partition.headroomMs;
    partition.timeToCatchUpMs = null;
  }
}
