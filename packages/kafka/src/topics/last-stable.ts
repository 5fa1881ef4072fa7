import type { GroupSnapshot, PartitionSnapshot, Position, TopicSnapshot } from '@tideline/core';
import { partitionOf } from '@tideline/core';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { readOffsets } from './offsets';
import { batchByLeader } from './partition-batch';

function keyOf({ id, name }: TopicSnapshot): string {
  return id ?? name;
}

/** A broker lists a group's commits in the same order each time. Where it has not, any may be standing still. */
function hasMoved(commit: Position, before: Position | undefined): boolean {
  return (
    before?.partition === commit.partition && before.offset !== commit.offset && before.topic === commit.topic
  );
}

/** Reads the last stable offset only where it could explain a commit that stands still. */
export class LastStableReader {
  private previousCommits = new Map<string, readonly Position[] | null>();
  /** By topic, then by partition. No transaction was open below this offset, and none can open there any more. */
  private readonly clearUpTo = new Map<string, bigint[]>();

  async read(reading: Reading, groups: readonly GroupSnapshot[], limit: TimeLimit): Promise<void> {
    const suspects = this.findSuspects(reading, groups);
    this.previousCommits = new Map(groups.map(({ id, commits }) => [id, commits]));
    const batches = batchByLeader(reading, (partition) => suspects.partitions.has(partition));
    await Promise.all(
      Array.from(
        batches,
        ([link, batch]) => link.error === null && readOffsets(reading, link, batch, 'lastStable', limit),
      ),
    );

    for (const topic of suspects.topics) this.noteClearPartitions(topic);
    const current = new Set(Array.from(reading.topics.values(), keyOf));
    for (const key of this.clearUpTo.keys()) if (!current.has(key)) this.clearUpTo.delete(key);
  }

  /** Where a lagging commit stands still at an offset that an open transaction could be holding. */
  private findSuspects(
    reading: Reading,
    groups: readonly GroupSnapshot[],
  ): { topics: Set<TopicSnapshot>; partitions: Set<PartitionSnapshot> } {
    const suspects = { topics: new Set<TopicSnapshot>(), partitions: new Set<PartitionSnapshot>() };
    for (const { id, commits } of groups) {
      const before = this.previousCommits.get(id);
      let index = 0;
      for (const commit of commits ?? []) {
        if (hasMoved(commit, before?.[index++])) continue;
        const topic = reading.topics.get(commit.topic);
        const partition = partitionOf(topic, commit.partition);
        if (!topic || !partition || partition.end === null || commit.offset >= partition.end) continue;
        if (commit.offset < (this.clearUpTo.get(keyOf(topic))?.[commit.partition] ?? 0n)) continue;
        suspects.topics.add(topic);
        suspects.partitions.add(partition);
      }
    }
    return suspects;
  }

  private noteClearPartitions(topic: TopicSnapshot): void {
    const clearUpTo = this.clearUpTo.get(keyOf(topic)) ?? [];
    for (const partition of topic.partitions) {
      const { lastStable, end } = partition;
      if (lastStable === null || end === null || lastStable < end) continue;
      // It is read after the end, and so can have passed it.
      partition.lastStable = end;
      clearUpTo[partition.partition] = end;
    }
    this.clearUpTo.set(keyOf(topic), clearUpTo);
  }
}
