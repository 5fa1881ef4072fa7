import type { NewValue } from '@tideline/core';
import {
  LIMIT_NAMES,
  settingOf,
  type TimestampAnswer,
  type TimestampQuery,
  type TopicConfig,
  WEEK,
  withSetting,
} from '@tideline/core';
import { PartitionLog } from './partition-log';
import type { Reader, Step } from './reader';
import { type DeletionCause, type TopicSettings, type TopicSpec, valueAt } from './specs';
import { CLEANER_BACKOFF_MS, type World } from './world';
import { type Run, WriteHistory } from './write-history';

const KAFKA_DEFAULTS: TopicConfig = {
  retentionMs: WEEK,
  retentionBytes: 'unlimited',
  inherited: LIMIT_NAMES,
  segmentBytes: 2 ** 30,
  segmentMs: WEEK,
  deletes: true,
  compacts: false,
  tiered: false,
  source: 'broker',
};

export class SimulatedTopic {
  readonly name: string;
  readonly id: string;
  readonly replicas: number;
  readonly logs: PartitionLog[] = [];
  readonly readers = new Set<Reader>();
  config = KAFKA_DEFAULTS;
  #traffic: Required<Omit<TopicSettings, keyof TopicConfig>> = {
    writeRate: 0,
    recordBytes: 1000,
    backdateMs: 0,
    transactional: false,
  };
  /** Partitions that were created together share one. */
  readonly #histories: WriteHistory[] = [];
  readonly #firstLeader: number;
  #leaders: number[] = [];
  readonly #world: World;

  constructor(spec: TopicSpec, world: World) {
    const { name, partitions = 1, replicas = 1, skew = 0, ...settings } = spec;
    const { brokers } = world.options;
    this.#firstLeader = Math.floor(world.random() * brokers);
    this.name = name;
    this.id = world.newId();
    this.replicas = Math.min(replicas, brokers);
    this.#world = world;
    this.addPartitions(partitions, skew);
    this.set(settings);
  }

  addPartitions(count: number, skew: NonNullable<TopicSpec['skew']> = 0): void {
    const history = new WriteHistory();
    this.#histories.push(history);
    for (let index = 0; index < count; index++) {
      const weight =
        typeof skew === 'number' ? 1 + skew * (2 * this.#world.random() - 1) : (skew[index] ?? 1);
      const leader = ((this.#firstLeader + this.logs.length) % this.#world.options.brokers) + 1;
      this.logs.push(new PartitionLog(weight, leader, history));
    }
    this.#leaders = [...new Set(this.logs.map((log) => log.leader))];
  }

  /** Changes settings or traffic from now on. */
  set(changes: TopicSettings): void {
    const { writeRate, recordBytes, backdateMs, transactional, ...config } = { ...this.#traffic, ...changes };
    this.#traffic = { writeRate, recordBytes, backdateMs, transactional };
    this.#world.hadTransactions ||= transactional;
    const given = { 'retention.ms': changes.retentionMs, 'retention.bytes': changes.retentionBytes };
    const inherited = this.config.inherited.filter((limit) => given[limit] === undefined);
    this.config = { ...this.config, ...config, inherited };
  }

  /** As IncrementalAlterConfigs does. */
  alter(values: readonly NewValue[]): void {
    for (const { setting, value } of values) {
      const isInherited = value === 'inherited';
      const limits = withSetting(
        this.config,
        setting,
        isInherited ? settingOf(KAFKA_DEFAULTS, setting) : value,
        isInherited,
      );
      this.config = { ...this.config, ...limits };
    }
  }

  /** Writes `count` records to each partition at this instant. */
  write(count: number, backdateMs = 0): void {
    const { now } = this.#world;
    this.#append((history) => history.addBurst(now, count, backdateMs), now);
  }

  /** Writes `count` records to each partition in a transaction that is aborted, and its marker. */
  abort(count: number): void {
    const readableEnds = this.logs.map((log) => log.readableEnd);
    this.write(count + 1);
    for (const [partition, log] of this.logs.entries())
      log.unreadable = log.end - (readableEnds[partition] ?? 0);
    this.#world.hadTransactions = true;
  }

  /** Opens a transaction at the partition's end. The function that it gives ends it. */
  beginTransaction(partition: number): () => void {
    const log = this.logs[partition];
    if (!log) throw new RangeError(`${this.name} has no partition ${partition}`);
    log.openFrom = log.end;
    this.#world.hadTransactions = true;
    return () => {
      log.openFrom = null;
    };
  }

  deleteRecords(partition: number, offset: number): void {
    this.#moveStart(partition, offset, 'delete-records');
  }

  /** Notes everything that is left as deleted, when the topic itself goes. */
  discard(): void {
    for (const [partition, log] of this.logs.entries()) this.#moveStart(partition, log.end, 'topic-deleted');
  }

  findOffset({ partition, timestamp }: TimestampQuery): TimestampAnswer {
    const log = this.logs[partition];
    if (!log) return { kind: 'error', reason: 'no such partition' };
    const wanted =
      timestamp === 'largest'
        ? log.segments.reduce((largest, segment) => Math.max(largest, segment.largestTimestamp), 0)
        : timestamp;
    const segment = log.segments.find(({ largestTimestamp }) => largestTimestamp >= wanted);
    const found = segment && log.history.find(log.weight, Math.max(log.start, segment.base), wanted);
    return found
      ? { kind: 'found', offset: BigInt(found.offset), timestamp: found.timestamp }
      : { kind: 'none' };
  }

  advance(from: number, to: number): void {
    const world = this.#world;
    // The cleaner, not the periodic check, applies retention to a compacted topic.
    const { compacts, deletes } = this.config;
    const intervalMs = compacts && deletes ? CLEANER_BACKOFF_MS : world.options.retentionCheckIntervalMs;
    for (let at = from; at < to; ) {
      const scheduleTime = world.scheduleTime(at);
      let next = Math.min(to, scheduleTime + world.options.resolutionMs);
      for (const leader of this.#leaders) next = Math.min(next, world.nextCheckAfter(at, leader, intervalMs));
      const writeRate = valueAt(this.#traffic.writeRate, scheduleTime);
      this.#run({ from: at, to: next, scheduleTime, writeRate });
      for (const leader of this.#leaders) {
        if (world.nextCheckAfter(at, leader, intervalMs) === next) this.#checkRetention(leader, next);
      }
      at = next;
    }
  }

  #run(step: Step): void {
    for (const history of this.#histories) history.recordsBeforeStep = history.records;
    if (step.writeRate > 0) {
      const backdateMs = Math.round(valueAt(this.#traffic.backdateMs, step.scheduleTime));
      this.#append(
        (history) => history.addSpan(step.from, step.to, step.writeRate, backdateMs),
        step.scheduleTime,
      );
    }
    for (const reader of this.readers) reader.advance(step);
    for (const reader of this.readers) if (reader.group.purges) this.#purge(reader, step.to);
  }

  #purge({ commits }: Reader, at: number): void {
    for (const [partition, commit] of commits.entries())
      this.#moveStart(partition, commit ?? 0, 'delete-records', at);
  }

  #append(write: (history: WriteHistory) => Run, scheduleTime: number): void {
    const recordBytes = Math.max(1, Math.round(valueAt(this.#traffic.recordBytes, scheduleTime)));
    for (const history of this.#histories) {
      const run = write(history);
      for (const log of this.logs) {
        if (log.history !== history) continue;
        const { end } = log;
        log.append(run, recordBytes, this.config);
        if (log.end > end) log.unreadable = Number(this.#traffic.transactional);
      }
    }
  }

  /** The broker's three passes, in its order. */
  #checkRetention(leader: number, at: number): void {
    const { deletes, retentionBytes, retentionMs } = this.config;
    for (let partition = 0; partition < this.logs.length; partition++) {
      const log = this.logs[partition] as PartitionLog;
      if (log.leader === leader) {
        log.deleteBelowStart();
        const before = log.start;
        if (deletes && retentionBytes !== 'unlimited') log.deleteBySize(retentionBytes);
        const between = log.start;
        if (deletes && retentionMs !== 'unlimited') log.deleteByTime(at, retentionMs);
        this.#noteDeletion(partition, before, between, 'retention.bytes', at);
        this.#noteDeletion(partition, between, log.start, 'retention.ms', at);
      }
    }
    for (const history of this.#histories) {
      let oldestRecords = Number.POSITIVE_INFINITY;
      for (const log of this.logs)
        if (log.history === history) oldestRecords = Math.min(oldestRecords, log.start / log.weight);
      history.forgetBefore(oldestRecords);
    }
  }

  #moveStart(partition: number, offset: number, cause: DeletionCause, at = this.#world.now): void {
    const log = this.logs[partition];
    if (!log || offset > log.end) throw new RangeError(`${this.name}-${partition} has no offset ${offset}`);
    this.#noteDeletion(partition, log.start, offset, cause, at);
    log.start = Math.max(log.start, offset);
  }

  #noteDeletion(partition: number, from: number, to: number, cause: DeletionCause, at: number): void {
    if (to <= from) return;
    if (this.#world.options.keepTruth) {
      const deletion = { at, topic: this.name, partition, from: BigInt(from), to: BigInt(to), cause };
      this.#world.deletions.push(deletion);
      for (const reader of this.readers) reader.noteDeletion(deletion);
    }
    for (const reader of this.readers) reader.followStart(partition, to);
  }
}
