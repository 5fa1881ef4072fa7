import type { PartitionLog } from '../log/partition-log';
import type { Limit, TopicConfig } from '../model/snapshot';

/** All that is remembered of one topic. */
export interface TopicMemory {
  topic: string;
  topicId: string;
  /** False where the broker has no topic ids and Tideline made one up. */
  idFromBroker: boolean;
  internal: boolean;
  listedAt: number;
  config: TopicConfig | null;
  /** Each limit's value before its last raise. */
  raises: Partial<Record<Limit, { at: number; from: number }>>;
  reverted: { at: number; message: string } | null;
  /** Since when groups have read it without committing, and whether people have had the one notice of that. */
  unguarded: { since: number; told: boolean } | null;
  /** By partition. */
  logs: (PartitionLog | null)[];
}
