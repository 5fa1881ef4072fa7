import { mayLimitSize, sizeLimitBytes } from '../log/limits';
import type { PartitionView } from '../log/partition-view';
import { type Schedule, scheduleOf } from '../log/segments/schedule';
import type { Poll } from '../model/poll';
import type { PartitionSnapshot, TopicSnapshot } from '../model/snapshot';
import type { ConfigChanges } from './config-changes';
import type { TopicMemory } from './topic-memory';

/** A topic during one poll. */
export class TopicView {
  /** By number, with null where the broker did not report one. */
  readonly partitions: (PartitionSnapshot | null)[];
  private readonly viewsByNumber: PartitionView[] = [];
  private readonly sizesAreWithheld: boolean;
  private readonly schedules: (Schedule | null)[] = [];

  /** `views` are of the partitions that could be read. */
  constructor(
    readonly memory: TopicMemory,
    readonly snapshot: TopicSnapshot,
    readonly views: readonly PartitionView[],
    readonly configChanges: ConfigChanges,
    poll: Poll,
  ) {
    this.partitions = memory.logs.map(() => null);
    for (const partition of snapshot.partitions) this.partitions[partition.partition] = partition;
    for (const view of views) this.viewsByNumber[view.snapshot.partition] = view;
    this.sizesAreWithheld = poll.snapshot.problems.some(
      ({ kind, input }) => kind === 'coverage-gap' && input === 'sizes',
    );
  }

  viewOf(partition: number): PartitionView | null {
    return this.viewsByNumber[partition] ?? null;
  }

  /** Call it only after the lookups: the result is kept until `releaseSchedules`. */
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
    return !config?.tiered && !(this.sizesAreWithheld && this.views.some((view) => view.sizeBytes === null));
  }
}
