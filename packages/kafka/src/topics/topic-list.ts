import { type PartitionSnapshot, passesFilter, type TopicSnapshot } from '@tideline/core';
import { Failure } from '../cluster/failure';
import type { ClusterMetadata, MetadataFinder } from '../cluster/metadata-finder';
import { nameSome } from '../cluster/problem-list';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { ErrorCode, errorName } from '../wire/error-codes';
import { ZERO_UUID } from '../wire/schema';

type TopicMetadata = ClusterMetadata['topics'][number];

/** Fills `reading.topics` with the topics that pass the filter, their logs still unread. */
export function listTopics(reading: Reading, metadata: ClusterMetadata): void {
  const leaderless: string[] = [];
  for (const listed of metadata.topics.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    if (!passesFilter(reading.settings.topics, listed.name)) continue;
    const topic = toTopic(reading, listed);
    reading.topics.set(topic.name, topic);
    if (topic.partitions.some(({ leader }) => leader === null)) leaderless.push(topic.name);
  }
  if (leaderless.length > 0) {
    reading.problems.add(
      'unreachable',
      'topics',
      `Partitions of ${nameSome('topic', leaderless)} have no leader`,
    );
  }
}

/**
 * Asks by name for known topics that are no longer listed, and returns those that are gone. The others join
 * the reading with an error: a listing silently leaves out what the credentials may not describe.
 */
export async function explainUnlistedTopics(
  reading: Reading,
  finder: MetadataFinder,
  knownTopics: readonly string[],
  limit: TimeLimit,
): Promise<string[]> {
  const names = knownTopics.filter(
    (name) => !reading.topics.has(name) && passesFilter(reading.settings.topics, name),
  );
  if (names.length === 0) return [];
  const reply = await finder.describeTopics(names, limit);
  const codes = new Map(
    reply instanceof Failure ? [] : reply.topics.map((each) => [each.name, each.errorCode]),
  );
  const withCode = (code: number): string[] => names.filter((name) => codes.get(name) === code);

  for (const name of names) {
    const errorCode = codes.get(name);
    if (errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) continue;
    const topic = toTopic(reading, {
      name,
      errorCode: errorCode ?? 0,
      id: ZERO_UUID,
      internal: false,
      partitions: [],
    });
    reading.topics.set(name, { ...topic, error: topic.error ?? 'The topic was missing from the listing' });
  }
  const forbidden = withCode(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
  if (forbidden.length > 0) {
    reading.problems.add(
      'forbidden',
      'topics',
      `The Describe ACL is missing on ${nameSome('topic', forbidden)}`,
    );
  }
  return withCode(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
}

export function explainTopicError(code: number): string {
  return code === ErrorCode.TOPIC_AUTHORIZATION_FAILED
    ? 'Forbidden: the Describe ACL on this topic is missing'
    : `The broker answered ${errorName(code)}`;
}

function toTopic(reading: Reading, listed: TopicMetadata): TopicSnapshot {
  return {
    name: listed.name,
    id: listed.id === ZERO_UUID ? null : listed.id,
    internal: listed.internal || listed.name.startsWith('__'),
    error: listed.errorCode === ErrorCode.NONE ? null : explainTopicError(listed.errorCode),
    config: null,
    configError: null,
    partitions: listed.partitions
      .map((each) => toPartition(reading, each))
      .sort((a, b) => a.partition - b.partition),
  };
}

function toPartition(reading: Reading, listed: TopicMetadata['partitions'][number]): PartitionSnapshot {
  const led = reading.links.has(listed.leader);
  return {
    partition: listed.partition,
    leader: led ? listed.leader : null,
    start: null,
    end: null,
    lastStable: null,
    error: led ? null : 'The partition has no leader',
    replicas: [],
    segments: null,
  };
}
