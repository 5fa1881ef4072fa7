import { type ReaderFigures, STATUSES } from '@tideline/core';
import { batches, placeholders, selectMany } from '../database/bulk';
import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { Filter } from '../read/filter';
import { SUBSCRIPTION } from '../records/current';
import { readEach } from '../records/record';
import { keyOf } from '../series/keys';
import type { TopicRow } from '../types/current';

const CURRENT = '"CurrentSubscription" c JOIN "Series" s ON s."id" = c."seriesId"';
const COLUMNS = 's."id", s."groupName", s."topic", c."status", c."headroomMs", c."dormant", c."retired"';
type Row = [number, string, string, number, number | null, boolean | number, boolean | number];

export type PolledReader = Omit<ReaderFigures, 'team'>;

/** Every subscription of a cluster, with its time left. */
export async function readPolledReaders(sql: Sql, cluster: string): Promise<PolledReader[]> {
  const filter = new Filter().cluster('s."clusterId"', cluster);
  const rows = await selectMany<Row>(sql, COLUMNS, `${CURRENT} WHERE ${filter.sql}`, filter.values);
  return rows.map(([, group, topic, status, headroomMs, dormant, retired]) => ({
    cluster,
    group: fromStoredText(group),
    topic: fromStoredText(topic),
    status: STATUSES[status] ?? 'unknown',
    headroomMs,
    dormant: Boolean(dormant),
    retired: Boolean(retired),
  }));
}

/** Whether a size limit was checked depends on the topic, so one subscription speaks for each that may be in doubt. */
export async function readUnsizedTopics(sql: Sql, topics: readonly TopicRow[]): Promise<Set<string>> {
  const doubtful = topics.filter(
    ({ config, sizeBytes }) => sizeBytes === null || config?.source !== 'broker' || config.tiered,
  );
  const unsized = new Set<string>();
  for (const keys of batches(doubtful.map(keyOf.topic))) {
    const rows = await sql.query<{ id: number; summary: Uint8Array }>(
      `SELECT "seriesId" AS "id", "summary" FROM "CurrentSubscription" WHERE "seriesId" IN
         (SELECT min(s."id") FROM ${CURRENT} WHERE s."topicKey" IN ${placeholders(keys)} GROUP BY s."topicKey")`,
      keys,
    );
    for (const { topic, sizeLimitChecked } of readEach(rows, ({ id, summary }) =>
      SUBSCRIPTION.read(summary, id),
    ))
      if (!sizeLimitChecked) unsized.add(topic);
  }
  return unsized;
}
