import { existsSync } from 'node:fs';
import { type ClusterFacts, formatDuration, SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { toDatabaseError } from '../database/errors';
import { type DatabaseLocation, parseDatabaseUrl } from '../database/location';
import { toStoredText } from '../database/text';
import { CLUSTER } from '../records/current';
import { restoreMemory } from '../records/memory-codec';
import { keyOf } from '../series/keys';
import { type PushedPosition, type PushedRow, selectPushed, toPushedPosition } from './positions';

const ANSWER_WITHIN_MS = 3 * SECOND;

export interface PeekedPositions {
  /** Kafka's id of the cluster that they were pushed for. */
  clusterId: string | null;
  positions: PushedPosition[];
  disproved: ClusterFacts['disproved'];
}

interface Connection {
  /** The one placeholder is `?`. */
  query<Row>(sql: string, value: string): Promise<Row[]>;
  close(): Promise<void>;
}

const NONE: PeekedPositions = { clusterId: null, positions: [], disproved: [] };

/** Reads a database that may be another version's, or none at all: it creates and migrates nothing. */
export async function peekPushed(url: string, cluster: string): Promise<PeekedPositions> {
  const location = parseDatabaseUrl(url);
  if (location.dialect === 'sqlite' && !existsSync(location.path)) return NONE;
  let connection: Connection | undefined;
  try {
    connection = await connect(location);
    const found = await waitAtMost(ANSWER_WITHIN_MS, read(connection, cluster));
    if (!found) throw new Error(`no answer within ${formatDuration(ANSWER_WITHIN_MS)}`);
    return found;
  } catch (error) {
    if (lacksTable(error)) return NONE;
    throw toDatabaseError(error, location);
  } finally {
    await connection?.close();
  }
}

async function read({ query }: Connection, cluster: string): Promise<PeekedPositions> {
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

function lacksTable(error: unknown): boolean {
  return (
    error instanceof Error &&
    (Reflect.get(error, 'code') === '42P01' || error.message.includes('no such table'))
  );
}

async function connect(location: DatabaseLocation): Promise<Connection> {
  if (location.dialect === 'postgresql') {
    const { pool, close } = (await import('../database/postgres-pool')).openPool(location.url);
    return {
      query: async (sql, value) =>
        (
          await pool.query(
            sql.replace('?', () => '$1'),
            [value],
          )
        ).rows,
      close: () => close(() => pool.end()),
    };
  }
  const sqlite = await (await import('../database/sqlite-connection')).SqliteConnection.open(location.path);
  return {
    async query<Row>(sql: string, value: string): Promise<Row[]> {
      const { columns, rows } = await sqlite.run(sql, [value]);
      return rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])) as Row);
    },
    close: async () => sqlite.close(),
  };
}
