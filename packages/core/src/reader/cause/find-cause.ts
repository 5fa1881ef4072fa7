import type { Cause } from '../../model/cause';
import type { Poll } from '../../model/poll';
import type { Debt, Exposure, SubscriptionPartitionAssessment } from '../../model/subscription';
import { isStalled, type Owed } from '../debt';
import { stallWaitMs } from '../pace';
import type { SubscriptionView } from '../subscription-view';
import type { Evidence } from './evidence';
import { crashLoop, noMembers, rebalancing, unassignedPartition } from './members';
import { slowness } from './slowness';
import { openTransaction, stalled, stuckPartition } from './standstill';

/** The first that fits is given. Each rules out the next: a group without members is stalled too, but that says less. */
const CAUSES: ((evidence: Evidence) => Cause | null)[] = [
  crashLoop,
  noMembers,
  rebalancing,
  unassignedPartition,
  openTransaction,
  stuckPartition,
  stalled,
  slowness,
];

export interface Standpoint {
  exposure: Exposure;
  partitions: readonly SubscriptionPartitionAssessment[];
  owed: readonly Owed[];
  debt: Debt | null;
}

export function findCause(
  view: SubscriptionView,
  { exposure, partitions, owed, debt }: Standpoint,
  poll: Poll,
): Cause | null {
  const { status, activity, lag } = exposure;
  const isWell =
    status === 'ok' &&
    !(debt && isStalled(debt, view.rule)) &&
    (activity === 'keeping-up' || activity === 'caught-up');
  const isInUsualPause = status === 'ok' && debt !== null && debt.waitMs < debt.patienceMs;
  const failure = poll.outside.notes.get(view.memory.group)?.failure;
  // A task that has failed will read nothing of what comes, however little there is yet.
  if (failure && !view.stale) return { kind: 'task-failed', ...failure, partitions: [] };
  if (view.error || view.stale || !lag || isInUsualPause) return null;
  if (isWell) {
    // The activity speaks only for the partitions that have shown a pace.
    const unseen = partitions.filter((partition) => partition.activity === 'unknown');
    return unassignedPartition({ view, partitions: unseen, owed, still: [], poll });
  }

  const still = owed.filter((each) => standsStill(each, view, poll));
  for (const find of CAUSES) {
    const cause = find({ view, partitions, owed, still, poll });
    if (cause) return cause;
  }
  return null;
}

/** A reader without members is called stopped at first sight, before anything has been seen to wait. */
function standsStill({ partition, since }: Owed, { rule }: SubscriptionView, { now, policy }: Poll): boolean {
  const stoppedMs =
    partition.activity === 'stopped'
      ? stallWaitMs(0, partition.windowMs ?? Infinity, policy.forecast)
      : Infinity;
  return (
    partition.activity === 'stalled' || now - since >= Math.min(stoppedMs, rule.stalledForMs ?? Infinity)
  );
}
