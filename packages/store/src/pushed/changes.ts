import {
  ConflictError,
  formatCount,
  literalPattern,
  NotFoundError,
  type Position,
  shortName,
} from '@tideline/core';
import { retire } from '../alerts/retirements';
import { idForRequest } from '../alerts/rows';
import { batches, insertRows, placeholders } from '../database/bulk';
import type { Database, Sql } from '../database/database';
import { nameKey, toStoredText } from '../database/text';
import { assertNameIsFree, type ConfiguredCluster, checkPositions, polledCluster } from './check-push';
import { deletePushed, listPushed, type PushedPosition } from './positions';

/** For a cluster. Every poll reads them all. */
const MOST_READERS = 1000;
const MOST_POSITIONS = 20_000;

/** The advisory lock under which PostgreSQL takes one change at a time, as SQLite always does. */
const PUSH_LOCK = 7_170_001;

export interface Push {
  cluster?: string | undefined;
  reader: string;
  /** No partition twice. */
  positions: readonly Position[];
}

export interface AcceptedPush {
  cluster: string;
  /** Past the end that the latest poll saw, or where it saw none. */
  unconfirmed: Position[];
}

export interface Removal {
  cluster?: string | undefined;
  reader: string;
  topic?: string | undefined;
  author: string;
}

/** Stores all of it, or throws and stores nothing. The reader's other partitions stay. */
export async function pushPositions(
  db: Database,
  { cluster: name, reader, positions }: Push,
  configured: readonly ConfiguredCluster[],
  now: number,
): Promise<AcceptedPush> {
  const state = await polledCluster(db, name);
  const { cluster } = state;
  const earlier = await listPushed(db, { cluster, reader });
  await assertNameIsFree(db, { cluster, reader }, configured, earlier.length > 0);
  const unconfirmed = await checkPositions(db, state, positions, earlier, now);
  const rows = positions.map(({ topic, partition, offset }) => ({
    cluster: toStoredText(cluster),
    reader: toStoredText(reader),
    topic: toStoredText(topic),
    partition,
    offset,
    pushedAt: Math.floor(now),
  }));
  await inTurn(db, async (tx) => {
    await insertRows(tx, 'PushedPosition', rows, ['cluster', 'reader', 'topic', 'partition']);
    await assertWithinLimits(tx, cluster);
    // Else a reader that is pushed once more, and then dies, would stay retired.
    await undoRemovals(tx, { cluster, reader }, positions);
  });
  return { cluster, unconfirmed };
}

/** Deletes a reader's positions and retires it, without which the agent would go on guarding the last ones. */
export async function removePushed(
  db: Database,
  { cluster: name, reader, topic, author }: Removal,
  now: number,
): Promise<PushedPosition[]> {
  const { cluster } = await polledCluster(db, name);
  return inTurn(db, async (tx) => {
    const removed = await listPushed(tx, { cluster, reader, topic });
    if (removed.length === 0) {
      const where = topic === undefined ? '' : ` on topic "${shortName(topic)}"`;
      throw new NotFoundError(
        `No position is stored for "${shortName(reader)}"${where} in cluster ${cluster}.`,
      );
    }
    await deletePushed(tx, { cluster, reader, topic });
    for (const each of topicsOf(removed)) {
      const match = {
        cluster: literalPattern(cluster),
        group: literalPattern(reader),
        topic: literalPattern(each),
      };
      const reason = 'Its pushed positions were removed.';
      await retire(tx, { match, author, reason, createdAt: now }, removalKey(cluster, reader, each));
    }
    return removed;
  });
}

function inTurn<Result>(db: Database, work: (tx: Sql) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    if (tx.dialect === 'postgresql') await tx.execute(`SELECT pg_advisory_xact_lock(${PUSH_LOCK})`);
    return work(tx);
  });
}

async function assertWithinLimits(tx: Sql, cluster: string): Promise<void> {
  const [{ readers = 0, positions = 0 } = {}] = await tx.query<{ readers: number; positions: number }>(
    'SELECT count(DISTINCT "reader") AS "readers", count(*) AS "positions" FROM "PushedPosition" WHERE "cluster" = ?',
    [toStoredText(cluster)],
  );
  const refuse = (limit: string): never => {
    throw new ConflictError(`A cluster takes at most ${limit}; make room with \`tideline position remove\`.`);
  };
  if (readers > MOST_READERS) refuse(formatCount(MOST_READERS, 'pushed reader'));
  if (positions > MOST_POSITIONS) refuse(formatCount(MOST_POSITIONS, 'pushed position'));
}

async function undoRemovals(
  tx: Sql,
  { cluster, reader }: { cluster: string; reader: string },
  positions: readonly Position[],
): Promise<void> {
  const ids = topicsOf(positions).map((topic) => idForRequest(removalKey(cluster, reader, topic)));
  for (const batch of batches(ids))
    await tx.execute(`DELETE FROM "Retirement" WHERE "id" IN ${placeholders(batch)}`, batch);
}

function removalKey(cluster: string, reader: string, topic: string): string {
  return nameKey('removed positions', cluster, reader, topic);
}

function topicsOf(positions: readonly Position[]): string[] {
  return [...new Set(positions.map(({ topic }) => topic))];
}
