import type { LossIncident } from '@tideline/core';
import type { AccessStore } from '../access/access-store';
import type { AlertStore } from '../alerts';
import type { Database } from '../database/database';
import type { ChartReads } from './charts';
import type { CurrentReads } from './current';
import type { HistoryReads, LossReads } from './history';
import type { TrendReads } from './trends';
import type {
  HeldState,
  Lease,
  Leases,
  MaintenanceRequest,
  MaintenanceResult,
  MemoryRecord,
  PollRecord,
  SavedPoll,
} from './writes';

/** Times are epoch milliseconds. A failure of the database is a `DatabaseError`. */
export interface Store {
  readonly db: Database;
  readonly leases: Leases;

  /** All or nothing. Throws `LeaseLostError` once another agent has taken the cluster. */
  savePoll(lease: Lease, poll: PollRecord): Promise<SavedPoll>;
  /**
   * Saves a long run of past polls, oldest first, far faster than one by one. Only the last becomes the current
   * state. It is for filling a new database: a crash leaves it part-filled.
   */
  importHistory(lease: Lease, polls: AsyncIterable<PollRecord> | Iterable<PollRecord>): Promise<void>;
  loadMemory(cluster: string): Promise<MemoryRecord[]>;
  loadOpenLosses(lease: Lease): Promise<LossIncident[]>;
  saveMemory(lease: Lease, records: readonly MemoryRecord[]): Promise<void>;
  /** The number of the cluster's latest poll; 0 before the first. */
  lastPoll(lease: Lease): Promise<number>;
  /** Writes `held()` if the database lacks poll `follows`, and says whether it did. */
  rewriteIfBehind(lease: Lease, follows: number, held: () => HeldState): Promise<boolean>;
  /** Seals finished hours and prunes, in short transactions. Call it after each poll. */
  maintain(lease: Lease, request: MaintenanceRequest): Promise<MaintenanceResult>;
  /**
   * Drops the current state of a cluster that is no longer watched, and ends its alerts; its history stays. False
   * while it is held. `attemptMs` is the longest that an attempt at a message can take.
   */
  forgetCluster(cluster: string, attemptMs?: number): Promise<boolean>;

  readonly current: CurrentReads;
  readonly charts: ChartReads;
  readonly history: HistoryReads;
  readonly losses: LossReads;
  readonly trends: TrendReads;
  readonly alerts: AlertStore;
  readonly access: AccessStore;

  size(): Promise<DatabaseSize>;
  /** Throws unless the database answers within a few seconds. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

export interface DatabaseSize {
  dialect: Database['dialect'];
  /** On disk, with the free space inside that new rows will reuse. */
  bytes: number;
}
