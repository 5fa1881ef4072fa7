import type { PartitionSnapshot } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import {
  EARLIEST_TIMESTAMP,
  LATEST_TIMESTAMP,
  ListOffsets,
  READ_COMMITTED,
  READ_UNCOMMITTED,
} from '../messages';
import type { RequestOf, ResponseOf } from '../wire/api';
import { ErrorCode } from '../wire/error-codes';
import { forEachAnswer, type PartitionBatch } from './partition-batch';
import { explainTopicError } from './topic-list';

const QUERIES = {
  start: { timestamp: EARLIEST_TIMESTAMP, isolationLevel: READ_UNCOMMITTED },
  end: { timestamp: LATEST_TIMESTAMP, isolationLevel: READ_UNCOMMITTED },
  lastStable: { timestamp: LATEST_TIMESTAMP, isolationLevel: READ_COMMITTED },
} as const;

type OffsetKind = keyof typeof QUERIES;

export type ListedOffset = ResponseOf<typeof ListOffsets>['topics'][number]['partitions'][number];

/** Sets one offset of every partition in the batch. A partition left without start or end gets an error. */
export async function readOffsets(
  reading: Reading,
  link: BrokerLink,
  batch: PartitionBatch,
  which: OffsetKind,
  limit: TimeLimit,
): Promise<void> {
  const { timestamp, isolationLevel } = QUERIES[which];
  const reply = await link.send(
    ListOffsets,
    { isolationLevel, topics: questionsOf(batch, timestamp) },
    limit,
  );
  if (!(reply instanceof Failure)) forEachAnswer(reading, reply.topics, recordOffset, which);
  if (which === 'lastStable') return;
  explainMissing(
    batch,
    which,
    reply instanceof Failure ? reply.reason : `The broker gave no ${which} offset`,
  );
}

function questionsOf(batch: PartitionBatch, timestamp: number): RequestOf<typeof ListOffsets>['topics'] {
  // The question is the same for partition 0 of every topic, and so on.
  const shared: { partition: number; timestamp: number }[] = [];
  const topics = [];
  for (const { topic, partitions } of batch) {
    const questions = [];
    for (const { partition } of partitions) {
      shared[partition] ??= { partition, timestamp };
      questions.push(shared[partition]);
    }
    topics.push({ name: topic.name, partitions: questions });
  }
  return topics;
}

function recordOffset(
  partition: PartitionSnapshot,
  { errorCode, offset }: ListedOffset,
  which: OffsetKind,
): void {
  if (errorCode === ErrorCode.NONE) {
    if (offset >= 0n) partition[which] = offset;
  } else if (which !== 'lastStable' && partition[which] === null) {
    partition.error = explainTopicError(errorCode);
  }
}

function explainMissing(batch: PartitionBatch, which: 'start' | 'end', reason: string): void {
  for (const { partitions } of batch) {
    for (const partition of partitions) if (partition[which] === null) partition.error ??= reason;
  }
}
