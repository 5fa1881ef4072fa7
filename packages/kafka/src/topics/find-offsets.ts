import {
  groupBy,
  type PartitionSnapshot,
  partitionOf,
  type TimestampAnswer,
  type TimestampQuery,
  type TopicSnapshot,
} from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { LARGEST_TIMESTAMP, LARGEST_TIMESTAMP_SINCE, ListOffsets, READ_UNCOMMITTED } from '../messages';
import type { RequestOf, ResponseOf } from '../wire/api';
import { ErrorCode } from '../wire/error-codes';
import type { ListedOffset } from './offsets';
import { batchByLeader, forEachAnswer, leaderOf, type PartitionBatch } from './partition-batch';
import { mayBeTiered, RemoteSearches } from './remote-searches';
import { explainTopicError } from './topic-list';

interface Search {
  topic: TopicSnapshot;
  partition: PartitionSnapshot;
  leader: BrokerLink;
  timestamp: number;
  answer: TimestampAnswer;
}

const NO_LEADER: TimestampAnswer = { kind: 'error', reason: 'The partition has no leader' };
const NO_ANSWER: TimestampAnswer = { kind: 'error', reason: 'The broker gave no answer for the partition' };

const NOT_REACHED: TimestampAnswer = {
  kind: 'error',
  reason: 'The poll ran out of time: topics that may be tiered are searched a few partitions at a time',
};

/** A round waits for all its answers, so slow remote searches would leave the other topics no further round. */
const REMOTE_SHARE = 0.8;

/** Searches by timestamp: one request to each leader at once, except where remote storage may be read. */
export class OffsetFinder {
  private readonly remote = new RemoteSearches();
  /** For the reads whose searches include topics that are not tiered. */
  private readonly remoteLimits = new WeakMap<Reading, TimeLimit>();

  private readonly unanswered = new WeakMap<BrokerLink, number>();

  async find(
    reading: Reading,
    queries: readonly TimestampQuery[],
    limit: TimeLimit,
  ): Promise<TimestampAnswer[]> {
    const local = new Map<PartitionSnapshot, Search>();
    const remote: Search[] = [];
    const inOrder = queries.map((query) => planSearch(reading, query));
    let anyUntiered = false;
    for (const search of inOrder) {
      if (!('leader' in search)) continue;
      const tiered = mayBeTiered(search.topic);
      anyUntiered ||= !tiered;
      // The largest timestamp is looked for in the local log alone.
      if (tiered && search.timestamp !== LARGEST_TIMESTAMP) {
        search.answer = NOT_REACHED;
        remote.push(search);
      } else {
        local.set(search.partition, search);
      }
    }
    if (anyUntiered && remote.length > 0 && !this.remoteLimits.has(reading)) {
      this.remoteLimits.set(reading, limit.share(REMOTE_SHARE));
    }
    const remoteLimit = limit.orSooner(this.remoteLimits.get(reading));
    await Promise.all([
      ...Array.from(
        batchByLeader(reading, (partition) => local.has(partition)),
        async ([link, batch]) =>
          settle(reading, local, batch, await this.ask(link, requestFor(batch, local), limit)),
      ),
      ...Array.from(
        groupBy(remote, ({ leader }) => leader),
        async ([link, searches]) => {
          const failure = await this.remote.run(link, searches, remoteLimit, (few, requestLimit) =>
            askAside(reading, link, few, requestLimit),
          );
          if (!failure) return;
          for (const search of searches) {
            if (search.answer === NOT_REACHED) search.answer = { kind: 'error', reason: failure.reason };
          }
        },
      ),
    ]);
    return inOrder.map(({ answer }) => answer);
  }

  /**
   * Only a large first poll has requests that overlap. Every second one borrows the settings' lane, which is idle by
   * then, so that two of the broker's threads search.
   */
  private async ask(
    link: BrokerLink,
    request: RequestOf<typeof ListOffsets>,
    limit: TimeLimit,
  ): Promise<ResponseOf<typeof ListOffsets> | Failure> {
    const ahead = this.unanswered.get(link) ?? 0;
    this.unanswered.set(link, ahead + 1);
    const reply = await (ahead % 2 === 0
      ? link.send(ListOffsets, request, limit)
      : link.sendAside('settings', ListOffsets, request, limit));
    this.unanswered.set(link, (this.unanswered.get(link) ?? 1) - 1);
    return reply;
  }
}

/** Only an answer, where the leader cannot be asked. */
function planSearch(reading: Reading, query: TimestampQuery): Search | { answer: TimestampAnswer } {
  const topic = reading.topics.get(query.topic);
  const partition = partitionOf(topic, query.partition);
  const leader = leaderOf(reading, partition);
  if (!topic || !partition || !leader) return { answer: NO_LEADER };
  if (leader.error !== null) return { answer: { kind: 'error', reason: leader.error } };
  const largest = query.timestamp === 'largest';
  if (largest && (leader.versionOf(ListOffsets) ?? 0) < LARGEST_TIMESTAMP_SINCE) {
    return { answer: { kind: 'unsupported' } };
  }
  // Negative times are Kafka's codes for other questions.
  const timestamp =
    query.timestamp === 'largest' ? LARGEST_TIMESTAMP : Math.max(0, Math.ceil(query.timestamp));
  return { topic, partition, leader, timestamp, answer: NO_ANSWER };
}

function requestFor(
  batch: PartitionBatch,
  searches: ReadonlyMap<PartitionSnapshot, Search>,
): RequestOf<typeof ListOffsets> {
  const topics = batch.map(({ topic, partitions }) => ({
    name: topic.name,
    partitions: partitions.map((each) => ({
      partition: each.partition,
      timestamp: searches.get(each)?.timestamp ?? 0,
    })),
  }));
  return { isolationLevel: READ_UNCOMMITTED, topics };
}

async function askAside(
  reading: Reading,
  link: BrokerLink,
  few: readonly Search[],
  limit: TimeLimit,
): Promise<Failure | null> {
  const searches = new Map(few.map((search) => [search.partition, search]));
  const batch = Array.from(
    groupBy(few, ({ topic }) => topic),
    ([topic, ofTopic]) => ({ topic, partitions: ofTopic.map(({ partition }) => partition) }),
  );
  const reply = await link.sendAside('remote-searches', ListOffsets, requestFor(batch, searches), limit);
  for (const search of few) search.answer = NO_ANSWER;
  settle(reading, searches, batch, reply);
  return reply instanceof Failure ? reply : null;
}

function settle(
  reading: Reading,
  searches: ReadonlyMap<PartitionSnapshot, Search>,
  batch: PartitionBatch,
  reply: ResponseOf<typeof ListOffsets> | Failure,
): void {
  if (reply instanceof Failure) {
    for (const partition of batch.flatMap(({ partitions }) => partitions)) {
      const search = searches.get(partition);
      if (search) search.answer = { kind: 'error', reason: reply.reason };
    }
  } else {
    forEachAnswer(reading, reply.topics, (partition, found) => {
      const search = searches.get(partition);
      if (search) search.answer = toAnswer(found);
    });
  }
}

function toAnswer({ errorCode, offset, timestamp }: ListedOffset): TimestampAnswer {
  if (errorCode === ErrorCode.UNSUPPORTED_VERSION || errorCode === ErrorCode.UNSUPPORTED_FOR_MESSAGE_FORMAT) {
    return { kind: 'unsupported' };
  }
  if (errorCode !== ErrorCode.NONE) return { kind: 'error', reason: explainTopicError(errorCode) };
  return offset < 0n || timestamp < 0 ? { kind: 'none' } : { kind: 'found', offset, timestamp };
}
