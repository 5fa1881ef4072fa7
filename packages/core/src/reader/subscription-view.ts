import type { SearchTarget } from '../log/lookups/partition-lookups';
import type { PartitionView } from '../log/partition-view';
import { withoutSpareRoom } from '../math/spare-room';
import type { Labels } from '../model/labels';
import type { Poll } from '../model/poll';
import type { Reader } from '../model/reader';
import type { Rule } from '../model/settings';
import type { TopicView } from '../topic/topic-view';
import { WARNING_RELEASE } from './alarm';
import { readPosition } from './assess-cursor';
import { linesFor } from './lines';
import type { Membership } from './membership';
import type { Roster } from './roster';
import type { SubscriptionMemory } from './subscription-memory';

/** A subscription during one poll. */
export interface SubscriptionView {
  memory: SubscriptionMemory;
  topic: TopicView;
  /** Undefined when its source no longer lists it. */
  reader: Reader | undefined;
  membership: Membership | null;
  roster: Roster | undefined;
  /** Why its commits could not be read. */
  error: string | null;
  /** Why its source gave no position in this poll, so that the last one stands. */
  stale: string | null;
  rule: Rule;
  labels: Labels;
  /** The commits were gone at the poll before, so these began from `auto.offset.reset`. */
  commitsAreNew: boolean;
}

/** The positions on a partition whose timestamps the deadlines need. */
export function searchTargets(
  view: PartitionView,
  subscriptions: readonly SubscriptionView[],
  { cold }: Poll,
): SearchTarget[] {
  const targets: SearchTarget[] = [];
  for (const { memory, rule, error } of subscriptions) {
    const cursor = memory.cursors[view.snapshot.partition];
    if (!cursor || error) continue;
    const position = readPosition(view, cursor);
    if (position >= view.log.end) continue;
    targets.push({
      position,
      bracket: cursor.bracket,
      fresh: cold || !cursor.previous || cursor.commit < cursor.previous.commit,
      alarmingHeadroomMs: WARNING_RELEASE * linesFor(rule, view.windowMs).warningMs,
    });
  }
  return withoutSpareRoom(targets);
}
