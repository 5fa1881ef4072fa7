import type { Lease } from '../types/writes';
import { Vigil } from './vigil';

export interface LeaseRow {
  id: number;
  name: string;
  leaseEpoch: number;
  leaseHolder: string | null;
  leaseRenewedAt: number;
  leaseTtlMs: number;
  now: number;
}

/** What one agent remembers of a cluster's lease, by which it can tell that the database went back in time. */
export class Tenure {
  /** `before` is the row as it was taken over. */
  held: { lease: Lease; ttlMs: number; before: LeaseRow } | null = null;
  highestEpoch = 0;
  readonly vigil = new Vigil();
  private behindSince: number | null = null;

  see(row: LeaseRow): void {
    this.highestEpoch = Math.max(this.highestEpoch, row.leaseEpoch);
    this.behindSince = row.leaseEpoch < this.highestEpoch ? (this.behindSince ?? performance.now()) : null;
  }

  /** How long the row has shown an earlier epoch than it once did; null if it does not. */
  behindForMs(): number | null {
    return this.behindSince === null ? null : performance.now() - this.behindSince;
  }

  /**
   * The row is from before this agent took the lease, or is kept by the very holder that it replaced. Any other row
   * was written by an agent that came later, whatever its epoch.
   */
  lacksTaking(row: LeaseRow): boolean {
    if (!this.held) return false;
    const { lease, before } = this.held;
    if (row.id !== lease.clusterId || row.leaseEpoch >= lease.epoch) return false;
    const isReplaced = row.leaseEpoch === before.leaseEpoch && row.leaseHolder === before.leaseHolder;
    return isReplaced || row.leaseRenewedAt <= before.leaseRenewedAt;
  }
}
