import { SECOND, type Unlimited } from '@tideline/core';
import type { BrokerConnection } from '@tideline/kafka/wire';
import type { Stage, TrueLoss } from '@tideline/lab';
import { RECORD_BYTES, type TopicPlan } from '../../plan';
import { SHRINK, shrunk } from '../shrink';
import { Producer } from './producer';
import { TrueLog } from './true-log';

export type TrueDeletion = Omit<TrueLoss, 'group'>;

/** A closed segment leaves the broker at the first check after it is copied. */
const TIERED = { 'remote.storage.enable': true, 'local.retention.ms': 1 };

function orInfinity(limit: number | Unlimited): number {
  return limit === 'unlimited' ? Infinity : limit;
}

/** A plan's topic on the broker, with its traffic. */
export class Topic {
  readonly logs: TrueLog[];
  /** As the broker has them; Infinity where there is no such limit. */
  retentionMs: number;
  retentionRecords: number;
  /** As in the plan. */
  writeRate: number;
  private readonly producer: Producer;
  /** Fractions carry over, so that a trickle is written too. */
  private owed = 0;

  constructor(
    readonly plan: TopicPlan,
    private readonly stage: Stage,
    connection: BrokerConnection,
  ) {
    this.logs = Array.from({ length: plan.partitions }, (_, partition) => new TrueLog(plan.name, partition));
    this.retentionMs = shrunk(orInfinity(plan.retentionMs));
    this.retentionRecords = orInfinity(plan.retentionRecords);
    this.writeRate = plan.writeRate;
    this.producer = new Producer(connection, plan.name, this.logs);
  }

  create(): Promise<void> {
    const { name, partitions, segmentMs, segmentRecords, tiered } = this.plan;
    const segments = {
      'segment.ms': shrunk(segmentMs),
      'internal.segment.bytes': segmentRecords * RECORD_BYTES,
    };
    return this.stage.createTopic(name, {
      partitions,
      config: { ...segments, ...(tiered && TIERED), ...this.limits() },
    });
  }

  write(elapsedMs: number): Promise<void> {
    this.owed += (this.writeRate * SHRINK * elapsedMs) / SECOND;
    const count = Math.floor(this.owed);
    this.owed -= count;
    return this.producer.write(count, this.plan.transactional ? 'committed' : 'plain');
  }

  abort(records: number): Promise<void> {
    return this.producer.write(records, 'aborted');
  }

  async addPartition(): Promise<void> {
    const { name } = this.plan;
    await this.stage.addPartitions(name, 1);
    this.logs.push(new TrueLog(name, this.logs.length));
  }

  scaleLimits(factor: number): Promise<void> {
    this.retentionMs = Math.round(this.retentionMs * factor);
    this.retentionRecords = Math.round(this.retentionRecords * factor);
    return this.stage.alterTopic(this.plan.name, this.limits());
  }

  async deleteRecords(log: TrueLog, offset: number): Promise<void> {
    if (offset <= Math.max(log.start, log.deletedUpTo)) return;
    await this.stage.deleteRecords(log.topic, offset, log.partition);
    log.deletedUpTo = offset;
  }

  /** The broker gives no reason. What nobody asked it to delete went by a limit, and it tries the size first. */
  moveStart(log: TrueLog, start: number, at: number): TrueDeletion[] {
    const asked = Math.min(start, Math.max(log.start, log.deletedUpTo));
    const isExpired = at - (log.recordsIn(asked, start)?.newestAt ?? 0) > this.retentionMs;
    const bySize =
      this.retentionRecords < Infinity && (!isExpired || log.end - start >= this.retentionRecords);
    const { topic, partition } = log;
    const place = { at, topic, partition };
    const deletions: TrueDeletion[] = [
      { ...place, from: BigInt(log.start), to: BigInt(asked), cause: 'delete-records' },
      {
        ...place,
        from: BigInt(asked),
        to: BigInt(start),
        cause: bySize ? 'retention.bytes' : 'retention.ms',
      },
    ];
    log.start = start;
    return deletions.filter(({ from, to }) => from < to);
  }

  private limits(): Record<string, number> {
    const setting = (limit: number): number => (limit === Infinity ? -1 : limit);
    return {
      'retention.ms': setting(this.retentionMs),
      'retention.bytes': setting(this.retentionRecords * RECORD_BYTES),
    };
  }
}
