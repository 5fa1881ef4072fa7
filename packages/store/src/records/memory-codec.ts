import {
  type ClusterMemory,
  checksum,
  emptyClusterMemory,
  type MemoryPiece,
  type SubscriptionMemory,
  stableId,
} from '@tideline/core';
import { DamagedDataError } from '../codec/bytes';
import type { MemoryRecord } from '../types/writes';
import { clusterFacts, subscriptionMemory, topicMemory } from './memory';
import { completeFormat2 } from './memory-format-2';
import { checker, inRow, readEach } from './record';

/** Raise it where a default cannot stand in for what older records lack. */
const FORMAT = 3;

/** JSON refuses a `bigint`. */
type Wrapped<Value> = Value extends bigint
  ? { $offset: string }
  : { [Key in keyof Value]: Wrapped<Value[Key]> };

export function keyOf(memory: MemoryPiece): string {
  if ('group' in memory) return `subscription:${stableId(memory.group, memory.topic)}`;
  return 'topic' in memory ? `topic:${stableId(memory.topic)}` : 'cluster';
}

/** `FORMAT CHECKSUM JSON` */
export function encode(memory: MemoryPiece): string {
  const wrapped: Wrapped<MemoryPiece> = 'group' in memory ? withWrappedOffsets(memory) : memory;
  const json = JSON.stringify(wrapped);
  return `${FORMAT} ${checksum(json)} ${json}`;
}

function wrap(offset: bigint): Wrapped<bigint> {
  return { $offset: String(offset) };
}

/** By hand where there are many: a replacer would be called for every value, and take three times as long. */
function withWrappedOffsets(memory: SubscriptionMemory): Wrapped<SubscriptionMemory> {
  const openLoss = JSON.parse(
    JSON.stringify(memory.openLoss, (_, value) => (typeof value === 'bigint' ? wrap(value) : value)),
  );
  const cursors = memory.cursors.map((cursor) => {
    if (!cursor) return null;
    const { commit, markersEnd, uncommitted, previous: look } = cursor;
    return {
      ...cursor,
      commit: wrap(commit),
      markersEnd: markersEnd === null ? null : wrap(markersEnd),
      uncommitted: uncommitted && { ...uncommitted, arrivalsFrom: wrap(uncommitted.arrivalsFrom) },
      previous: look && { ...look, commit: wrap(look.commit), start: wrap(look.start), end: wrap(look.end) },
    };
  });
  return { ...memory, cursors, openLoss };
}

function unwrapOffsets(_key: string, value: unknown): unknown {
  return typeof value === 'object' && value !== null && '$offset' in value
    ? BigInt(String(value.$offset))
    : value;
}

const checkFacts = checker(clusterFacts);
const checkTopic = checker(topicMemory);
const checkSubscription = checker(subscriptionMemory);

function decode({ key, data }: MemoryRecord): { memory: MemoryPiece; format: number } {
  const [header, version, sum] = /^(\d+) (\w+) /.exec(data ?? '') ?? [];
  const [format, json] = [Number(version), data?.slice(header?.length) ?? ''];
  if (sum !== checksum(json)) throw new DamagedDataError('its checksum is wrong');
  if (format < 2 || format > FORMAT)
    throw new DamagedDataError(`this version does not know its format, ${format}`);
  if (key.startsWith('subscription:'))
    return { memory: checkSubscription(JSON.parse(json, unwrapOffsets)), format };
  return { memory: (key === 'cluster' ? checkFacts : checkTopic)(JSON.parse(json)), format };
}

/** What a damaged record held is learnt again from the cluster. */
export function restoreMemory(records: readonly MemoryRecord[]): ClusterMemory {
  const cluster = emptyClusterMemory();
  const pieces = readEach(records, (stored) => inRow('Memory', stored.key, () => decode(stored)));
  for (const { memory } of pieces) {
    if (!('topic' in memory)) cluster.facts = memory;
    else if (!('group' in memory)) cluster.topics.set(memory.topic, { memory, subscriptions: new Map() });
  }
  for (const { memory, format } of pieces) {
    if (!('group' in memory)) continue;
    const topic = cluster.topics.get(memory.topic);
    if (topic?.memory.topicId !== memory.topicId) continue;
    if (format === 2) completeFormat2(memory, topic.memory.logs.length);
    topic.subscriptions.set(memory.group, memory);
  }
  return cluster;
}
