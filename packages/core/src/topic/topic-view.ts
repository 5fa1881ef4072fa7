import { mayLimitSize, sizeLimitBytes } from '../forecast/limits';
import { PartitionView } from '../forecast/partition-view';
import { retentionChecks, type SeenDeletion } from '../forecast/retention-checks';
import { leaderSize, observeLog, type PartitionLog, positionOf } from '../log/partition-log';
import type { PartitionSnapshot, TopicSnapshot } from '../model/snapshot';
import { PartitionProbes } from '../probing/partition-probes';
import { type Schedule, scheduleOf } from '../segments/schedule';
import { type Poll, reportEvent } from '../tracker/poll';
import { type ConfigChanges, followConfig } from './config-changes';
import { type Trim, trimOf } from './observed-limit';
import type { TopicMemory } from './topic-memory';

/** Partitions are never removed, so one that is missing from a snapshot still counts. */
export function partitionCountOf({ logs }: TopicMemory, { partitions }: TopicSnapshot): number {
  return partitions.reduce((most, { partition }) => Math.max(most, partition + 1), logs.length);
}

/** A topic during one poll. Its lists go by partition number, with null where one could not be read. */
export class TopicView {
  readonly partitions: (PartitionSnapshot | null)[] = [];
  readonly probes: (PartitionProbes | null)[] = [];
  readonly configChanges: ConfigChanges;
  /** By partition, on a topic with a size limit. */
  readonly trims = new Map<number, Trim>();
  private readonly sizesAreWithheld: boolean;
  private readonly schedules: (Schedule | null)[] = [];

  /** `deletions` holds the last one seen on each broker, and gains those that this topic shows. */
  constructor(
    readonly memory: TopicMemory,
    readonly snapshot: TopicSnapshot,
    poll: Poll,
    deletions: Map<number, SeenDeletion>,
  ) {
    this.configChanges = followConfig(memory, snapshot.config, poll);
    this.sizesAreWithheld = poll.snapshot.problems.some(
      ({ kind, input }) => kind === 'coverage-gap' && input === 'sizes',
    );
    const known = memory.logs.length;
    const count = partitionCountOf(memory, snapshot);
    if (known > 0 && count > known) {
      reportEvent(poll, 'partitions-added', memory, `The topic grew from ${known} to ${count} partitions.`);
      poll.markUrgent(memory);
    }
    for (let partition = 0; partition < count; partition++) {
      memory.logs[partition] ??= null;
      this.partitions.push(null);
      this.probes.push(null);
    }
    for (const partition of snapshot.partitions) this.observe(partition, poll, deletions);
  }

  viewOf(partition: number): PartitionView | null {
    return this.probes[partition]?.view ?? null;
  }

  get views(): PartitionView[] {
    return this.probes.filter((probes) => probes !== null).map(({ view }) => view);
  }

  /** Call it only after probing: the result is kept until `releaseSchedules`. */
  scheduleOf(view: PartitionView): Schedule | null {
    const { partition } = view.snapshot;
    this.schedules[partition] ??= scheduleOf(view);
    return this.schedules[partition];
  }

  /** Every partition's segments at once would be the largest thing in memory. */
  releaseSchedules(): void {
    this.schedules.length = 0;
  }

  whyUnreadable(partition: number): string {
    return (
      this.partitions[partition]?.error ?? this.snapshot.error ?? 'The broker did not report this partition.'
    );
  }

  /** The reason why a readable partition still cannot be given a deadline. */
  missingInput(view: PartitionView): string | null {
    const { config, configError } = this.snapshot;
    if (!config) return configError ?? "The topic's retention settings could not be read.";
    if (view.sizeBytes !== null || sizeLimitBytes(config) === Infinity || !this.sizeLimitIsReadable)
      return null;
    return "The partition's size could not be read, and the topic has a size limit.";
  }

  get sizeLimitChecked(): boolean {
    return this.sizeLimitIsReadable || this.sizeLimitObserved;
  }

  get sizeLimitObserved(): boolean {
    return !this.sizeLimitIsReadable && this.memory.logs.some((log) => log && log.keptRecords !== null);
  }

  get sizeLimitIsReadable(): boolean {
    const { config } = this.snapshot;
    if (sizeLimitBytes(config) === Infinity) return !mayLimitSize(config);
    return (
      !config?.tiered &&
      !(this.sizesAreWithheld && this.probes.some((probes) => probes?.view.sizeBytes === null))
    );
  }

  private observe(partition: PartitionSnapshot, poll: Poll, deletions: Map<number, SeenDeletion>): void {
    const { start, end, leader } = partition;
    const { config, name } = this.snapshot;
    const { now, policy, snapshot } = poll;
    this.partitions[partition.partition] = partition;
    if (start === null || end === null) return;

    const known = this.memory.logs[partition.partition] ?? null;
    const checked = config?.deletes && !config.compacts && !config.tiered;
    if (known && checked && leader !== null && wasTrimmed(known, partition, start)) {
      deletions.set(leader, { after: known.seenAt, by: now });
    }
    const trim = known && mayLimitSize(config) ? trimOf(known, start) : null;
    if (trim) this.trims.set(partition.partition, trim);
    // Start and end come from two requests, so a deletion in between can put the start past the end.
    const log = observeLog(
      known,
      { at: now, start, end: end > start ? end : start, partition, config },
      policy.forecast,
    );
    this.memory.logs[partition.partition] = log;
    const broker = snapshot.brokers.find(({ id }) => id === leader);
    const checks = retentionChecks(config, broker, leader === null ? undefined : deletions.get(leader));
    const view = new PartitionView(name, partition, config, log, checks, policy.forecast);
    this.probes[partition.partition] = new PartitionProbes(view);
  }
}

/** A retention check moves the start and frees bytes at once; DeleteRecords does only the first. */
function wasTrimmed(known: PartitionLog, partition: PartitionSnapshot, start: bigint): boolean {
  const before = known.byteCount?.accepted;
  const shrank =
    before?.leader === partition.leader && (leaderSize(partition) ?? Infinity) < before.sizeBytes;
  return shrank && positionOf(known, start) > known.start;
}
