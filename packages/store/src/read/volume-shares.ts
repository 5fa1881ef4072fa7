import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { TOPIC_PARTITIONS } from '../records/current';
import { readEach } from '../records/record';
import type { TopicQuery, VolumeShare } from '../types/current';
import { clusterNames } from './cluster-names';
import { Filter } from './filter';
import { whereTeam } from './owned';

/** What each topic's replicas hold on each volume. A cluster's own state names only a few, as every request reads it. */
export async function readVolumeShares(
  sql: Sql,
  query: Pick<TopicQuery, 'cluster' | 'team'>,
): Promise<VolumeShare[]> {
  const clusters = await clusterNames(sql);
  const filter = new Filter()
    .cluster('s."clusterId"', query.cluster)
    .add(await whereTeam(sql, 'topic', 's."id"', query.team));
  const rows = await sql.query<{ id: number; clusterId: number; topic: string; partitions: Uint8Array }>(
    `SELECT s."id", s."clusterId", s."topic", c."partitions"
     FROM "CurrentTopic" c JOIN "Series" s ON s."id" = c."seriesId" WHERE ${filter.sql}`,
    filter.values,
  );
  return readEach(rows, (row) => {
    const [cluster, topic] = [clusters.get(row.clusterId) ?? '', fromStoredText(row.topic)];
    const shares = new Map<string, VolumeShare>();
    for (const { replicas } of TOPIC_PARTITIONS.read(row.partitions, row.id)) {
      for (const { broker, path, sizeBytes } of replicas) {
        const key = `${broker} ${path}`;
        const share = shares.get(key) ?? { cluster, broker, path, topic, sizeBytes: 0 };
        share.sizeBytes += sizeBytes;
        shares.set(key, share);
      }
    }
    return [...shares.values()];
  }).flat();
}
