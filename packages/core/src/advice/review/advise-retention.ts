import { sizeLimitBytes, timeLimitMs } from '../../log/limits';
import type { RetentionCut } from '../../model/advice';
import type { ClusterSummary } from '../../model/assessment';
import { HOUR, WEEK } from '../../text/duration';
import { diskBytesPerMs, type TopicTotals } from '../disk-cost';
import { readersNotChecked } from '../not-checked';
import { retentionOf } from '../retention-cut';

/** Why a topic gets no suggestion. Each phrase follows a count of topics, or stands alone. */
export const WITHHELD_REASONS = {
  'not-polled': 'cluster not read lately',
  'settings-unknown': 'settings not known',
  internal: 'internal',
  compacted: 'compacted',
  'no-readers': 'no committed readers',
  'readers-unknown': 'some readers not known',
  'too-new': 'watched for under a week',
} as const;
export type WithheldReason = keyof typeof WITHHELD_REASONS;

/** What history and the latest poll show of a topic's readers, retired ones aside. */
export interface LagEvidence {
  /** Null when none was ever known. */
  worstLagAgeMs: number | null;
  /** How long a reader's lag age has been observed. */
  observedMs: number;
  /** How many cannot be judged now. */
  unknownReaders: number;
}

export interface RetentionInput {
  cluster: ClusterSummary;
  isStale: boolean;
  topic: TopicTotals & { partitionCount: number };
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
      /** `retention.bytes` would delete sooner, so it must go up too. The change in disk allows for that. */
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
  if (evidence.unknownReaders > 0 || readersNotChecked(cluster, topic.topic).length > 0)
    return 'readers-unknown';
  return evidence.observedMs < WEEK ? 'too-new' : null;
}

/** How long the size limit lets a partition of mean size keep its records. */
function keptBySizeMs({
  config,
  sizeBytes,
  oldestRecordAgeMs,
  partitionCount,
}: RetentionInput['topic']): number {
  if (!sizeBytes || !oldestRecordAgeMs || config?.tiered) return Infinity;
  return (sizeLimitBytes(config) * partitionCount * oldestRecordAgeMs) / sizeBytes;
}

/** The retention that covers the readers' worst lag age and an outage, and what it does to the disk. */
export function adviseRetention(input: RetentionInput): RetentionAdvice {
  const { cluster, topic, evidence, outageMs } = input;
  const obstacle = whyNoAdvice(input);
  if (obstacle) return withhold(obstacle);
  if (evidence.worstLagAgeMs === null)
    return withhold(evidence.unknownReaders > 0 ? 'readers-unknown' : 'no-readers');

  const suggestion = retentionOf(cluster, topic, evidence.worstLagAgeMs + outageMs);
  const { retentionMs, bytesSaved } = suggestion;
  const [byTimeMs, bySizeMs] = [timeLimitMs(topic.config), keptBySizeMs(topic)];
  const doubt = retentionMs < byTimeMs ? whyNoCut(input) : null;
  if (doubt) return withhold(doubt);

  const advice = { withheld: null, suggestion, sizeLimitBinds: bySizeMs < retentionMs };
  const addedMs = retentionMs - Math.min(byTimeMs, bySizeMs);
  if (addedMs > 0) {
    const holdsEnough = (topic.oldestRecordAgeMs ?? Infinity) >= Math.min(HOUR, byTimeMs / 2, bySizeMs / 2);
    // A new topic's first minutes say nothing of its next days.
    const bytesPerMs = holdsEnough ? diskBytesPerMs(topic) : null;
    return { ...advice, change: 'raise', diskChangeBytes: bytesPerMs && Math.ceil(bytesPerMs * addedMs) };
  }
  return {
    ...advice,
    change: retentionMs < byTimeMs ? 'cut' : 'keep',
    diskChangeBytes: bytesSaved && -bytesSaved,
  };
}
