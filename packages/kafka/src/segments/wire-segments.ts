import type { PartitionSnapshot, SegmentListing } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { ListSegmentOffsets, MAX_LISTED_OFFSETS } from '../messages';
import { forEachAnswer, type PartitionBatch } from '../topics/partition-batch';
import { ErrorCode } from '../wire/error-codes';

export async function readWireSegments(
  reading: Reading,
  link: BrokerLink,
  batch: PartitionBatch,
  limit: TimeLimit,
): Promise<void> {
  const topics = batch.map(({ topic, partitions }) => ({ name: topic.name, partitions }));
  const reply = await link.send(ListSegmentOffsets, { topics }, limit);
  if (reply instanceof Failure) return;
  const empty = new Map<PartitionSnapshot, readonly bigint[]>();
  let listsBases = true;
  forEachAnswer(reading, reply.topics, (partition, { errorCode, offsets }) => {
    if (errorCode !== ErrorCode.NONE) return;
    if (offsets.length !== 1) partition.segments = toWireListing(offsets);
    else if (offsets[0] === partition.start) empty.set(partition, offsets);
    // Redpanda gives the end alone for every log, so its word on an empty one is no measurement either.
    else listsBases = false;
  });
  if (listsBases) for (const [partition, offsets] of empty) partition.segments = toWireListing(offsets);
}

/** The offsets are the end, then each base, newest first. An empty log has one offset, which is both. */
function toWireListing(offsets: readonly bigint[]): SegmentListing | null {
  if (offsets.length === 0 || offsets.length >= MAX_LISTED_OFFSETS) return null;
  // The broker raises bases below the log start to it, which can repeat one.
  const bases = [...new Set(offsets.length === 1 ? offsets : offsets.slice(1))].reverse();
  const list = bases.map((baseOffset) => ({ baseOffset, sizeBytes: null, largestTimestamp: null }));
  return { source: 'wire', count: list.length, list };
}
