import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '@tideline/core';
import { abandonAlerts } from '../alerts/abandon';
import type { Database, Sql } from '../database/database';
import type { Leases } from '../leases/leases';
import { deletePushed } from '../pushed/positions';
import { keyOf } from '../series/keys';
import { startOf } from '../series/time';
import type { Lease, MaintenanceRequest, MaintenanceResult } from '../types/writes';
import { pruneSteps, type Step } from './prune';
import { findUnsealed, sealSome } from './seal';
import { sizeCapSteps } from './size-cap';

/** SQLite has no queue for its lock, so a long run of transactions pauses now and then for other writers. */
const PAUSE_EVERY_MS = 250;
const PAUSE_MS = 15;

export class Maintainer {
  /** Each cluster's pruning, which starts anew every hour and when the settings change. */
  private readonly passes = new Map<number, { id: string; steps: AsyncGenerator<Step> }>();

  constructor(
    private readonly db: Database,
    private readonly leases: Leases,
  ) {}

  /** Seals finished hours and prunes, in short transactions. Call it after each poll. */
  async maintain(lease: Lease, request: MaintenanceRequest): Promise<MaintenanceResult> {
    const startedAt = performance.now();
    let pausedAt = startedAt;
    const warnings: string[] = [];
    try {
      do {
        const step =
          (await this.sealStep(lease, startOf('hour', request.now))) ??
          (await this.pruneStep(lease, request));
        if (!step) return { done: true, warnings };
        warnings.push(...((await this.leases.fenced(lease, step)) ?? []));
        const pause = performance.now() - pausedAt > PAUSE_EVERY_MS;
        await (pause ? sleep(PAUSE_MS) : breathe());
        if (pause) pausedAt = performance.now();
      } while (performance.now() - startedAt < request.budgetMs);
    } catch (error) {
      this.passes.delete(lease.clusterId);
      throw error;
    }
    return { done: false, warnings };
  }

  /**
   * Drops the current state and pushed positions of a cluster that is no longer watched, and ends its alerts; its
   * history stays. False while it is held. `attemptMs` is the longest that an attempt at a message can take.
   */
  async forgetCluster(cluster: string, attemptMs = 0): Promise<boolean> {
    if ((await this.db.prisma.cluster.count({ where: { key: keyOf.cluster(cluster) } })) === 0) return true;
    const lease = await this.leases.acquire(cluster, MINUTE);
    if (!lease) return false;
    for (let step = await this.sealStep(lease, null); step; step = await this.sealStep(lease, null)) {
      await this.leases.fenced(lease, step);
      await breathe();
    }
    await this.leases.fenced(lease, async (tx) => {
      await dropCurrentState(tx, lease.clusterId);
      await deletePushed(tx, { cluster });
    });
    await this.leases.fenced(lease, (tx) => abandonAlerts(tx, cluster, Date.now(), attemptMs));
    await this.leases.release(lease);
    this.passes.delete(lease.clusterId);
    return true;
  }

  private async sealStep(lease: Lease, openHour: number | null): Promise<Step | null> {
    const polls = await findUnsealed(this.db, lease.clusterId, openHour);
    return polls && ((tx) => sealSome(tx, polls));
  }

  private async pruneStep(lease: Lease, request: MaintenanceRequest): Promise<Step | null> {
    const id = JSON.stringify([lease.epoch, startOf('hour', request.now), request.history]);
    let pass = this.passes.get(lease.clusterId);
    if (pass?.id !== id) {
      pass = { id, steps: this.pass(lease, request) };
      this.passes.set(lease.clusterId, pass);
    }
    return (await pass.steps.next()).value ?? null;
  }

  private async *pass(lease: Lease, { now, history }: MaintenanceRequest): AsyncGenerator<Step> {
    yield* pruneSteps(this.db, lease, now, history);
    if (history.maxBytes !== null) yield* sizeCapSteps(this.db, now, history.maxBytes);
  }
}

/** The forecast's memory stays, so that a cluster that is watched again carries on with its open losses. */
async function dropCurrentState(tx: Sql, clusterId: number): Promise<void> {
  const ofCluster = '"seriesId" IN (SELECT "id" FROM "Series" WHERE "clusterId" = ?)';
  await tx.execute(`DELETE FROM "CurrentSubscription" WHERE ${ofCluster}`, [clusterId]);
  await tx.execute(`DELETE FROM "CurrentTopic" WHERE ${ofCluster}`, [clusterId]);
  await tx.execute('DELETE FROM "CurrentGroup" WHERE "clusterId" = ?', [clusterId]);
  await tx.execute(
    `UPDATE "Series" SET "goneAt" = coalesce((SELECT max("sampledAt") FROM "Poll" WHERE "clusterId" = ?), "firstAt")
     WHERE "clusterId" = ? AND "goneAt" IS NULL`,
    [clusterId, clusterId],
  );
  await tx.execute('UPDATE "Cluster" SET "state" = NULL WHERE "id" = ?', [clusterId]);
}
