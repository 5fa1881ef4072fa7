import type { ClusterEvent, LossIncident } from '@tideline/core';
import { batches, insertRows, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { fromStoredText, nameKey, toStoredText } from '../database/text';
import { EVENT, LOSS } from '../records/history';
import { readEach } from '../records/record';
import { keyOf } from '../series/keys';
import type { Lease, MemoryRecord, PollRecord } from '../types/writes';

function latestOfEach<Item>(items: readonly Item[], key: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [key(item), item])).values()];
}

export async function loadMemory(sql: Sql, cluster: string): Promise<MemoryRecord[]> {
  const rows = await sql.query<{ name: string; data: string }>(
    'SELECT m."name", m."data" FROM "Cluster" c JOIN "Memory" m ON m."clusterId" = c."id" WHERE c."key" = ?',
    [keyOf.cluster(cluster)],
  );
  return rows.map(({ name, data }) => ({ key: fromStoredText(name), data }));
}

export async function loadOpenLosses(sql: Sql, { clusterId }: Lease): Promise<LossIncident[]> {
  const where = { clusterId, closedAt: null };
  const rows = await sql.prisma.loss.findMany({ where, select: { id: true, data: true } });
  return readEach(rows, ({ id, data }) => LOSS.read(data, id));
}

export async function writeMemory(
  tx: Sql,
  { clusterId }: Lease,
  records: readonly MemoryRecord[],
): Promise<void> {
  const latest = latestOfEach(records, (record) => record.key);
  const removed = latest.filter(({ data }) => data === null).map(({ key }) => nameKey(key));
  for (const keys of batches(removed)) {
    await tx.execute(`DELETE FROM "Memory" WHERE "clusterId" = ? AND "key" IN ${placeholders(keys)}`, [
      clusterId,
      ...keys,
    ]);
  }
  const kept = latest.filter(({ data }) => data !== null);
  for (const batch of batches(kept, 100)) {
    const rows = batch.map(({ key, data }) => ({
      clusterId,
      key: nameKey(key),
      name: toStoredText(key),
      data,
    }));
    await insertRows(tx, 'Memory', rows, ['clusterId', 'key']);
  }
}

export function writeEvents(
  tx: Sql,
  { cluster, clusterId }: Lease,
  events: readonly ClusterEvent[],
): Promise<void> {
  const rows = events.map((event) => ({
    clusterId,
    at: Math.round(event.at),
    kind: event.kind,
    topicKey: keyOf.topic({ cluster, topic: event.topic }),
    groupKey: event.group === null ? null : keyOf.group({ cluster, group: event.group }),
    data: EVENT.write(event),
  }));
  return insertRows(tx, 'Event', rows);
}

export function writeLosses(tx: Sql, { clusterId }: Lease, losses: readonly LossIncident[]): Promise<void> {
  const rows = latestOfEach(losses, (loss) => loss.id).map((loss) => ({
    id: loss.id,
    clusterId,
    topicKey: keyOf.topic(loss),
    groupKey: keyOf.group(loss),
    openedAt: Math.round(loss.openedAt),
    closedAt: loss.closedAt === null ? null : Math.round(loss.closedAt),
    markersOnly: loss.markersOnly,
    lostOffsets: loss.ranges.reduce((sum, range) => sum + range.to - range.from, 0n).toString(),
    data: LOSS.write(loss),
  }));
  return insertRows(tx, 'Loss', rows, ['id']);
}

/** All that polls save beside their samples. */
export async function writeRecords(tx: Sql, lease: Lease, polls: readonly PollRecord[]): Promise<void> {
  const events = polls.flatMap((poll) => poll.assessment.events);
  const losses = polls.flatMap((poll) => poll.assessment.losses);
  const memory = polls.flatMap((poll) => poll.memory);
  await writeEvents(tx, lease, events);
  await writeLosses(tx, lease, losses);
  await writeMemory(tx, lease, memory);
  for (const poll of polls) await poll.alsoWrite?.(tx);
}
