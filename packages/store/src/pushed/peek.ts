import type { ClusterFacts } from '@tideline/core';
import { peek, type Query } from '../database/peek';
import { toStoredText } from '../database/text';
import { CLUSTER } from '../records/current';
import { restoreMemory } from '../records/memory-codec';
import { keyOf } from '../series/keys';
import { type PushedPosition, type PushedRow, selectPushed, toPushedPosition } from './positions';

export interface PeekedPositions {
  /** Kafka's id of the cluster that they were pushed for. */
  clusterId: string | null;
  positions: PushedPosition[];
  disproved: ClusterFacts['disproved'];
}

const NONE: PeekedPositions = { clusterId: null, positions: [], disproved: [] };

export function peekPushed(url: string, cluster: string): Promise<PeekedPositions> {
  return peek(url, (query) => read(query, cluster), NONE);
}

async function read(query: Query, cluster: string): Promise<PeekedPositions> {
  const rows = await query<PushedRow>(selectPushed('"cluster" = ?'), toStoredText(cluster));
  if (rows.length === 0) return NONE;
  const [row] = await query<{ state: Uint8Array | null }>(
    'SELECT "state" FROM "Cluster" WHERE "key" = ?',
    keyOf.cluster(cluster),
  );
  const facts = await query<{ data: string }>(
    `SELECT m."data" FROM "Cluster" c JOIN "Memory" m ON m."clusterId" = c."id" WHERE c."key" = ? AND m."name" = 'cluster'`,
    keyOf.cluster(cluster),
  );
  return {
    disproved: restoreMemory(facts.map(({ data }) => ({ key: 'cluster', data }))).facts.disproved,
    clusterId: row?.state ? CLUSTER.read(new Uint8Array(row.state), cluster).clusterId : null,
    positions: rows.map(toPushedPosition),
  };
}
