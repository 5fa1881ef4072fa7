import type { PartitionSnapshot, TimestampAnswer, TimestampQuery, TopicSnapshot } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import type { Deadline } from '../cluster/deadline';
import { Failure } from '../cluster/failure';
import type { Reading } from '../cluster/reading';
import { LARGEST_TIMESTAMP, LARGEST_TIMESTAMP_SINCE, ListOffsets, READ_UNCOMMITTED } from '../messages';
import type { RequestOf } from '../wire/api';
import { ErrorCode } from '../wire/error-codes';
import type { ListedOffset } from './offsets';
import { batchByLeader, forEachAnswer, leaderOf, type PartitionBatch, partitionOf } from './partition-batch';
import { explainTopicError } from './topic-list';

interface Search {
  timestamp: number;
  answer: TimestampAnswer;
}

const NO_LEADER: TimestampAnswer = { kind: 'error', reason: 'The partition has no leader' };
const NO_ANSWER: TimestampAnswer = { kind: 'error', reason: 'The broker gave no answer for the partition' };

/** One request to each leader, all at once. */
export async function findOffsets(
  reading: Reading,
  queries: readonly TimestampQuery[],
  deadline: Deadline,
): Promise<TimestampAnswer[]> {
  const searches = new Map<PartitionSnapshot, Search>();
  const topics = new Set<TopicSnapshot>();
  const inOrder: Search[] = [];
  for (const query of queries) {
    const topic = reading.topics.get(query.topic);
    const partition = partitionOf(topic, query.partition);
    const refusal = refusalOf(leaderOf(reading, partition), query);
    // Negative times are Kafka's codes for other questions.
    const timestamp =
      query.timestamp === 'largest' ? LARGEST_TIMESTAMP : Math.max(0, Math.ceil(query.timestamp));
    const search = { timestamp, answer: refusal ?? NO_ANSWER };
    inOrder.push(search);
    if (refusal || !topic || !partition) continue;
    searches.set(partition, search);
    topics.add(topic);
  }
  const batches = batchByLeader(reading, searches, topics);
  await Promise.all(Array.from(batches, ([link, batch]) => ask(reading, link, batch, searches, deadline)));
  return inOrder.map(answerOf);
}

function answerOf({ answer }: Search): TimestampAnswer {
  return answer;
}

/** Null if the leader can be asked. */
function refusalOf(leader: BrokerLink | undefined, { timestamp }: TimestampQuery): TimestampAnswer | null {
  if (!leader) return NO_LEADER;
  if (leader.error !== null) return { kind: 'error', reason: leader.error };
  const tooOld = timestamp === 'largest' && (leader.versionOf(ListOffsets) ?? 0) < LARGEST_TIMESTAMP_SINCE;
  return tooOld ? { kind: 'unsupported' } : null;
}

function questionsOf(
  batch: PartitionBatch,
  searches: ReadonlyMap<PartitionSnapshot, Search>,
): RequestOf<typeof ListOffsets>['topics'] {
  const topics = [];
  for (const { topic, partitions } of batch) {
    const questions = [];
    for (const each of partitions) {
      questions.push({ partition: each.partition, timestamp: searches.get(each)?.timestamp ?? 0 });
    }
    topics.push({ name: topic.name, partitions: questions });
  }
  return topics;
}

async function ask(
  reading: Reading,
  link: BrokerLink,
  batch: PartitionBatch,
  searches: ReadonlyMap<PartitionSnapshot, Search>,
  deadline: Deadline,
): Promise<void> {
  const topics = questionsOf(batch, searches);
  const reply = await link.send(ListOffsets, { isolationLevel: READ_UNCOMMITTED, topics }, deadline);
  if (reply instanceof Failure) {
    for (const partition of batch.flatMap(({ partitions }) => partitions)) {
      const search = searches.get(partition);
      if (search) search.answer = { kind: 'error', reason: reply.reason };
    }
  } else {
    forEachAnswer(reading, reply.topics, settleSearch, searches);
  }
}

function settleSearch(
  partition: PartitionSnapshot,
  found: ListedOffset,
  searches: ReadonlyMap<PartitionSnapshot, Search>,
): void {
  const search = searches.get(partition);
  if (search) search.answer = toAnswer(found);
}

function toAnswer({ errorCode, offset, timestamp }: ListedOffset): TimestampAnswer {
  if (errorCode === ErrorCode.UNSUPPORTED_VERSION || errorCode === ErrorCode.UNSUPPORTED_FOR_MESSAGE_FORMAT) {
    return { kind: 'unsupported' };
  }
  if (errorCode !== ErrorCode.NONE) return { kind: 'error', reason: explainTopicError(errorCode) };
  return offset < 0n || timestamp < 0 ? { kind: 'none' } : { kind: 'found', offset, timestamp };
}
