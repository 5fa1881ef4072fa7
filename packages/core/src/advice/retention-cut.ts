import { timeLimitMs } from '../log/limits';
import { mostKnown } from '../math/aggregate';
import type { RetentionCut } from '../model/advice';
import type { ClusterSummary } from '../model/assessment';
import type { SubscriptionAssessment } from '../model/subscription';
import { HOUR, WEEK } from '../text/duration';
import { alterCommand } from './commands';
import { bytesSavedByTime, type TopicTotals } from './disk-cost';
import { readersNotChecked } from './not-checked';
import { roundUpMs } from './rounding';

const CUT_ALLOWANCE_MS = 6 * HOUR;
/** Leaves the slowest reader clear of the default warning line, which is half the window. */
const CUT_LAG_FACTOR = 2.5;

/** For a volume that is filling. Null unless every reader's lag is known, a week has been seen, and the cut frees something. */
export function safeRetentionCut(input: {
  cluster: ClusterSummary;
  topic: TopicTotals;
  subscriptions: readonly SubscriptionAssessment[];
}): RetentionCut | null {
  const { cluster, topic, subscriptions } = input;
  if (readersNotChecked(cluster, topic.topic).length > 0) return null;
  const doubtful = subscriptions.some(
    ({ lagAgeMs, status, partitionsCovered, partitions }) =>
      lagAgeMs === null || status === 'unknown' || partitionsCovered < partitions.length,
  );
  const lagAgeMs = mostKnown(subscriptions, (subscription) => subscription.worstLagAgeMs);
  const watchedMs = mostKnown(subscriptions, ({ firstSeenAt }) => cluster.sampledAt - firstSeenAt) ?? 0;
  if (doubtful || lagAgeMs === null || watchedMs < WEEK) return null;
  const cut = cutTo(cluster, topic, Math.max(lagAgeMs * CUT_LAG_FACTOR, lagAgeMs + CUT_ALLOWANCE_MS));
  return cut?.bytesSaved && cut.retentionMs < timeLimitMs(topic.config) ? cut : null;
}

/** None for a topic without committed readers, which may be read all the same, nor for a table of keys. */
function cutTo(cluster: ClusterSummary, topic: TopicTotals, neededMs: number): RetentionCut | null {
  const { config } = topic;
  if (topic.readers === 0 || topic.internal || !config?.deletes || config.compacts) return null;
  const retentionMs = roundUpMs(neededMs);
  return {
    topic: topic.topic,
    retentionMs,
    bytesSaved: bytesSavedByTime(topic, retentionMs),
    command: alterCommand(cluster.tooling, topic.topic, [{ setting: 'retention.ms', value: retentionMs }]),
  };
}
