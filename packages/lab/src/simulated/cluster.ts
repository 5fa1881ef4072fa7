import type { LimitsRequest } from '@tideline/core';
import {
  areAsExpected,
  type ClusterSnapshot,
  type ClusterSource,
  failedSnapshot,
  type GroupSnapshot,
  type Problem,
  type ReadRequest,
  type SourceReading,
  type TimestampAnswer,
  type TimestampQuery,
  valuesToSet,
} from '@tideline/core';
import { SimulatedGroup } from './group';
import { brokerDown, SnapshotBuilder } from './snapshot';
import type { GroupSpec, SimulatedClusterOptions, TopicSpec, TrueDeletion, TrueLoss } from './specs';
import { SimulatedTopic } from './topic';
import { World } from './world';

const UNREACHABLE = 'No broker answered: connection refused';
const NO_COORDINATOR = "The group's coordinator is not available";
const SIZES_WITHHELD: Problem = {
  kind: 'coverage-gap',
  input: 'sizes',
  message: 'Partition and volume sizes are unavailable: the provider withholds them',
};

/** A cluster that follows the broker's retention rules on a clock that the caller advances. */
export class SimulatedCluster implements ClusterSource {
  readonly simulated = true;
  /** While true nothing can be read; the cluster itself carries on. */
  unreachable = false;
  /** Brokers that do not answer. Their partitions keep them as leader, and carry on. */
  readonly downBrokers = new Set<number>();
  /** Groups whose coordinator, or source outside Kafka, answers with an error. */
  readonly failingGroups = new Set<string>();
  /** Groups that an ACL keeps out of the list. */
  readonly hiddenGroups = new Set<string>();
  /** While set, every change of limits is refused with it. */
  changeRefusal: string | null = null;
  /** Runs after a reading has its commits and before it has its offsets, so that time can pass in between. */
  betweenRequests: (() => Promise<void>) | null = null;
  readonly #world: World;
  readonly #clusterId: string;
  readonly #topics = new Map<string, SimulatedTopic>();
  readonly #groups = new Map<string, SimulatedGroup>();
  readonly #agenda: { at: number; change: () => void }[] = [];

  constructor(options: SimulatedClusterOptions) {
    this.#world = new World(options);
    this.#clusterId = this.#world.newId();
  }

  get now(): number {
    return this.#world.now;
  }

  /** Every move of a log start so far; in order of time within each topic. */
  get deletions(): readonly TrueDeletion[] {
    return this.#world.deletions;
  }

  get losses(): readonly TrueLoss[] {
    return this.#world.losses;
  }

  addTopic(spec: TopicSpec): SimulatedTopic {
    if (this.#topics.has(spec.name)) throw new Error(`Topic ${spec.name} exists already`);
    const topic = new SimulatedTopic(spec, this.#world);
    this.#topics.set(spec.name, topic);
    return topic;
  }

  addGroup(spec: GroupSpec): SimulatedGroup {
    if (this.#groups.has(spec.id)) throw new Error(`Group ${spec.id} exists already`);
    const topics = spec.topics.map((name) => this.#topic(name));
    const group = new SimulatedGroup(spec, topics, this.#world);
    this.#groups.set(spec.id, group);
    return group;
  }

  /** Its commits go with it, as on the broker. */
  deleteTopic(name: string): void {
    const topic = this.#topic(name);
    topic.discard();
    for (const group of this.#groups.values()) group.leave(topic);
    this.#topics.delete(name);
  }

  deleteGroup(id: string): void {
    this.#groups.get(id)?.leave();
    this.#groups.delete(id);
  }

  /** Makes a change when the clock reaches `at`, however large the step that passes it. */
  schedule(at: number, change: () => void): void {
    this.#agenda.push({ at, change });
    this.#agenda.sort((a, b) => a.at - b.at);
  }

  /** A time in the past does nothing. */
  advanceTo(to: number): void {
    for (let due = this.#agenda[0]; due && due.at <= to; due = this.#agenda[0]) {
      this.#agenda.shift();
      this.#runUntil(due.at);
      due.change();
    }
    this.#runUntil(to);
  }

  async read({ knownTopics }: Partial<ReadRequest> = {}): Promise<ClusterSnapshot> {
    if (this.unreachable) return failedSnapshot(UNREACHABLE, this.now);
    const groupListRestricted = this.hiddenGroups.size > 0;
    const groups = [...this.#groups.keys()].flatMap((id) => this.#readGroup(id) ?? []);
    if (this.betweenRequests) await this.betweenRequests();
    const builder = new SnapshotBuilder(this.#world.options, this.downBrokers);
    return {
      clusterId: this.#clusterId,
      sampledAt: this.now,
      error: null,
      brokers: builder.brokers(),
      topics: Array.from(this.#topics.values(), (topic) => builder.topic(topic)),
      volumes: builder.volumes(),
      groups,
      groupListComplete: this.downBrokers.size === 0,
      groupListRestricted,
      transactionsPossible: this.#world.hadTransactions,
      deletedTopics: knownTopics?.filter((name) => !this.#topics.has(name)) ?? [],
      problems: [
        ...Array.from(
          this.downBrokers,
          (id): Problem => ({ kind: 'unreachable', input: 'broker', message: brokerDown(id) }),
        ),
        ...(groups.some(({ error }) => error)
          ? [{ kind: 'unreachable', input: 'groups', message: NO_COORDINATOR } as const]
          : []),
        ...(this.#world.options.showsBrokers ? [] : [SIZES_WITHHELD]),
      ],
    };
  }

  async readOutside(): Promise<SourceReading[]> {
    return [...this.#groups].flatMap(([source, group]) => {
      const reader = group.asOutsideReader();
      const error = this.failingGroups.has(source) ? 'connection refused' : null;
      return reader ? { source, readers: error ? [] : [reader], notes: [], error } : [];
    });
  }

  async findOffsets(queries: readonly TimestampQuery[]): Promise<TimestampAnswer[]> {
    return queries.map((query) => {
      const topic = this.#topics.get(query.topic);
      const leader = topic?.logs[query.partition]?.leader ?? 0;
      if (this.unreachable) return { kind: 'error', reason: UNREACHABLE };
      if (this.downBrokers.has(leader)) return { kind: 'error', reason: brokerDown(leader) };
      return topic?.findOffset(query) ?? { kind: 'error', reason: 'no such topic' };
    });
  }

  async rereadCommits(groups: readonly GroupSnapshot[]): Promise<void> {
    for (const group of groups) {
      const { commits, error } = this.#readGroup(group.id) ?? { commits: [], error: null };
      Object.assign(group, { commits, error });
    }
  }

  async changeLimits({ changes, beforeSend }: LimitsRequest): Promise<(string | null)[]> {
    await beforeSend();
    return changes.map(({ topic: name, from, to }) => {
      const topic = this.#topics.get(name);
      const failure = this.unreachable ? UNREACHABLE : this.changeRefusal;
      if (failure === null && topic && areAsExpected(topic.config, from))
        topic.alter(valuesToSet(topic.config, to));
      return failure;
    });
  }

  async close(): Promise<void> {}

  #readGroup(id: string): GroupSnapshot | null {
    const group = this.hiddenGroups.has(id) ? null : (this.#groups.get(id)?.snapshot() ?? null);
    return group && this.failingGroups.has(id)
      ? { ...group, members: null, commits: null, error: NO_COORDINATOR }
      : group;
  }

  #runUntil(to: number): void {
    if (to <= this.now) return;
    for (const topic of this.#topics.values()) topic.advance(this.now, to);
    this.#world.now = to;
  }

  #topic(name: string): SimulatedTopic {
    const topic = this.#topics.get(name);
    if (!topic) throw new Error(`There is no topic ${name}`);
    return topic;
  }
}
