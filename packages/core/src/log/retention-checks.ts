import type { BrokerSnapshot, TopicConfig } from '../model/snapshot';
import { MINUTE, SECOND } from '../text/duration';

const DEFAULT_CHECK_INTERVAL_MS = 5 * MINUTE;
const DEFAULT_CLEANER_BACKOFF_MS = 15 * SECOND;
const REMOTE_TASK_INTERVAL_MS = 30 * SECOND;

/** When a broker looks for segments to delete. */
export interface RetentionChecks {
  intervalMs: number;
  /** The time of one check, where a deletion has given it away. */
  seenAt: number | null;
  /** How far off that time may be. */
  slackMs: number;
}

/** A deletion that fell between two polls. */
export interface SeenDeletion {
  after: number;
  by: number;
}

export function retentionChecks(
  config: TopicConfig | null,
  leader: BrokerSnapshot | undefined,
  deletion: SeenDeletion | undefined,
): RetentionChecks {
  if (config?.tiered) return { intervalMs: REMOTE_TASK_INTERVAL_MS, seenAt: null, slackMs: 0 };
  if (config?.compacts)
    return { intervalMs: leader?.cleanerBackoffMs ?? DEFAULT_CLEANER_BACKOFF_MS, seenAt: null, slackMs: 0 };
  const intervalMs = leader?.retentionCheckIntervalMs ?? DEFAULT_CHECK_INTERVAL_MS;
  if (!deletion || deletion.by - deletion.after >= intervalMs / 2)
    return { intervalMs, seenAt: null, slackMs: 0 };
  const slackMs = (deletion.by - deletion.after) / 2;
  return { intervalMs, seenAt: deletion.after + slackMs, slackMs };
}

/** The earliest that a check after a time can come: at once, where the broker's phase is not known. */
export function soonestCheckAfter(checks: RetentionChecks, at: number): number {
  if (checks.seenAt === null || at === Infinity) return at;
  return Math.max(at, nextCheckAfter(checks, at - checks.slackMs) - checks.slackMs);
}

/** The first check after a time; half an interval on where the broker's phase is not known. */
export function nextCheckAfter({ intervalMs, seenAt }: RetentionChecks, at: number): number {
  if (seenAt === null || at === Infinity) return at + intervalMs / 2;
  return seenAt + Math.ceil((at - seenAt) / intervalMs) * intervalMs;
}
