import type { DeliveryState, UndeliveredPage } from '@tideline/core';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';

/** The latest firing message or reminder about an alert to a channel. */
export interface LatestMessage {
  channel: string;
  alertId: string;
  createdAt: number;
  /** Null once it is delivered. */
  undelivered: UndeliveredPage['state'] | null;
}

interface Row extends Omit<LatestMessage, 'undelivered'> {
  state: DeliveryState;
  error: string | null;
}

function whyUndelivered({ state, error }: Row): LatestMessage['undelivered'] {
  if (state === 'failed') return 'refused';
  if (state !== 'pending') return null;
  return error === null ? 'waiting' : 'retried';
}

/** For the cluster's firing alerts. */
export async function loadLatestMessages(sql: Sql, cluster: string): Promise<LatestMessage[]> {
  const rows = await sql.query<Row>(
    `SELECT l."alertId", n."channel", n."createdAt", n."state", n."error"
     FROM "Alert" a JOIN "NotificationAlert" l ON l."alertId" = a."id"
     JOIN "Notification" n ON n."id" = l."notificationId"
     WHERE a."state" = 'firing' AND a."cluster" = ? AND n."reason" IN ('firing', 'reminder') AND n."state" <> 'dropped'
     ORDER BY n."number"`,
    [toStoredText(cluster)],
  );
  const latest = new Map(rows.map((row) => [`${row.channel} ${row.alertId}`, row]));
  return [...latest.values()].map((row) => {
    const { channel, alertId, createdAt } = row;
    return { channel, alertId, createdAt, undelivered: whyUndelivered(row) };
  });
}
