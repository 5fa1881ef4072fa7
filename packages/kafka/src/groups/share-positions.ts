import type { GroupSnapshot } from '@tideline/core';
import { partitionOf } from '@tideline/core';
import type { Reading } from '../cluster/reading';

interface Seen {
  storedStart: bigint;
  position: bigint;
  end: bigint | null;
}

/**
 * A share group's stored start offset trails by the last batch that it acknowledged, so a group that has read
 * everything on an idle topic would seem to lag, and then to lose that batch. From Kafka 4.2 the broker also
 * says when nothing is left, and the position is then moved up to the end.
 */
export class SharePositions {
  private seen = new Map<string, Seen>();

  /** Call it once the ends are read. */
  correct(reading: Reading, groups: readonly GroupSnapshot[]): void {
    const seen = this.moveUp(reading, groups);
    // A group that could not be read must not seem to step back when it can be again.
    const complete = groups.every(({ type, commits }) => type !== 'share' || commits !== null);
    this.seen = complete ? seen : new Map([...this.seen, ...seen]);
  }

  /** For some of the groups, whose commits were read a second time. */
  correctAgain(reading: Reading, groups: readonly GroupSnapshot[]): void {
    for (const [key, seen] of this.moveUp(reading, groups)) this.seen.set(key, seen);
  }

  private moveUp(reading: Reading, groups: readonly GroupSnapshot[]): Map<string, Seen> {
    const seen = new Map<string, Seen>();
    for (const group of groups.filter(({ type }) => type === 'share')) {
      for (const commit of group.commits ?? []) {
        const topic = reading.topics.get(commit.topic);
        const key = `${topic?.id} ${commit.partition} ${group.id}`;
        const before = this.seen.get(key);
        const storedStart = commit.offset;
        const end = partitionOf(topic, commit.partition)?.end ?? null;
        // The last read's end where there is one: this read's may hold records written since the broker spoke.
        const readUpTo = reading.drained.has(commit) ? (before?.end ?? end) : null;
        const reached = before && storedStart >= before.storedStart ? before.position : null;
        for (const floor of [readUpTo, reached])
          if (floor !== null && floor > commit.offset) commit.offset = floor;
        seen.set(key, { storedStart, position: commit.offset, end });
      }
    }
    return seen;
  }
}
