import { sizeLimitBytes, timeLimitMs } from '../../log/limits';
import type { RetentionCut } from '../../model/advice';
import type { ClusterSummary } from '../../model/assessment';
import { HOUR, WEEK } from '../../text/duration';
import type { NewValue } from '../../topic/limit-settings';
import { alterCommand } from '../commands';
import { bytesSavedByTime, diskBytesPerMs, type TopicTotals } from '../disk-cost';
import { readersNotChecked } from '../not-checked';
import { roundUpBytes, roundUpMs } from '../rounding';

/** Room over the peak write rate, so that the next busy hour does not call for another raise. */
const SIZE_MARGIN = 1.25;

/** Why a topic gets no suggestion. Each phrase follows a count of topics, or stands alone. */
export const WITHHELD_REASONS = {
  'not-polled': 'cluster not read lately',
  'settings-unknown': 'settings not known',
  internal: 'internal',
  compacted: 'compacted',
  'no-readers': 'no committed readers',
  'readers-unknown': 'some readers not known',
  'reader-behind': 'a reader is still falling behind',
  'too-new': 'watched for under a week',
} as const;
export type WithheldReason = keyof typeof WITHHELD_REASONS;

/** What history and the latest poll show of a topic's readers, retired ones aside. */
export interface LagEvidence {
  /** Null when none was ever known. */
  worstLagAgeMs: number | null;
  /** How long a reader's lag age has been observed. */
  observedMs: number;
}

export interface RetentionInput {
  cluster: ClusterSummary;
  isStale: boolean;
  topic: TopicTotals;
  evidence: LagEvidence;
  outageMs: number;
}

export type RetentionAdvice =
  | {
      change: 'none';
      withheld: WithheldReason;
      suggestion: null;
      diskChangeBytes: null;
      sizeLimitBinds: false;
    }
  | {
      change: 'raise' | 'cut' | 'keep';
      withheld: null;
      suggestion: RetentionCut;
      /** Across all replicas, at the topic's mean write rate; negative for a saving. */
      diskChangeBytes: number | null;
      /** `retention.bytes` would delete sooner, so the command raises that too. */
      sizeLimitBinds: boolean;
    };

function withhold(withheld: WithheldReason): RetentionAdvice {
  return { change: 'none', withheld, suggestion: null, diskChangeBytes: null, sizeLimitBinds: false };
}

function whyNoAdvice({ cluster, isStale, topic }: RetentionInput): WithheldReason | null {
  if (isStale || cluster.error !== null) return 'not-polled';
  if (topic.internal) return 'internal';
  if (!topic.config) return 'settings-unknown';
  if (topic.config.compacts || !topic.config.deletes) return 'compacted';
  return topic.readers === 0 ? 'no-readers' : null;
}

/** A raise harms no reader. A cut needs all of them known, for long enough that a weekly job would have shown. */
function whyNoCut({ cluster, topic, evidence }: RetentionInput): WithheldReason | null {
  const isHinted = cluster.readerHints.some(({ topics }) => topics.length === 0);
  if (isHinted || readersNotChecked(cluster, topic.topic).length > 0) return 'readers-unknown';
  return topic.cutDoubt ?? (evidence.observedMs < WEEK ? 'too-new' : null);
}

/** How many times its present value the size limit must be, to keep records for that long. */
function sizeFactor({ sizeWindowMs }: TopicTotals, retentionMs: number): number {
  if (sizeWindowMs === null || sizeWindowMs >= retentionMs) return 1;
  return (SIZE_MARGIN * retentionMs) / Math.max(sizeWindowMs, 1);
}

/** How much longer a full topic would hold its records under a new time limit, and a size limit that many times higher. */
function addedMsOf(topic: TopicTotals, timeMs: number, factor: number): number {
  const bySizeMs = Math.max(topic.sizeWindowMs ?? Infinity, topic.heldMs ?? 0);
  return Math.min(timeMs, bySizeMs * factor) - Math.min(timeLimitMs(topic.config), bySizeMs);
}

function addedBytesOf(topic: TopicTotals, addedMs: number): number | null {
  const fullMs = Math.min(timeLimitMs(topic.config), topic.sizeWindowMs ?? Infinity);
  // A new topic's first minutes say nothing of its next days.
  const holdsEnough = (topic.heldMs ?? Infinity) >= Math.min(HOUR, fullMs / 2);
  const bytesPerMs = holdsEnough ? diskBytesPerMs(topic) : null;
  return bytesPerMs && Math.ceil(bytesPerMs * addedMs);
}

/** The limits that cover the readers' worst lag age and an outage, and what they do to the disk. */
export function adviseRetention(input: RetentionInput): RetentionAdvice {
  const { cluster, topic, evidence, outageMs } = input;
  const obstacle = whyNoAdvice(input);
  if (obstacle) return withhold(obstacle);
  if (evidence.worstLagAgeMs === null) return withhold(topic.cutDoubt ?? 'no-readers');

  const retentionMs = roundUpMs(evidence.worstLagAgeMs + outageMs);
  const [byTimeMs, limitBytes] = [timeLimitMs(topic.config), sizeLimitBytes(topic.config)];
  const doubt = retentionMs < byTimeMs ? whyNoCut(input) : null;
  const factor = sizeFactor(topic, retentionMs);
  const sizeLimitBinds = factor > 1;
  const values: NewValue[] = doubt ? [] : [{ setting: 'retention.ms', value: retentionMs }];
  if (sizeLimitBinds && limitBytes < Infinity)
    values.push({ setting: 'retention.bytes', value: roundUpBytes(Math.max(limitBytes, 1) * factor) });
  if (doubt && values.length === 0) return withhold(doubt);

  const timeMs = doubt ? byTimeMs : retentionMs;
  const bytesSaved = doubt ? 0 : bytesSavedByTime(topic, timeMs);
  const command = alterCommand(cluster.tooling, topic.topic, values);
  const suggestion = { topic: topic.topic, retentionMs, bytesSaved, command };
  const advice = { withheld: null, suggestion, sizeLimitBinds };
  const addedMs = addedMsOf(topic, timeMs, factor);
  if (addedMs > 0 || (sizeLimitBinds && timeMs >= byTimeMs))
    return { ...advice, change: 'raise', diskChangeBytes: addedBytesOf(topic, addedMs) };
  return {
    ...advice,
    change: timeMs < byTimeMs ? 'cut' : 'keep',
    diskChangeBytes: bytesSaved && -bytesSaved,
  };
}
