import type { AlertBatch, Notification, OutboxEntry, TimelineEntry, TrackedAlert } from '@tideline/core';
import { batches, insertRows, placeholders, type SqlRow } from '../database/bulk';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { ALERT, NOTIFICATION, TIMELINE_COMMITS } from '../records/alerts';
import { missingIds } from './outbox';
import { storedTime } from './rows';

/** Belongs in the poll's transaction: an alert and the messages about it are saved together or not at all. */
export async function saveAlertBatch(tx: Sql, batch: AlertBatch): Promise<void> {
  await insertRows(tx, 'Alert', batch.alerts.map(alertRow), ['id']);
  await insertRows(tx, 'AlertTimelineEntry', batch.timeline.map(timelineRow), ['id']);
  for (const ids of batches(batch.droppedAlertIds)) {
    await tx.execute(`DELETE FROM "Alert" WHERE "id" IN ${placeholders(ids)}`, ids);
    await tx.execute(`DELETE FROM "AlertTimelineEntry" WHERE "alertId" IN ${placeholders(ids)}`, ids);
  }
  const messages = await notYetSaved(tx, batch.outbox);
  await insertRows(
    tx,
    'Notification',
    messages.map((entry) => notificationRow(entry, null)),
  );
  for (const { notification } of messages) {
    if (notification.reason === 'reminder') await unlinkReminders(tx, notification);
  }
  const links = messages.flatMap(({ notification: { id, alertIds } }) =>
    alertIds.map((alertId) => ({ alertId, notificationId: id })),
  );
  await insertRows(tx, 'NotificationAlert', links, ['alertId', 'notificationId']);
}

/** Only an alert's latest reminder to a channel is ever looked up, and there is no end of them. */
async function unlinkReminders(tx: Sql, { channel, alertIds }: Notification): Promise<void> {
  for (const ids of batches(alertIds)) {
    await tx.execute(
      `DELETE FROM "NotificationAlert" WHERE "alertId" IN ${placeholders(ids)} AND EXISTS (
         SELECT 1 FROM "Notification" n WHERE n."id" = "notificationId" AND n."reason" = 'reminder' AND n."channel" = ?)`,
      [...ids, channel],
    );
  }
}

/** A message comes again after a commit that landed unheard. Overwriting its row would make it pending once more. */
async function notYetSaved(tx: Sql, outbox: readonly OutboxEntry[]): Promise<OutboxEntry[]> {
  const byId = new Map(outbox.map((entry) => [entry.notification.id, entry]));
  return (await missingIds(tx, [...byId.keys()])).flatMap((id) => byId.get(id) ?? []);
}

function alertRow(alert: TrackedAlert): SqlRow {
  const { id, kind, severity, peakSeverity, state } = alert;
  return {
    id,
    cluster: toStoredText(alert.cluster),
    group: alert.group && toStoredText(alert.group),
    topic: alert.topic && toStoredText(alert.topic),
    kind,
    severity,
    peakSeverity,
    state,
    activeAt: storedTime(alert.activeAt),
    resolvedAt: alert.resolvedAt === null ? null : storedTime(alert.resolvedAt),
    lossIds: alert.losses.map((loss) => ` ${loss.id} `).join(''),
    data: ALERT.write(alert),
  };
}

function timelineRow({ id, alertId, at, type, severity, message, commits }: TimelineEntry): SqlRow {
  return {
    id,
    alertId,
    type,
    severity,
    at: storedTime(at),
    message: toStoredText(message),
    commits: commits && TIMELINE_COMMITS.write(commits),
  };
}

export function notificationRow(
  { notification, attempts, nextAttemptAt }: OutboxEntry,
  author: string | null,
): SqlRow {
  const { id, channel, cluster, reason, title, alertIds, createdAt } = notification;
  return {
    id,
    channel,
    cluster: cluster && toStoredText(cluster),
    reason,
    title: toStoredText(title),
    alertCount: alertIds.length,
    author: author && toStoredText(author),
    state: 'pending',
    attempts,
    createdAt: storedTime(createdAt),
    nextAttemptAt: storedTime(nextAttemptAt),
    data: NOTIFICATION.write(notification),
  };
}
