import type { Database, Dialect, Sql, SqlValue } from '../database/database';
import { CONNECTION_SILENCE_MS } from '../database/driver';
import { LeaseLostError } from '../database/errors';
import { fromStoredText, toStoredText } from '../database/text';
import { keyOf } from '../series/keys';
import type { Lease, LeaseState } from '../types/writes';
import { clearFence, endAbandonedSessions, markFence } from './fence';
import { describeHolder, isDead, newHolder } from './holder';
import { type LeaseRow, Tenure } from './tenure';

/** Agents' clocks may disagree, so leases go by the database's. */
const NOW: Record<Dialect, string> = {
  sqlite: `CAST(unixepoch('subsec') * 1000 AS INTEGER)`,
  postgresql: 'CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)',
};

/** A long transaction would otherwise commit a renewal that has already run out. */
const RENEW_AGAIN_AFTER_MS = 200;

/** A renewal far in the future means that the clock has stepped back since. */
function hasExpired(row: LeaseRow): boolean {
  return row.leaseHolder === null || Math.abs(row.now - row.leaseRenewedAt) > row.leaseTtlMs;
}

export class Leases {
  /** The clusters whose lease was put back into a database that had lost it, until their state is too. */
  readonly regained = new Set<string>();
  private readonly tenures = new Map<string, Tenure>();
  private readonly holder = newHolder();
  private readonly now: string;
  private readonly statements = new Map<number, number>();

  constructor(
    private readonly db: Database,
    private readonly silenceMs = CONNECTION_SILENCE_MS,
  ) {
    this.now = NOW[db.dialect];
  }

  /** Takes or renews the lease; null while another live agent holds it. Every fenced write renews it too. */
  async acquire(cluster: string, ttlMs: number): Promise<Lease | null> {
    const { vigil } = this.tenureOf(cluster);
    try {
      const askedAt = performance.now();
      const row = await this.rowOf(cluster);
      const failed = vigil.interrupted;
      vigil.see(row.leaseRenewedAt, askedAt, ttlMs);
      if (failed && row.leaseHolder === this.holder)
        await endAbandonedSessions(this.db, row.id, this.silenceMs);
      return await this.claim(cluster, row, Math.ceil(ttlMs));
    } catch (error) {
      vigil.interrupt();
      throw error;
    }
  }

  async release(lease: Lease): Promise<void> {
    const tenure = this.tenureOf(lease.cluster);
    if (tenure.held?.lease.epoch === lease.epoch) tenure.held = null;
    await this.db.execute(
      'UPDATE "Cluster" SET "leaseHolder" = NULL WHERE "id" = ? AND "leaseEpoch" = ? AND "leaseHolder" = ?',
      [lease.clusterId, lease.epoch, this.holder],
    );
  }

  /** A transaction that commits only if the lease is still this holder's; else `LeaseLostError`. */
  async fenced<T>(lease: Lease, work: (tx: Sql) => Promise<T>): Promise<T> {
    try {
      return await this.whileHeld(lease, work);
    } catch (error) {
      if (!(error instanceof LeaseLostError)) throw error;
      const row = await this.rowOf(lease.cluster);
      if (row.leaseHolder !== this.holder || row.leaseEpoch !== lease.epoch) throw error;
      return this.whileHeld(lease, work);
    }
  }

  /** Rises with each statement that the cluster's fenced transactions finish, which tells slow from hung. */
  progress({ clusterId }: Lease): number {
    return this.statements.get(clusterId) ?? 0;
  }

  async list(): Promise<LeaseState[]> {
    return (await this.rows('ORDER BY "name"')).map((row) => ({
      cluster: fromStoredText(row.name),
      holder: row.leaseHolder && describeHolder(row.leaseHolder),
      renewedAt: row.leaseRenewedAt,
      expired: hasExpired(row),
    }));
  }

  private whileHeld<T>(lease: Lease, work: (tx: Sql) => Promise<T>): Promise<T> {
    return this.db.transaction(async (plain) => {
      const tx = this.counting(plain, lease);
      await markFence(tx, lease.clusterId);
      // The row stays locked until the commit, so a takeover comes wholly before this transaction or after it.
      await this.renew(tx, lease);
      const startedAt = performance.now();
      const result = await work(tx);
      if (performance.now() - startedAt > RENEW_AGAIN_AFTER_MS) await this.renew(tx, lease);
      return result;
    });
  }

  private counting(tx: Sql, lease: Lease): Sql {
    const count = <T>(result: T): T => {
      this.statements.set(lease.clusterId, this.progress(lease) + 1);
      return result;
    };
    return {
      ...tx,
      query: <Row>(sql: string, values?: readonly SqlValue[]) => tx.query<Row>(sql, values).then(count),
      execute: (sql, values) => tx.execute(sql, values).then(count),
    };
  }

  private async renew(tx: Sql, lease: Lease): Promise<void> {
    const renewed = await tx.execute(
      `UPDATE "Cluster" SET "leaseRenewedAt" = ${this.now} WHERE "id" = ? AND "leaseEpoch" = ? AND "leaseHolder" = ?`,
      [lease.clusterId, lease.epoch, this.holder],
    );
    if (renewed === 0) throw new LeaseLostError(lease.cluster);
  }

  private rows(clause: string, values: string[] = []): Promise<LeaseRow[]> {
    return this.db.query(
      `SELECT "id", "name", "leaseEpoch", "leaseHolder", "leaseRenewedAt", "leaseTtlMs", ${this.now} AS "now"
       FROM "Cluster" ${clause}`,
      values,
    );
  }

  private tenureOf(cluster: string): Tenure {
    const tenure = this.tenures.get(cluster) ?? new Tenure();
    this.tenures.set(cluster, tenure);
    return tenure;
  }

  /** Makes the row if there is none, and puts this agent's lease back if the database has lost it. */
  private async rowOf(cluster: string): Promise<LeaseRow> {
    const tenure = this.tenureOf(cluster);
    const [row] = await this.rows('WHERE "key" = ?', [keyOf.cluster(cluster)]);
    if (row && !tenure.lacksTaking(row)) {
      tenure.see(row);
      return row;
    }
    await (row ? this.regain(tenure, row) : this.insert(cluster, tenure.held?.lease.clusterId));
    return this.rowOf(cluster);
  }

  /** A lease names its row by id, so a lost row gets the same one if that is still free. */
  private async insert(cluster: string, formerId: number | undefined): Promise<void> {
    const values = [keyOf.cluster(cluster), toStoredText(cluster)];
    if (formerId !== undefined) {
      const sql = 'INSERT INTO "Cluster" ("id", "key", "name") VALUES (?, ?, ?) ON CONFLICT DO NOTHING';
      if ((await this.db.execute(sql, [formerId, ...values])) > 0) return;
    }
    await this.db.execute(
      'INSERT INTO "Cluster" ("key", "name") VALUES (?, ?) ON CONFLICT DO NOTHING',
      values,
    );
  }

  private async regain({ held }: Tenure, row: LeaseRow): Promise<void> {
    if (!held) return;
    this.regained.add(held.lease.cluster);
    await clearFence(this.db, row.id, held.ttlMs);
    await this.db.execute(
      `UPDATE "Cluster" SET "leaseHolder" = ?, "leaseEpoch" = ?, "leaseTtlMs" = ?, "leaseRenewedAt" = ${this.now}
       WHERE "id" = ? AND "leaseEpoch" = ?`,
      [this.holder, held.lease.epoch, held.ttlMs, row.id, row.leaseEpoch],
    );
  }

  private mayTakeOver(row: LeaseRow, { vigil }: Tenure): boolean {
    if (row.leaseHolder === null || isDead(row.leaseHolder)) return true;
    return hasExpired(row) && vigil.unrenewedForMs() > row.leaseTtlMs;
  }

  private async claim(cluster: string, row: LeaseRow, ttlMs: number): Promise<Lease | null> {
    const tenure = this.tenureOf(cluster);
    const behindForMs = tenure.behindForMs();
    const mine = row.leaseHolder === this.holder && behindForMs === null;
    if (!mine) tenure.held = null;
    // The database has lost a takeover. The agent that made it knows most, and gets time to come back.
    if (behindForMs !== null && behindForMs <= ttlMs) return null;
    if (!mine && !this.mayTakeOver(row, tenure)) return null;
    if (!mine && !(await clearFence(this.db, row.id, row.leaseTtlMs))) return null;
    const epoch = mine ? row.leaseEpoch : tenure.highestEpoch + 1;
    const claimed = await this.db.execute(
      `UPDATE "Cluster" SET "leaseHolder" = ?, "leaseEpoch" = ?, "leaseTtlMs" = ?, "leaseRenewedAt" = ${this.now}
       WHERE "id" = ? AND "leaseEpoch" = ? AND ("leaseHolder" = ? OR "leaseRenewedAt" = ?)`,
      [this.holder, epoch, ttlMs, row.id, row.leaseEpoch, this.holder, row.leaseRenewedAt],
    );
    // The row has changed since it was read, which may be a failover rather than a takeover.
    if (claimed === 0) return mine ? this.claim(cluster, await this.rowOf(cluster), ttlMs) : null;
    const lease = { cluster, clusterId: row.id, epoch };
    tenure.held = { lease, ttlMs, before: tenure.held?.before ?? row };
    tenure.see({ ...row, leaseEpoch: epoch });
    return lease;
  }
}
