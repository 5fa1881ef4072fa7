import type { Cause } from '@tideline/core';
import { peek, type Query } from '../database/peek';
import { CLUSTER, SUBSCRIPTION } from '../records/current';
import { keyOf } from '../series/keys';
import { isStale } from './staleness';

export interface PeekedCauses {
  /** Kafka's id of the cluster that they were seen on. */
  clusterId: string | null;
  causes: { group: string; topic: string; cause: Cause }[];
}

const NONE: PeekedCauses = { clusterId: null, causes: [] };

/** Those of the latest poll, if an agent is polling. */
export function peekCauses(url: string, cluster: string, now: number): Promise<PeekedCauses> {
  return peek(url, (query) => read(query, cluster, now), NONE);
}

async function read(query: Query, cluster: string, now: number): Promise<PeekedCauses> {
  const key = keyOf.cluster(cluster);
  const [row] = await query<{ state: Uint8Array | null }>(
    'SELECT "state" FROM "Cluster" WHERE "key" = ?',
    key,
  );
  const state = row?.state ? CLUSTER.read(new Uint8Array(row.state), cluster) : null;
  if (!state || state.error !== null || isStale(state, now)) return NONE;
  const rows = await query<{ summary: Uint8Array }>(
    `SELECT c."summary" FROM "Cluster" k JOIN "Series" s ON s."clusterId" = k."id"
       JOIN "CurrentSubscription" c ON c."seriesId" = s."id" WHERE k."key" = ? AND c."lag" > 0`,
    key,
  );
  const causes = rows.flatMap(({ summary }) => {
    const { group, topic, cause } = SUBSCRIPTION.read(new Uint8Array(summary), cluster);
    return cause ? { group, topic, cause } : [];
  });
  return { clusterId: state.clusterId, causes };
}
