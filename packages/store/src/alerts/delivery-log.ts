import {
  type ChannelSummary,
  type Delivery,
  type DeliveryState,
  isChannelOfTeam,
  type NotificationReason,
  type TeamChoice,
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
  team?: TeamChoice | undefined;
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

function channelsOfTeam(choice: TeamChoice | undefined): { in?: string[]; notIn?: string[] } {
  const ofTeams = choice?.teams.flatMap(({ channels }) => channels);
  return choice?.name === null
    ? { notIn: ofTeams }
    : { in: ofTeams?.filter((name) => isChannelOfTeam(choice, name)) };
}

/** Newest first. */
export async function listDeliveries(sql: Sql, query: DeliveryQuery): Promise<Page<Delivery>> {
  const { after, orderBy, take } = newestFirst('createdAt', query);
  const { channel, state, failing } = query;
  const where = {
    channel: { equals: channel && toStoredText(channel), ...channelsOfTeam(query.team) },
    state,
    AND: failing ? FAILING : [],
    OR: after,
  };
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

/** One statement, as every page asks for it, and forty teams have eighty channels. */
export async function listChannels(sql: Sql): Promise<ChannelHealth[]> {
  const own = 'FROM "Notification" n WHERE n."channel" = c."name"';
  const rows = await sql.query<ChannelHealth>(
    `SELECT c.*, (SELECT count(*) ${own} AND n."state" = 'pending') AS "pending",
       (SELECT n."error" ${own} AND n."state" IN ('pending', 'failed') AND n."error" IS NOT NULL
          AND n."lastAttemptAt" >= coalesce(c."lastDeliveredAt", 0) ORDER BY n."lastAttemptAt" DESC LIMIT 1) AS "error"
     FROM (SELECT c."name", c."type", c."pager",
         (SELECT max(n."lastAttemptAt") ${own} AND n."state" = 'delivered') AS "lastDeliveredAt" FROM "Channel" c) c
     ORDER BY c."name"`,
  );
  return rows.map((row) => ({
    ...row,
    pager: Boolean(row.pager),
    lastDeliveredAt: row.lastDeliveredAt === null ? null : Number(row.lastDeliveredAt),
    error: row.error ? fromStoredText(row.error) : null,
  }));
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
