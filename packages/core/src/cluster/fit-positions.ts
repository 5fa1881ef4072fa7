import type { OutsideReader, SourceReading } from '../model/reader';
import type { ClusterSettings } from '../model/settings';
import { type ClusterSnapshot, type Position, partitionOf, type TopicSnapshot } from '../model/snapshot';
import { knownCommits } from '../reader/subscription-memory';
import { passesFilter } from '../text/pattern';
import { shortName } from '../text/printable';
import type { ClusterMemory, DisprovedPosition } from './cluster-memory';
import { wasRecreated } from './follow-topics';

export interface Fitted {
  /** Without the topics on which one does not fit, so that the last good ones stand. */
  positions: Position[] | null;
  misfit: string | null;
  /** Topics on which it has only the positions of an earlier topic of that name, and so all to read. */
  unbegun: Set<string>;
}

function keyOf(reader: string, { topic, partition }: Pick<Position, 'topic' | 'partition'>): string {
  return `${topic} ${partition} ${reader}`;
}

/** Holds outside readers' positions against one poll's logs, and remembers those that it finds wrong. */
export class PositionFitter {
  private readonly topics: Map<string, TopicSnapshot>;
  private readonly disproved: Map<string, DisprovedPosition>;

  constructor(
    private readonly memory: ClusterMemory,
    private readonly snapshot: ClusterSnapshot,
    private readonly settings: ClusterSettings,
  ) {
    this.topics = new Map(snapshot.topics.map((topic) => [topic.name, topic]));
    this.disproved = new Map(memory.facts.disproved.map((each) => [keyOf(each.reader, each), each]));
    this.disproveThoseOfEndedTopics();
  }

  fit(reader: OutsideReader): Fitted {
    const [refused, unbegun] = [new Set<string>(), new Set<string>()];
    let misfit: string | null = null;
    const current = reader.positions?.filter((position) => {
      const key = keyOf(reader.name, position);
      if (this.disproved.get(key)?.offset !== String(position.offset)) this.disproved.delete(key);
      if (this.disproved.get(key)?.end === null && this.topics.has(position.topic)) {
        unbegun.add(position.topic);
        return false;
      }
      const fault = this.faultOf(reader, position);
      if (fault) refused.add(position.topic);
      misfit ??= fault;
      return true;
    });
    return { positions: current?.filter(({ topic }) => !refused.has(topic)) ?? null, misfit, unbegun };
  }

  /** Call it last. It forgets the readers that no source gives any more, unless one fails. */
  remember(readings: readonly SourceReading[]): void {
    const mayBeMissing = readings.some(({ error }) => error !== null);
    const given = new Set(readings.flatMap(({ readers }) => readers.map(({ name }) => name)));
    this.memory.facts.disproved = [...this.disproved.values()].filter(
      ({ reader }) => mayBeMissing || given.has(reader),
    );
  }

  private disproveThoseOfEndedTopics(): void {
    for (const { memory, subscriptions } of this.memory.topics.values()) {
      const listed = this.topics.get(memory.topic);
      if (listed ? !wasRecreated(memory, listed) : !this.snapshot.deletedTopics.includes(memory.topic))
        continue;
      for (const subscription of subscriptions.values()) {
        const { group: reader, topic, outside } = subscription;
        for (const { partition, offset } of outside ? knownCommits(subscription, 'now') : []) {
          const position = { reader, topic, partition, offset: String(offset), end: null };
          if (offset > 0n) this.disproved.set(keyOf(reader, position), position);
        }
      }
    }
  }

  private faultOf({ name, traits }: OutsideReader, position: Position): string | null {
    const { topic, partition, offset } = position;
    const partitions = this.topics.get(topic)?.partitions;
    if (!partitions) {
      const mayExist = this.snapshot.error !== null || !passesFilter(this.settings.topics, topic);
      return mayExist || traits.outlivesTopics
        ? null
        : `reads topic ${shortName(topic)}, which this cluster does not have or does not show`;
    }
    const log = partitionOf(this.topics.get(topic), partition);
    if (!log)
      return partitions.length > 0
        ? `has a position on partition ${partition} of ${topic}, which has only ${partitions.length}`
        : null;

    const key = keyOf(name, position);
    const end =
      this.disproved.get(key)?.end ?? (log.end !== null && offset > log.end ? String(log.end) : null);
    if (end === null) return null;
    // A new leader's end can lag for a moment behind a position that had fitted.
    const hadFitted =
      this.memory.topics.get(topic)?.subscriptions.get(name)?.cursors[partition]?.commit === offset;
    if (!hadFitted) this.disproved.set(key, { reader: name, topic, partition, offset: String(offset), end });
    return `is at offset ${offset} of ${topic}-${partition}, past its end at ${end} when it was given`;
  }
}
