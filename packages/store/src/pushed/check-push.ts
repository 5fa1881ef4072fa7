import {
  ConflictError,
  formatInstant,
  groupBy,
  NotFoundError,
  type Position,
  PUSHED_SOURCE,
  SECOND,
  shortName,
  UserError,
} from '@tideline/core';
import type { Sql } from '../database/database';
import { readClusters, readGroup, readTopic } from '../read/current-state';
import type { ClusterState } from '../types/current';
import type { PushedPosition } from './positions';

/** How far a partition is believed to have grown since the poll. To refuse more is safe: the older position stands. */
const BELIEVED_GROWTH = { offsets: 10_000, timesItsRate: 100 };
/** How far the clocks of the agent and of whoever takes the push may differ before an offset is held against a job. */
const CLOCK_SLACK_MS = 5 * SECOND;

export interface ConfiguredCluster {
  name: string;
  readers: readonly { name: string }[];
}

/** The named one; without a name, the only one or `default`. */
export async function polledCluster(sql: Sql, name: string | undefined): Promise<ClusterState> {
  const all = await readClusters(sql);
  const wanted = name ?? (all.length === 1 ? all[0]?.cluster : 'default');
  const found = all.find(({ cluster }) => cluster === wanted);
  if (found) return found;
  if (name !== undefined)
    throw new NotFoundError(`No agent has polled a cluster named "${shortName(name)}".`);
  if (all.length === 0) throw new NotFoundError('No agent has polled a cluster yet.');
  throw new UserError('There are several clusters; name one.');
}

/** A name stays with whoever had it first. */
export async function assertNameIsFree(
  sql: Sql,
  { cluster, reader }: { cluster: string; reader: string },
  configured: readonly ConfiguredCluster[],
  hasPushed: boolean,
): Promise<void> {
  const taken = (owner: string): Error =>
    new ConflictError(`The name "${shortName(reader)}" belongs to ${owner}; push under another.`);
  const holder = await readGroup(sql, { cluster, group: reader });
  const source = holder?.group.source;
  if (source === PUSHED_SOURCE) return;
  if (holder && (!hasPushed || holder.subscriptions.length > 0))
    throw taken(source ? `a reader from ${source} in the config` : 'a consumer group');
  // One that has not been read yet is in no poll.
  const entry = configured
    .find(({ name }) => name === cluster)
    ?.readers.find(({ name }) => reader === name || reader.startsWith(`${name}/`));
  if (entry) throw taken(`a reader from ${entry.name} in the config`);
}

/** Holds positions against the latest poll. Gives those that only the next one can check. */
export async function checkPositions(
  sql: Sql,
  state: ClusterState,
  positions: readonly Position[],
  earlier: readonly PushedPosition[],
  now: number,
): Promise<Position[]> {
  const { cluster, sampledAt, durationMs } = state;
  const asOf = `at the poll of ${formatInstant(sampledAt)}`;
  const seconds = (Math.abs(now - sampledAt) + durationMs) / SECOND;
  const pushedBeforePoll = groupBy(
    earlier.filter(({ pushedAt }) => pushedAt < sampledAt - durationMs - CLOCK_SLACK_MS),
    ({ topic }) => topic,
  );
  const unconfirmed: Position[] = [];
  for (const [topic, onTopic] of groupBy(positions, (position) => position.topic)) {
    const partitions = (await readTopic(sql, { cluster, topic }))?.topic.partitions;
    if (!partitions)
      throw new NotFoundError(
        `Tideline saw no topic "${shortName(topic)}" in cluster ${cluster} ${asOf}. If it is new, push again after the next poll.`,
      );
    const logs = new Map(partitions.map((log) => [log.partition, log]));
    const before = new Map(pushedBeforePoll.get(topic)?.map(({ partition, offset }) => [partition, offset]));
    for (const position of onTopic) {
      const { partition, offset } = position;
      // A topic that could not be read lists no partitions.
      if (logs.size > 0 && !logs.has(partition))
        throw new NotFoundError(
          `Topic ${topic} had no partition ${partition} ${asOf}; its last is ${logs.size - 1}.`,
        );
      const { end = null, writeRecordsPerSecond = null } = logs.get(partition) ?? {};
      if (end !== null && offset <= end) continue;
      const { offsets, timesItsRate } = BELIEVED_GROWTH;
      const mayHaveGrownBy = BigInt(
        offsets + Math.ceil(timesItsRate * (writeRecordsPerSecond ?? 0) * seconds),
      );
      const last = before.get(partition) ?? 0n;
      if (end !== null && (offset > end + mayHaveGrownBy || (last > end && offset >= last)))
        throw new UserError(
          `Offset ${offset} is past the end of ${topic}-${partition}, which was ${end} ${asOf}. If it has grown that far since, push again after the next poll.`,
        );
      unconfirmed.push(position);
    }
  }
  return unconfirmed;
}
