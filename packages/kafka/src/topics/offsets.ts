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
import type { ResponseOf } from '../wire/api';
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
  const topics = batch.map(({ topic, partitions }) => ({
    name: topic.name,
    partitions: partitions.map(({ partition }) => ({ partition, timestamp })),
  }));
  const reply = await link.send(ListOffsets, { isolationLevel, topics }, limit);
  forEachAnswer(reading, reply instanceof Failure ? [] : reply.topics, (partition, { errorCode, offset }) => {
    if (errorCode === ErrorCode.NONE) {
      if (offset >= 0n) partition[which] = offset;
    } else if (which !== 'lastStable' && partition[which] === null) {
      partition.error = explainTopicError(errorCode);
    }
  });
  if (which === 'lastStable') return;
  const reason = reply instanceof Failure ? reply.reason : `The broker gave no ${which} offset`;
  for (const { partitions } of batch) {
    for (const partition of partitions) if (partition[which] === null) partition.error ??= reason;
  }
}
