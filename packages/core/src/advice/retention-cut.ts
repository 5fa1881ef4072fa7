import { timeLimitMs } from '../log/limits';
import { mostKnown } from '../math/aggregate';
import type { RetentionCut } from '../model/advice';
import type { ClusterSummary, TopicAssessment } from '../model/assessment';
import type { SubscriptionAssessment } from '../model/subscription';
import { HOUR, WEEK } from '../text/duration';
import { alterCommand } from './commands';
import { readersNotChecked } from './not-checked';
import { roundUpMs } from './rounding';

type TopicTotals = Omit<TopicAssessment, 'partitions'>;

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

/** The worst lag age seen plus an outage. It may be longer than the present retention, and is shorter only once a weekly job would have shown. */
export function suggestRetention(input: {
  cluster: ClusterSummary;
  topic: TopicTotals;
  worstLagAgeMs: number | null;
  outageAllowanceMs: number;
  /** How long its readers have been watched. */
  evidenceMs: number;
}): RetentionCut | null {
  const { cluster, topic, worstLagAgeMs, outageAllowanceMs } = input;
  const cut = worstLagAgeMs === null ? null : cutTo(cluster, topic, worstLagAgeMs + outageAllowanceMs);
  return cut && (input.evidenceMs >= WEEK || cut.retentionMs >= timeLimitMs(topic.config)) ? cut : null;
}

/** None for a topic without committed readers, which may be read all the same, nor for a table of keys. */
function cutTo(cluster: ClusterSummary, topic: TopicTotals, neededMs: number): RetentionCut | null {
  const { config, diskBytes, oldestRecordAgeMs } = topic;
  if (topic.readers === 0 || topic.internal || !config?.deletes || config.compacts) return null;
  const retentionMs = roundUpMs(neededMs);
  const known = diskBytes !== null && oldestRecordAgeMs !== null && !config.tiered;
  // Records that are past the present limit and wait for their segment are no saving of the cut's.
  const cutMs = Math.min(oldestRecordAgeMs ?? 0, timeLimitMs(config)) - retentionMs;
  return {
    topic: topic.topic,
    retentionMs,
    bytesSaved: known ? Math.floor((diskBytes * Math.max(0, cutMs)) / Math.max(oldestRecordAgeMs, 1)) : null,
    command: alterCommand(cluster.tooling, topic.topic, [{ setting: 'retention.ms', value: retentionMs }]),
  };
}
