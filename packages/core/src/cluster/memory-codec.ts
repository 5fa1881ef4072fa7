import { checksum, stableId } from '../math/hashes';
import type { MemoryRecord } from '../model/memory-record';
import type { SubscriptionMemory } from '../reader/subscription-memory';
import { type ClusterMemory, emptyClusterMemory } from './cluster-memory';
import { fromFormat2 } from './memory-format-2';
import type { MemoryPiece } from './pieces';

/** Raise it with any change to the stored shapes, and convert the older ones in `decode`. */
const FORMAT_VERSION = 3;

export function keyOf(memory: MemoryPiece): string {
  if ('group' in memory) return `subscription:${stableId(memory.group, memory.topic)}`;
  return 'topic' in memory ? `topic:${stableId(memory.topic)}` : 'cluster';
}

/** `VERSION CHECKSUM JSON`. Only subscriptions hold offsets, which JSON refuses as they are. */
export function encode(memory: MemoryPiece): string {
  const json = JSON.stringify('group' in memory ? withWrappedOffsets(memory) : memory);
  return `${FORMAT_VERSION} ${checksum(json)} ${json}`;
}

function wrapOffset(value: unknown): unknown {
  return typeof value === 'bigint' ? { $offset: String(value) } : value;
}

/** By hand where there are many: a replacer would be called for every value, and take three times as long. */
function withWrappedOffsets(memory: SubscriptionMemory): object {
  const openLoss: unknown = JSON.parse(JSON.stringify(memory.openLoss, (_, value) => wrapOffset(value)));
  const cursors = memory.cursors.map((cursor) => {
    if (!cursor) return null;
    const { commit, markersEnd, uncommitted: waiting, previous: look } = cursor;
    const uncommitted = waiting && { ...waiting, arrivalsFrom: wrapOffset(waiting.arrivalsFrom) };
    const previous = look && {
      ...look,
      commit: wrapOffset(look.commit),
      start: wrapOffset(look.start),
      end: wrapOffset(look.end),
    };
    return {
      ...cursor,
      commit: wrapOffset(commit),
      markersEnd: wrapOffset(markersEnd),
      uncommitted,
      previous,
    };
  });
  return { ...memory, cursors, openLoss };
}

function unwrapOffsets(_key: string, value: unknown): unknown {
  return typeof value === 'object' && value !== null && '$offset' in value
    ? BigInt(String(value.$offset))
    : value;
}

/** Null for a damaged record. What it held is learnt again from the cluster. */
function decode({ key, data }: MemoryRecord): { memory: MemoryPiece; format: number } | null {
  const [header, version, sum] = /^(\d+) (\w+) /.exec(data ?? '') ?? [];
  const json = data?.slice(header?.length) ?? '';
  if (![2, FORMAT_VERSION].includes(Number(version)) || sum !== checksum(json)) return null;
  const format = Number(version);
  const memory: MemoryPiece = JSON.parse(json, key.startsWith('subscription:') ? unwrapOffsets : undefined);
  return { memory: format < 3 ? fromFormat2(memory) : memory, format };
}

export function restoreMemory(records: readonly MemoryRecord[]): ClusterMemory {
  const cluster = emptyClusterMemory();
  const subscriptions: [SubscriptionMemory, number][] = [];
  for (const record of records) {
    const decoded = decode(record);
    if (!decoded) continue;
    const { memory, format } = decoded;
    if ('group' in memory) subscriptions.push([memory, format]);
    else if ('topic' in memory) cluster.topics.set(memory.topic, { memory, subscriptions: new Map() });
    else cluster.facts = memory;
  }
  for (const [subscription, format] of subscriptions) {
    const topic = cluster.topics.get(subscription.topic);
    if (topic?.memory.topicId !== subscription.topicId) continue;
    // Before format 3 the list ended at the last commit, and the rest would pass for added partitions.
    while (format < 3 && subscription.cursors.length < topic.memory.logs.length)
      subscription.cursors.push(null);
    topic.subscriptions.set(subscription.group, subscription);
  }
  return cluster;
}
