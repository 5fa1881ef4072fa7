import type { GroupMember, GroupSnapshot, OutsideReader } from '@tideline/core';
import { Reader } from './reader';
import {
  type GroupSettings,
  type GroupSpec,
  isOutside,
  isRebalancing,
  type Position,
  type TruePosition,
} from './specs';
import type { SimulatedTopic } from './topic';
import type { World } from './world';

export class SimulatedGroup {
  readonly #spec: GroupSpec;
  readonly #world: World;
  readonly #readers = new Map<SimulatedTopic, Reader>();

  constructor(spec: GroupSpec, topics: readonly SimulatedTopic[], world: World) {
    this.#spec = { ...spec };
    this.#world = world;
    for (const topic of topics) {
      const reader = new Reader(this.#spec, topic.name, topic.logs, world);
      topic.readers.add(reader);
      this.#readers.set(topic, reader);
    }
  }

  /** Changes how the group behaves from now on. */
  set(changes: GroupSettings): void {
    Object.assign(this.#spec, changes);
  }

  /** Stops reading, and forgets what it had not committed. With members left it hangs; without, it has crashed. */
  halt(members: number): void {
    this.set({ readRate: 0, members });
    for (const reader of this.#readers.values()) reader.dropUncommitted();
  }

  /** Stops reading one partition, and forgets what it had not committed. */
  stickOn(partition: number): void {
    this.set({ stuckOn: [partition] });
    for (const reader of this.#readers.values()) reader.dropUncommitted();
  }

  /** As the broker shows them: a group that assigns its own partitions has none. */
  get memberCount(): number {
    return this.#spec.type === 'manual' || isOutside(this.#spec)
      ? 0
      : (this.#readers.values().next().value?.members ?? 0);
  }

  reads(topic: SimulatedTopic): boolean {
    return this.#readers.has(topic);
  }

  truthOn(topic: SimulatedTopic): TruePosition[] {
    return this.#readers.get(topic)?.truth() ?? [];
  }

  /** Moves every position and commit, as `--reset-offsets` does. */
  seek(position: Position): void {
    for (const reader of this.#readers.values()) reader.seek(position);
  }

  /** Drops the commits on one topic, or on all. */
  leave(only?: SimulatedTopic): void {
    for (const [topic, reader] of this.#readers) {
      if (only && topic !== only) continue;
      topic.readers.delete(reader);
      this.#readers.delete(topic);
    }
  }

  /** Null when the broker would no longer list the group: no members, and no commits left. */
  snapshot(): GroupSnapshot | null {
    const { id, type = 'classic' } = this.#spec;
    if (type === 'spark' || type === 'pushed') return null;
    const commits = this.#commits();
    const members = this.#members(this.memberCount);
    if (commits.length === 0 && members.length === 0) return null;
    return {
      id,
      type: type === 'manual' ? 'classic' : type,
      protocolType: {
        manual: '',
        classic: 'consumer',
        consumer: 'consumer',
        streams: 'streams',
        share: 'share',
      }[type],
      state: members.length === 0 ? 'Empty' : this.#isRebalancing ? 'PreparingRebalance' : 'Stable',
      members,
      commits,
      error: null,
    };
  }

  /** Null for a Kafka group. */
  asOutsideReader(): OutsideReader | null {
    const { id, type } = this.#spec;
    if (type !== 'spark' && type !== 'pushed') return null;
    const traits = { reportsItself: type === 'pushed', outlivesTopics: type === 'pushed' };
    return { name: id, readerType: type, positions: this.#commits(), error: null, traits };
  }

  #commits(): NonNullable<GroupSnapshot['commits']> {
    const commits = [];
    for (const { topic, commits: offsets } of this.#readers.values()) {
      for (const [partition, offset] of offsets.entries())
        if (offset !== undefined) commits.push({ topic, partition, offset: BigInt(offset) });
    }
    return commits;
  }

  get #isRebalancing(): boolean {
    return isRebalancing(this.#spec, this.#world.now);
  }

  #members(count: number): GroupMember[] {
    const { rebalanceEveryMs } = this.#spec;
    const rejoined =
      rebalanceEveryMs === undefined ? '' : `-${Math.floor(this.#world.now / rebalanceEveryMs)}`;
    const topics = this.#isRebalancing ? [] : [...this.#readers.keys()];
    return Array.from({ length: count }, (_, index) => ({
      id: `${this.#spec.id}-${index + 1}-member${index === 0 ? rejoined : ''}`,
      clientId: `${this.#spec.id}-${index + 1}`,
      host: `192.0.2.${10 + (index % 200)}`,
      assignment: topics.map(({ name, logs }) => ({
        topic: name,
        partitions: [...logs.keys()]
          .slice(0, this.#spec.takes)
          .filter((partition) => partition % count === index),
      })),
    }));
  }
}
