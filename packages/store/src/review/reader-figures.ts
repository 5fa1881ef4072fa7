import { ownerOf, type ReaderFigures, STATUSES, type Team } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { clusterNames } from '../read/cluster-names';
import { Filter } from '../read/filter';
import { isStale } from '../read/staleness';
import { SUBSCRIPTION } from '../records/current';
import { readEach } from '../records/record';
import type { ClusterState } from '../types/current';

const CURRENT = '"CurrentSubscription" c JOIN "Series" s ON s."id" = c."seriesId"';
const COLUMNS =
  's."clusterId", s."groupName", s."topic", c."status", c."headroomMs", c."dormant", c."retired"';
type Row = [number, string, string, number, number | null, boolean | number, boolean | number];

/** One JSON text, which crosses the driver many times faster than a row for each subscription. */
const ALL_ROWS = {
  sqlite: `json_group_array(json_array(${COLUMNS}))`,
  postgresql: `CAST(json_agg(json_build_array(${COLUMNS}) ORDER BY s."id") AS TEXT)`,
};

/** Every subscription of these clusters, with its time left. That is unknown in a cluster that is not polled. */
export async function readReaderFigures(
  sql: Sql,
  clusters: readonly ClusterState[],
  teams: readonly Team[],
  now: number,
): Promise<ReaderFigures[]> {
  const names = await clusterNames(sql);
  const states = new Map(clusters.map((state) => [state.cluster, state]));
  const [all] = await sql.query<{ json: string | null }>(
    `SELECT ${ALL_ROWS[sql.dialect]} AS "json" FROM ${CURRENT}`,
  );
  const figures: ReaderFigures[] = [];
  for (const [clusterId, name, topic, rank, headroomMs, dormant, retired] of JSON.parse(
    all?.json ?? '[]',
  ) as Row[]) {
    const state = states.get(names.get(clusterId) ?? '');
    if (!state) continue;
    const [cluster, group] = [state.cluster, fromStoredText(name)];
    const isOld = isStale(state, now);
    figures.push({
      cluster,
      group,
      topic: fromStoredText(topic),
      team: ownerOf(teams, { cluster, group }),
      status: isOld ? 'unknown' : (STATUSES[rank] ?? 'unknown'),
      headroomMs: isOld ? null : headroomMs,
      dormant: Boolean(dormant),
      retired: Boolean(retired),
    });
  }
  return figures;
}

/** Whether a size limit can be checked depends on the topic, so one subscription speaks for each. */
export async function readUnsizedTopics(sql: Sql, cluster: string): Promise<Set<string>> {
  const filter = new Filter().cluster('s."clusterId"', cluster);
  const rows = await sql.query<{ id: number; summary: Uint8Array }>(
    `SELECT "seriesId" AS "id", "summary" FROM "CurrentSubscription"
     WHERE "seriesId" IN (SELECT min(s."id") FROM ${CURRENT} WHERE ${filter.sql} GROUP BY s."topicKey")`,
    filter.values,
  );
  const read = readEach(rows, ({ id, summary }) => SUBSCRIPTION.read(summary, id));
  return new Set(read.flatMap(({ topic, sizeLimitChecked }) => (sizeLimitChecked ? [] : topic)));
}
