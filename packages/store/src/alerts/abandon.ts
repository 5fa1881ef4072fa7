import {
  type AlertBatch,
  type ChannelSummary,
  type ChannelType,
  endUnwatched,
  type TrackedAlert,
} from '@tideline/core';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { loadOpenAlerts } from './alert-state';
import { newId, storedTime } from './rows';
import { saveAlertBatch } from './save-batch';

/** The end of alerts that no agent follows, with a message for each channel that was told of them. */
export async function planEnds(
  tx: Sql,
  cluster: string,
  alerts: readonly TrackedAlert[],
  now: number,
): Promise<AlertBatch> {
  const rows = await tx.prisma.channel.findMany();
  const channels = rows.map((row): ChannelSummary => ({ ...row, type: row.type as ChannelType }));
  return endUnwatched(cluster, alerts, channels, now, newId);
}

/**
 * Ends the alerts of a cluster that no agent watches any more, and drops its waiting messages other than ends. The
 * last holder may still be in an attempt at one of those, so that channel's ends wait for `attemptMs`.
 */
export async function abandonAlerts(tx: Sql, cluster: string, now: number, attemptMs: number): Promise<void> {
  const where = { cluster: toStoredText(cluster), state: 'pending', reason: { not: 'resolved' } };
  const triedLately = await tx.prisma.notification.findMany({
    where: { ...where, attempts: { gt: 0 }, nextAttemptAt: { gt: storedTime(now - attemptMs) } },
    select: { channel: true },
    distinct: 'channel',
  });
  await tx.prisma.notification.updateMany({
    where,
    data: { state: 'dropped', error: 'the cluster is no longer watched', nextAttemptAt: null, data: null },
  });
  await saveAlertBatch(tx, await planEnds(tx, cluster, await loadOpenAlerts(tx, cluster), now));
  await tx.prisma.notification.updateMany({
    where: { ...where, reason: 'resolved', channel: { in: triedLately.map(({ channel }) => channel) } },
    data: { nextAttemptAt: storedTime(now + attemptMs) },
  });
}
