import type { GroupSnapshot, Position } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { DescribeShareGroupOffsets, OffsetFetch, SingleOffsetFetch } from '../messages';
import type { RequestOf } from '../wire/api';
import { ErrorCode } from '../wire/error-codes';
import { explainGroupError } from './group-list';

interface Answer {
  errorCode: number;
  topics: readonly {
    name: string;
    /** Only share groups have a `lag`. */
    partitions: readonly { partition: number; offset: bigint; errorCode: number; lag?: bigint }[];
  }[];
}

const ONLY_NEGATIVE = 'The group has committed only negative offsets, which are no position';

/** These concern the topic and not the group, where the topic reports an error itself. */
const TOPIC_ERRORS: ReadonlySet<number> = new Set([
  ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
  ErrorCode.UNKNOWN_TOPIC_ID,
  ErrorCode.TOPIC_AUTHORIZATION_FAILED,
]);

/** Replaces `commits` and `error` on groups that this broker coordinates. */
export async function readCommits(
  reading: Reading,
  link: BrokerLink,
  groups: readonly GroupSnapshot[],
  limit: TimeLimit,
): Promise<void> {
  const together = async (
    api: typeof OffsetFetch | typeof DescribeShareGroupOffsets,
    batch: readonly GroupSnapshot[],
  ): Promise<void> => {
    if (batch.length === 0) return;
    const reply = await link.send<
      RequestOf<typeof OffsetFetch>,
      { groups: readonly (Answer & { id: string })[] }
    >(api, { groups: batch }, limit);
    const answers = new Map(reply instanceof Failure ? [] : reply.groups.map((each) => [each.id, each]));
    const missing =
      reply instanceof Failure ? reply : new Failure('request', 'The coordinator left the group out');
    for (const group of batch) record(reading, group, answers.get(group.id) ?? missing);
  };
  const alone = async (group: GroupSnapshot): Promise<void> => {
    record(reading, group, await link.send(SingleOffsetFetch, group, limit));
  };

  const committing = groups.filter(({ type }) => type !== 'share');
  await Promise.all([
    together(
      DescribeShareGroupOffsets,
      groups.filter(({ type }) => type === 'share'),
    ),
    link.versionOf(OffsetFetch) === null
      ? Promise.all(committing.map(alone))
      : together(OffsetFetch, committing),
  ]);
}

function record(reading: Reading, group: GroupSnapshot, answer: Answer | Failure): void {
  const commits = answer instanceof Failure ? answer : toCommits(reading, answer);
  if (commits instanceof Failure) {
    group.commits = null;
    group.error = commits.reason;
    return;
  }
  group.commits = commits;
  // KafkaJS commits -1 or -2 once retention has overtaken it, which must not look like commits deleted on purpose.
  const reset = commits.length === 0 && group.type !== 'share' && hasNegativeCommit(reading, answer);
  group.error = reset ? ONLY_NEGATIVE : null;
}

function hasNegativeCommit(reading: Reading, answer: Answer | Failure): boolean {
  if (answer instanceof Failure) return false;
  return answer.topics.some(
    ({ name, partitions }) =>
      reading.topics.has(name) &&
      partitions.some(({ offset, errorCode }) => errorCode === ErrorCode.NONE && offset < 0n),
  );
}

/** One partition's error fails the group: leaving the partition out would read as an expired commit. */
function toCommits(reading: Reading, answer: Answer): Position[] | Failure {
  if (answer.errorCode === ErrorCode.GROUP_ID_NOT_FOUND) return [];
  if (answer.errorCode !== ErrorCode.NONE) return new Failure('request', explainGroupError(answer.errorCode));
  const commits: Position[] = [];
  for (const { name, partitions } of answer.topics) {
    const topic = reading.topics.get(name);
    if (!topic) continue;
    for (const { partition, offset, errorCode, lag } of partitions) {
      if (errorCode === ErrorCode.NONE) {
        if (offset < 0n) continue;
        const commit = { topic: topic.name, partition, offset };
        commits.push(commit);
        if (lag === 0n) reading.drained.add(commit);
      } else if (topic.error === null || !TOPIC_ERRORS.has(errorCode)) {
        return new Failure('request', explainGroupError(errorCode));
      }
    }
  }
  return commits;
}
