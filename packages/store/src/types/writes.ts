import type {
  ClusterAssessment,
  ClusterEvent,
  DeliveryUpdate,
  HistorySettings,
  LossIncident,
  OutboxEntry,
  TimelineEntry,
  TrackedAlert,
} from '@tideline/core';
import type { Sql } from '../database/database';

/** The right to write one cluster. */
export interface Lease {
  cluster: string;
  clusterId: number;
  /** Rises with each new holder. When it differs from the last one seen, reload all state from the store. */
  epoch: number;
}

export interface LeaseState {
  cluster: string;
  /** `host:pid`; null when released. */
  holder: string | null;
  renewedAt: number;
  expired: boolean;
}

/** A piece of what the forecast has learnt about a cluster, as `Checkpoints` gives it. */
export interface MemoryRecord {
  /** Unique in the cluster. */
  key: string;
  /** Null removes the record. */
  data: string | null;
}

/** All that a holder can give a database that went back in time. */
export interface HeldState {
  at: number;
  /** The whole of it. */
  memory: readonly MemoryRecord[];
  losses: readonly LossIncident[];
  events: readonly ClusterEvent[];
  /** Every open one, and those that ended lately. */
  alerts: TrackedAlert[];
  timeline: TimelineEntry[];
  /** Oldest first, with those that have left the outbox. */
  outbox: OutboxEntry[];
  /** How those ended. */
  outcomes: readonly DeliveryUpdate[];
}

export interface PollRecord {
  assessment: ClusterAssessment;
  memory: readonly MemoryRecord[];
  /** The planned time between polls. A much longer silence is drawn as a gap. */
  intervalMs: number;
  /** How long reading and assessing took. The store adds the time that saving takes. */
  elapsedMs: number;
  /** The number of the last poll that the holder knows to be saved. A database without it gives `WentBackError`. */
  follows?: number;
  /** The answer to that error: written before the poll, in its transaction. */
  held?: HeldState;
  /** Further writes that commit with the poll or not at all. */
  alsoWrite?: (tx: Sql) => Promise<void>;
}

export interface SavedPoll {
  number: number;
  /** Read, assess and save. */
  durationMs: number;
}

export interface MaintenanceRequest {
  now: number;
  history: HistorySettings;
  /** No transaction starts after this long; the first always does. */
  budgetMs: number;
}

export interface MaintenanceResult {
  /** False when work is left for the next call. */
  done: boolean;
  /** Lines for the log: damaged rows, and history dropped for the size cap. */
  warnings: string[];
}
