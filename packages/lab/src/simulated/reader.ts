import { groupBy, SECOND } from '@tideline/core';
import type { PartitionLog } from './partition-log';
import {
  type GroupSpec,
  isOutside,
  isRebalancing,
  type Position,
  type TrueDeletion,
  type TruePosition,
  valueAt,
} from './specs';
import type { World } from './world';
import { offsetAt, ROUNDING_SLACK } from './write-history';

/** A stretch of time in which nothing is deleted and every rate is constant. */
export interface Step {
  from: number;
  to: number;
  /** When schedules are read for it. */
  scheduleTime: number;
  /** Records a second, for a partition of weight 1. */
  writeRate: number;
}

function whole(position: number): number {
  return Math.floor(position + ROUNDING_SLACK);
}

/** One group's progress through one topic. Its lists go by partition. */
export class Reader {
  /** Fractions carry over, so that a slow reader advances at short steps too. */
  readonly #positions: number[] = [];
  /** Where it began, and so goes back to after a crash if it has no commit. */
  readonly #origins: number[] = [];
  /** Empty once they have expired. */
  commits: (number | undefined)[] = [];
  members = 0;
  #expired = false;
  #lastActiveAt = 0;

  constructor(
    readonly group: GroupSpec,
    readonly topic: string,
    private readonly logs: readonly PartitionLog[],
    private readonly world: World,
  ) {
    this.seek(group.from ?? 'earliest');
    if ((group.commits ?? 'always') !== 'always') this.commits = [];
    this.refresh(world.scheduleTime(world.now));
  }

  seek(position: Position): void {
    this.commits = this.logs.slice(0, this.group.takes).map((log, partition) => {
      const offset = position === 'earliest' ? log.start : position === 'latest' ? log.end : position;
      this.#positions[partition] = offset;
      this.#origins[partition] = offset;
      return offset;
    });
    this.#expired = false;
    this.#lastActiveAt = this.world.now;
  }

  /** What it had fetched and not committed was not dealt with, and is read again. */
  dropUncommitted(): void {
    for (const partition of this.#positions.keys()) {
      this.#positions[partition] = this.commits[partition] ?? this.#origins[partition] ?? 0;
    }
  }

  /** Reads the group's schedules, and returns its read rate. */
  refresh(scheduleTime: number): number {
    const { readRate = Number.POSITIVE_INFINITY, members } = this.group;
    const rate = valueAt(readRate, scheduleTime);
    this.members = members === undefined ? Number(rate > 0) : valueAt(members, scheduleTime);
    return isRebalancing(this.group, scheduleTime) ? 0 : rate;
  }

  advance(step: Step): void {
    const rate = this.refresh(step.scheduleTime);
    if (rate > 0 || this.members > 0) this.#lastActiveAt = step.to;
    else if (!isOutside(this.group) && step.to - this.#lastActiveAt >= this.world.options.commitRetentionMs)
      this.#expire();
    if (rate > 0) this.#resetLostPositions(step.from);
    if (this.#expired) return;

    const { commitIntervalMs = 5 * SECOND } = this.group;
    const committedAt = step.to - ((step.to - this.world.options.startAt) % commitIntervalMs);
    const shares = this.#sharesOfMembers(step);
    for (let partition = 0; partition < this.logs.length; partition++) {
      if (!this.#reads(partition)) continue;
      const own = Math.min(rate, shares?.[partition] ?? rate);
      if (committedAt > step.from && (rate > 0 || this.commits[partition] !== undefined))
        this.#commit(partition, this.#positionAt(committedAt, partition, own, step));
      this.#positions[partition] = this.#positionAt(step.to, partition, own, step);
    }
  }

  noteDeletion(deletion: TrueDeletion): void {
    const { partition } = deletion;
    const position = BigInt(whole(this.#positions[partition] ?? 0));
    const readableEnd = BigInt(this.logs[partition]?.readableEnd ?? 0);
    const from = position > deletion.from ? position : deletion.from;
    const to = readableEnd < deletion.to ? readableEnd : deletion.to;
    if (from < to) this.world.losses.push({ ...deletion, group: this.group.id, from, to });
  }

  /** The broker moves a share group up to the log start, and tells nobody. */
  followStart(partition: number, start: number): void {
    const commit = this.commits[partition];
    if (this.group.type !== 'share' || commit === undefined) return;
    this.commits[partition] = Math.max(commit, start);
    this.#positions[partition] = Math.max(this.#positions[partition] ?? 0, start);
  }

  truth(): TruePosition[] {
    return this.logs.map((log, partition) => {
      const { start, end } = log;
      const position = whole(this.#positions[partition] ?? 0);
      const next = Math.max(position, start);
      const oldestUnreadAt = next < log.readableEnd ? log.history.find(log.weight, next, 0)?.timestamp : null;
      const commit = this.commits[partition] ?? null;
      return {
        topic: this.topic,
        partition,
        start,
        end,
        position,
        commit,
        oldestUnreadAt: oldestUnreadAt ?? null,
      };
    });
  }

  /** Read rates for a partition of weight 1. A member serves its partitions evenly, and passes on what one does not need. */
  #sharesOfMembers({ from, to, scheduleTime }: Step): number[] | null {
    if (this.group.memberRate === undefined) return null;
    const shares = this.logs.map(() => 0);
    const needs = this.logs
      .map(({ end, weight }, partition) => ({
        partition,
        weight,
        rate: ((end - (this.#positions[partition] ?? 0)) * SECOND) / (to - from),
      }))
      .filter(({ partition }) => this.#reads(partition))
      .sort((a, b) => a.rate - b.rate);
    for (const own of groupBy(needs, ({ partition }) => partition % this.members).values()) {
      let left = valueAt(this.group.memberRate, scheduleTime);
      for (const [index, { partition, weight, rate }] of own.entries()) {
        const share = left / (own.length - index);
        shares[partition] = share / weight;
        left -= Math.min(share, rate);
      }
    }
    return shares;
  }

  #reads(partition: number): boolean {
    return (
      partition < (this.group.takes ?? Number.POSITIVE_INFINITY) && !this.group.stuckOn?.includes(partition)
    );
  }

  #expire(): void {
    this.#expired = true;
    this.commits = [];
  }

  /** A client commits the offset after its last record, and so stays short of the markers that follow. */
  #commit(partition: number, position: number): void {
    const { commits = 'always' } = this.group;
    const log = this.logs[partition] as PartitionLog;
    const before = this.commits[partition];
    const offset = Math.min(whole(position), Math.max(log.readableEnd, before ?? 0));
    const hasRead = before !== undefined || offset > (this.#origins[partition] ?? 0);
    if (commits === 'always' || (commits === 'after-reading' && hasRead)) this.commits[partition] = offset;
  }

  #positionAt(at: number, partition: number, rate: number, step: Step): number {
    const log = this.logs[partition] as PartitionLog;
    const position = this.#positions[partition] ?? 0;
    if (position < log.start || position > log.end) return position;
    const seconds = (at - step.from) / 1000;
    const records = log.history.recordsBeforeStep + step.writeRate * seconds;
    const end = at === step.to ? log.end : offsetAt(records, log.weight);
    return Math.min(log.openFrom ?? end, end, position + rate * log.weight * seconds);
  }

  #resetLostPositions(at: number): void {
    const { reset = 'earliest', id } = this.group;
    if (reset === 'none') return;
    for (let partition = 0; partition < this.logs.length; partition++) {
      const log = this.logs[partition] as PartitionLog;
      const position = Math.floor(this.#positions[partition] ?? 0);
      if (!this.#reads(partition) || (!this.#expired && position >= log.start && position <= log.end))
        continue;
      this.#positions[partition] = reset === 'earliest' ? log.start : log.end;
      if (this.#expired && this.group.commits !== 'never')
        this.commits[partition] = this.#positions[partition];
      const from = Math.max(position, log.start);
      if (reset === 'latest' && from < log.readableEnd && this.world.options.keepTruth) {
        const range = { from: BigInt(from), to: BigInt(log.readableEnd) };
        this.world.losses.push({ at, group: id, topic: this.topic, partition, ...range, cause: 'reset' });
      }
    }
    this.#expired = false;
  }
}
