import { planEnds } from '../alerts/abandon';
import { loadOpenAlerts } from '../alerts/alert-state';
import { pendingIds, recordDelivery } from '../alerts/outbox';
import { saveAlertBatch } from '../alerts/save-batch';
import type { Sql } from '../database/database';
import { dropRepeatedEvents } from '../database/repeated-events';
import type { HeldState, Lease } from '../types/writes';
import { writeEvents, writeLosses, writeMemory } from './records';

/** Brings a database that went back in time up to what the holder knows. Doing it twice changes nothing. */
export async function rewrite(tx: Sql, lease: Lease, held: HeldState): Promise<void> {
  const { alerts, timeline, outbox } = held;
  await tx.execute('DELETE FROM "Memory" WHERE "clusterId" = ?', [lease.clusterId]);
  await writeMemory(tx, lease, held.memory);
  await writeLosses(tx, lease, held.losses);
  await writeEvents(tx, lease, held.events);
  await dropRepeatedEvents(tx, lease, held.events);
  await saveAlertBatch(tx, { alerts, timeline, outbox, droppedAlertIds: [] });

  const pending = await pendingIds(tx, lease.cluster);
  for (const update of held.outcomes) if (pending.has(update.id)) await recordDelivery(tx, update);

  // Nobody follows these, and the next holder would load them beside the alerts that took their place.
  const known = new Set(alerts.map(({ id }) => id));
  const strays = (await loadOpenAlerts(tx, lease.cluster)).filter(({ id }) => !known.has(id));
  const ends = await planEnds(tx, lease.cluster, strays, held.at);
  const inUse = new Set(
    alerts.flatMap(({ state, notices }) =>
      state === 'resolved' ? [] : notices.flatMap(({ incidents }) => incidents.map(({ key }) => key)),
    ),
  );
  const unshared = ends.outbox.filter(({ notification }) => !inUse.has(notification.incidentKey ?? ''));
  await saveAlertBatch(tx, { ...ends, outbox: unshared });
}
