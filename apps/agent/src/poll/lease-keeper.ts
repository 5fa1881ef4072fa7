import { MINUTE } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { Lease, Store } from '@tideline/store';
import { describeError } from '../cli/errors';
import type { Logger } from '../log';
import { LastingFault } from './lasting-fault';

const TRIES_PER_LEASE = 4;

/** Two polls for the lease to run out, and half of one for a standby to notice, stay within three. */
function leaseMs(intervalMs: number): number {
  return Math.min(2 * intervalMs, MINUTE);
}

export interface LeaseKeeperOptions {
  cluster: string;
  store: Store;
  log: Logger;
  intervalMs(): number;
  /** The lease was taken or lost. */
  onChange(): void;
}

/** Holds one cluster's lease, or stands by for it. It runs apart from polls, so a slow poll keeps the lease. */
export class LeaseKeeper {
  /** Kept while the database is down: no other agent can take the cluster then either. */
  lease: Lease | null = null;
  private isStandby = false;
  private stopped = false;
  private wake = (): void => {};
  private readonly fault: LastingFault;
  private readonly running: Promise<void>;

  constructor(private readonly options: LeaseKeeperOptions) {
    this.fault = new LastingFault(options.log, 'the lease can be renewed again');
    this.running = this.run();
  }

  /** Tries at once, as the lease's length follows the poll interval. */
  refresh(): void {
    this.wake();
  }

  forget(lost: Lease): void {
    if (this.lease?.epoch === lost.epoch) this.lease = null;
  }

  /** Releases the lease, so that a standby need not wait for it to run out. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await this.running;
    if (this.lease) await this.options.store.leases.release(this.lease);
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      const ttlMs = leaseMs(this.options.intervalMs());
      try {
        this.accept(await this.options.store.leases.acquire(this.options.cluster, ttlMs));
        this.fault.report(null);
      } catch (error) {
        this.fault.report(`cannot renew the lease: ${describeError(error)}`);
      }
      if (!this.stopped)
        await waitAtMost(ttlMs / TRIES_PER_LEASE, new Promise<void>((wake) => (this.wake = wake)));
    }
  }

  private accept(lease: Lease | null): void {
    const { log, onChange } = this.options;
    const changed = lease?.epoch !== this.lease?.epoch;
    if (!lease && !this.isStandby) log.info('another agent holds this cluster; standing by');
    if (lease && changed) log.info(this.isStandby ? 'taking over this cluster' : 'watching this cluster');
    this.lease = lease;
    this.isStandby = lease === null;
    if (changed) onChange();
  }
}
