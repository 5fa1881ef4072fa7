import { type PartitionSnapshot, partitionOf, type TopicSnapshot } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import type { Reading } from '../cluster/reading';

/** The partitions that one request asks one broker about. */
export type PartitionBatch = { topic: TopicSnapshot; partitions: PartitionSnapshot[] }[];

/** Brokers that lead none of the wanted partitions are left out. */
export function batchByLeader(
  reading: Reading,
  isWanted: (partition: PartitionSnapshot) => boolean = () => true,
): Map<BrokerLink, PartitionBatch> {
  const batches = new Map<BrokerLink, PartitionBatch>();
  for (const topic of reading.topics.values()) {
    for (const partition of topic.partitions) {
      const link = isWanted(partition) && leaderOf(reading, partition);
      if (!link) continue;
      const batch = batches.get(link);
      const last = batch?.at(-1);
      if (last?.topic === topic) last.partitions.push(partition);
      else if (batch) batch.push({ topic, partitions: [partition] });
      else batches.set(link, [{ topic, partitions: [partition] }]);
    }
  }
  return batches;
}

export function leaderOf(reading: Reading, partition: PartitionSnapshot | undefined): BrokerLink | undefined {
  const leader = partition?.leader ?? null;
  return leader === null ? undefined : reading.links.get(leader);
}

/** Hands each entry of a reply to the partition that it is about. */
export function forEachAnswer<Answer extends { partition: number }>(
  reading: Reading,
  topics: readonly { name: string; partitions: readonly Answer[] }[],
  visit: (partition: PartitionSnapshot, answer: Answer) => void,
): void {
  for (const { name, partitions } of topics) {
    const topic = reading.topics.get(name);
    for (const answer of partitions) {
      const partition = partitionOf(topic, answer.partition);
      if (partition) visit(partition, answer);
    }
  }
}
