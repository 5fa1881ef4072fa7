import {
  type ChannelSummary,
  type ChannelType,
  type Delivery,
  type DeliveryState,
  type NotificationReason,
  testNotification,
} from '@tideline/core';
import { insertRows } from '../database/bulk';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import type { Notification as NotificationRow } from '../generated/sqlite/client';
import { newestFirst, toPage } from '../read/page-token';
import type { Page, PageRequest } from '../types/common';
import { newId, optionalTime } from './rows';
import { notificationRow } from './save-batch';

export interface DeliveryQuery extends PageRequest {
  channel?: string | undefined;
  state?: DeliveryState | undefined;
  /** Only those that failed for good or are being retried. */
  failing?: boolean | undefined;
}

export interface ChannelHealth extends ChannelSummary {
  /** Messages that are waiting. */
  pending: number;
  lastDeliveredAt: number | null;
  /** The latest failure, unless a message has been delivered since. */
  error: string | null;
}

const WITHOUT_BODY = { data: true } as const;
const FAILING = { state: { in: ['pending', 'failed'] }, error: { not: null } };

function toDelivery(row: Omit<NotificationRow, 'data'>): Delivery {
  return {
    id: row.id,
    channel: row.channel,
    cluster: row.cluster && fromStoredText(row.cluster),
    reason: row.reason as NotificationReason,
    title: fromStoredText(row.title),
    alertCount: row.alertCount,
    state: row.state as DeliveryState,
    attempts: row.attempts,
    createdAt: Number(row.createdAt),
    lastAttemptAt: optionalTime(row.lastAttemptAt),
    nextAttemptAt: optionalTime(row.nextAttemptAt),
    error: row.error && fromStoredText(row.error),
    author: row.author && fromStoredText(row.author),
  };
}

/** Newest first. */
export async function listDeliveries(sql: Sql, query: DeliveryQuery): Promise<Page<Delivery>> {
  const { after, orderBy, take } = newestFirst('createdAt', query);
  const { channel, state, failing } = query;
  const where = { channel: channel && toStoredText(channel), state, AND: failing ? FAILING : [], OR: after };
  const rows = await sql.prisma.notification.findMany({ where, omit: WITHOUT_BODY, orderBy, take });
  return toPage(rows, query.limit, 'createdAt', toDelivery);
}

export async function readDelivery(sql: Sql, id: string): Promise<Delivery | null> {
  const row = await sql.prisma.notification.findUnique({
    where: { id: toStoredText(id) },
    omit: WITHOUT_BODY,
  });
  return row && toDelivery(row);
}

/** Of a channel's reminders, only the latest is linked to the alert. */
export async function deliveriesOfAlert(sql: Sql, alertId: string): Promise<Delivery[]> {
  const links = await sql.prisma.notificationAlert.findMany({ where: { alertId } });
  const rows = await sql.prisma.notification.findMany({
    where: { id: { in: links.map(({ notificationId }) => notificationId) } },
    omit: WITHOUT_BODY,
    orderBy: { number: 'asc' },
  });
  return rows.map(toDelivery);
}

export async function listChannels(sql: Sql): Promise<ChannelHealth[]> {
  const channels = await sql.prisma.channel.findMany({ orderBy: { name: 'asc' } });
  return Promise.all(
    channels.map(async ({ name: channel, type, pager }) => {
      const latest = {
        orderBy: { lastAttemptAt: 'desc' },
        select: { lastAttemptAt: true, error: true },
      } as const;
      const { notification } = sql.prisma;
      const delivered = await notification.findFirst({ where: { channel, state: 'delivered' }, ...latest });
      const since = { gte: delivered?.lastAttemptAt ?? 0n };
      const failed = await notification.findFirst({
        where: { channel, ...FAILING, lastAttemptAt: since },
        ...latest,
      });
      return {
        name: channel,
        type: type as ChannelType,
        pager,
        pending: await notification.count({ where: { channel, state: 'pending' } }),
        lastDeliveredAt: optionalTime(delivered?.lastAttemptAt ?? null),
        error: failed?.error ? fromStoredText(failed.error) : null,
      };
    }),
  );
}

export interface TestRequest {
  channel: string;
  author: string;
  at: number;
}

/** Puts a test message in the outbox for the agent to send. Null if the agent has no such channel. */
export async function requestTest(sql: Sql, { channel, author, at }: TestRequest): Promise<Delivery | null> {
  if (!(await sql.prisma.channel.findUnique({ where: { name: toStoredText(channel) } }))) return null;
  const notification = testNotification({ id: newId(), channel, author, at });
  await insertRows(sql, 'Notification', [
    notificationRow({ notification, attempts: 0, nextAttemptAt: at }, author),
  ]);
  return readDelivery(sql, notification.id);
}
