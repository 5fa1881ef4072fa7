import type { ChannelSummary, DeliveryUpdate, Notification } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Database, Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { NOTIFICATION } from '../records/alerts';
import { readEach } from '../records/record';
import { storedTime } from './rows';

interface PendingDelivery {
  id: string;
  attempts: number;
  nextAttemptAt: number;
  /** A test, a report, or the end of a forgotten cluster's alerts: no lease says who sends it. */
  forAnyAgent: boolean;
}

export async function pendingIds(sql: Sql, cluster: string): Promise<Set<string>> {
  const rows = await sql.prisma.notification.findMany({
    where: { state: 'pending', cluster: toStoredText(cluster) },
    select: { id: true },
  });
  return new Set(rows.map(({ id }) => id));
}

export async function missingIds(sql: Sql, ids: readonly string[]): Promise<string[]> {
  const missing = new Set(ids);
  for (const some of batches(ids)) {
    const rows = await sql.query<{ id: string }>(
      `SELECT "id" FROM "Notification" WHERE "id" IN ${placeholders(some)}`,
      some,
    );
    for (const { id } of rows) missing.delete(id);
  }
  return [...missing];
}

export async function recordDelivery(sql: Sql, update: DeliveryUpdate): Promise<void> {
  const { id, state, attempts, at, nextAttemptAt, error } = update;
  await sql.prisma.notification.updateMany({
    where: { id, state: 'pending' },
    data: {
      state,
      attempts,
      lastAttemptAt: storedTime(at),
      nextAttemptAt: nextAttemptAt === null ? null : storedTime(nextAttemptAt),
      ...(error !== null && { error: toStoredText(error) }),
      ...(state !== 'pending' && { data: null }),
    },
  });
}

const FORGOTTEN_CLUSTERS = 'SELECT "name" FROM "Cluster" WHERE "state" IS NULL AND "leaseHolder" IS NULL';

/** The agent's side of delivery. */
export class OutboxStore {
  constructor(private readonly db: Database) {}

  /** These clusters' messages and those for any agent, oldest first. */
  async pending(clusters: readonly string[]): Promise<PendingDelivery[]> {
    const names = clusters.map(toStoredText);
    const rows = await this.db.query<Omit<PendingDelivery, 'forAnyAgent'> & { cluster: string | null }>(
      `SELECT "id", "cluster", "attempts", "nextAttemptAt" FROM "Notification"
       WHERE "state" = 'pending' AND ("cluster" IS NULL OR "cluster" IN ${placeholders(clusters)}
         OR ("reason" = 'resolved' AND "cluster" IN (${FORGOTTEN_CLUSTERS})))
       ORDER BY "number"`,
      names,
    );
    return rows.map(({ cluster, ...row }) => ({
      ...row,
      forAnyAgent: cluster === null || !names.includes(cluster),
    }));
  }

  /** Those that have no row, as after a failover to a replica that lacks them. */
  missing(ids: readonly string[]): Promise<string[]> {
    return missingIds(this.db, ids);
  }

  /** A damaged one is left out, and ends as failed. */
  async notifications(ids: readonly string[]): Promise<Notification[]> {
    const found: Notification[] = [];
    const damaged = new Map<string, string>();
    for (const some of batches(ids)) {
      const rows = await this.db.query<{ id: string; data: string }>(
        `SELECT "id", "data" FROM "Notification" WHERE "data" IS NOT NULL AND "id" IN ${placeholders(some)}`,
        some,
      );
      const read = ({ id, data }: (typeof rows)[number]): Notification => NOTIFICATION.read(data, id);
      found.push(...readEach(rows, read, ({ message }, { id }) => damaged.set(id, message)));
    }
    for (const [id, error] of damaged)
      await this.record({ id, state: 'failed', attempts: 0, at: Date.now(), nextAttemptAt: null, error });
    return found;
  }

  /**
   * Takes the right to make the attempt after `attempts`, until a time. Of several agents that ask, one gets
   * it; should that one die, the message falls due again at that time. Nobody else can have one that has no row.
   */
  async claim(id: string, attempts: number, until: number): Promise<boolean> {
    const changed = await this.db.execute(
      `UPDATE "Notification" SET "attempts" = "attempts" + 1, "nextAttemptAt" = ?
       WHERE "id" = ? AND "state" = 'pending' AND "attempts" = ?`,
      [storedTime(until), id, attempts],
    );
    return changed === 1 || (await this.missing([id])).length > 0;
  }

  record(update: DeliveryUpdate): Promise<void> {
    return recordDelivery(this.db, update);
  }

  publishChannels(channels: readonly ChannelSummary[]): Promise<void> {
    return this.db.transaction(async ({ prisma }) => {
      await prisma.channel.deleteMany({ where: { name: { notIn: channels.map(({ name }) => name) } } });
      for (const { name, type, pager } of channels)
        await prisma.channel.upsert({
          where: { name },
          create: { name, type, pager },
          update: { type, pager },
        });
    });
  }

  /** Removes older reminders and tests from the log. The other messages belong to their alerts' timelines. */
  async prune(before: number): Promise<void> {
    await this.db.execute(
      `DELETE FROM "NotificationAlert" WHERE "notificationId" IN (
         SELECT "id" FROM "Notification" WHERE "createdAt" < ? AND "reason" = 'reminder')`,
      [storedTime(before)],
    );
    await this.db.prisma.notification.deleteMany({
      where: { createdAt: { lt: storedTime(before) }, reason: { in: ['reminder', 'test'] } },
    });
  }
}
