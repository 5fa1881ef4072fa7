import { groupBy, type TopicSnapshot } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import { nameSome } from '../cluster/problem-list';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { DescribeConfigs, TOPIC_RESOURCE } from '../messages';
import { ErrorCode, errorName } from '../wire/error-codes';
import {
  assumeTopicConfig,
  parseTopicConfig,
  statesSizeLimit,
  TOPIC_CONFIG_KEYS,
} from './parse-topic-config';
import { leaderOf } from './partition-batch';

/** Refusals that the next poll will meet too, unlike a time-out or a topic that was just deleted. */
const LASTING_REFUSALS = new Map<number, string>([
  [ErrorCode.NONE, 'the broker withholds them'],
  [ErrorCode.TOPIC_AUTHORIZATION_FAILED, 'the DescribeConfigs ACL on the topic is missing'],
  [ErrorCode.CLUSTER_AUTHORIZATION_FAILED, 'the DescribeConfigs ACL is missing'],
  [ErrorCode.INVALID_REQUEST, 'the broker refuses DescribeConfigs'],
  [ErrorCode.POLICY_VIOLATION, 'the broker refuses DescribeConfigs'],
  [ErrorCode.UNSUPPORTED_VERSION, 'the broker refuses DescribeConfigs'],
]);

const TIME_ONLY =
  'The brokers state no retention.bytes, so only time limits are checked; assumedRetention can give a size';

interface Withheld {
  topic: TopicSnapshot;
  reason: string;
}

/** Parts of the time that is left, so that a request which hangs leaves some to the steps after it. */
const FIRST_TRY_SHARE = 0.5;
const SECOND_TRY_SHARE = 0.4;

/** Every poll, so that a lowered retention shows at once. What one broker does not answer, another is asked. */
export async function readTopicConfigs(reading: Reading, limit: TimeLimit): Promise<void> {
  const silent = new Set<BrokerLink>();
  const listed = [...reading.topics.values()].filter((topic) => topic.error === null);
  const again = await askBrokers(reading, listed, silent, limit.share(FIRST_TRY_SHARE));
  if (again.length === 0) return;
  const unread = await askBrokers(reading, again, silent, limit.share(SECOND_TRY_SHARE));
  if (unread.length === 0) return;
  const subject = nameSome(
    'topic',
    unread.map(({ name }) => name),
  );
  const message = `Retention settings of ${subject} could not be read: DescribeConfigs was not answered`;
  reading.problems.add('unreachable', 'topic-config', message);
}

/** A broker fills in its own defaults, so a leader is asked. Gives the topics whose broker joined the `silent`. */
async function askBrokers(
  reading: Reading,
  topics: readonly TopicSnapshot[],
  silent: Set<BrokerLink>,
  limit: TimeLimit,
): Promise<TopicSnapshot[]> {
  const links = [...reading.links.values()];
  const answers = (link: BrokerLink | undefined): boolean => link?.error === null && !silent.has(link);
  const standIn = links.find(answers) ?? links.find((link) => !link.isDown);
  const byBroker = groupBy(topics, (topic) => {
    const led = topic.partitions.find((partition) => answers(leaderOf(reading, partition)));
    return leaderOf(reading, led) ?? standIn;
  });
  const unanswered: (readonly TopicSnapshot[])[] = [];
  const withheld = await Promise.all(
    Array.from(byBroker, async ([link, batch]) => {
      const refused = link ? await ask(reading, link, batch, limit) : [];
      if (refused) return refused;
      if (link) silent.add(link);
      unanswered.push(batch);
      return [];
    }),
  );
  for (const [reason, refused] of groupBy(withheld.flat(), (each) => each.reason)) {
    fallBackOnAssumptions(
      reading,
      refused.map(({ topic }) => topic),
      reason,
    );
  }
  return unanswered.flat();
}

/** Null when the broker did not answer. */
async function ask(
  { settings, problems }: Reading,
  link: BrokerLink,
  topics: readonly TopicSnapshot[],
  limit: TimeLimit,
): Promise<Withheld[] | null> {
  const resources = topics.map(({ name }) => ({ type: TOPIC_RESOURCE, name, keys: TOPIC_CONFIG_KEYS }));
  const reply = await link.sendAside('settings', DescribeConfigs, { resources }, limit);
  if (reply instanceof Failure) {
    if (reply.stage === 'unsupported') return topics.map((topic) => ({ topic, reason: reply.reason }));
    for (const topic of topics) topic.configError = `Retention settings could not be read: ${reply.reason}`;
    return null;
  }
  const answers = new Map(reply.resources.map((resource) => [resource.name, resource]));
  const withheld: Withheld[] = [];
  for (const topic of topics) {
    const { errorCode, configs } = answers.get(topic.name) ?? { errorCode: ErrorCode.NONE, configs: [] };
    const timeOnly = !statesSizeLimit(configs);
    const assumed = timeOnly ? assumeTopicConfig(settings, topic.name) : null;
    topic.config = errorCode === ErrorCode.NONE ? parseTopicConfig(configs, assumed?.retentionBytes) : null;
    topic.configError = null;
    if (topic.config && timeOnly && !assumed) problems.add('coverage-gap', 'sizes', TIME_ONLY);
    if (topic.config) continue;
    const reason = LASTING_REFUSALS.get(errorCode);
    if (reason) withheld.push({ topic, reason });
    else
      topic.configError = `Retention settings could not be read: the broker answered ${errorName(errorCode)}`;
  }
  return withheld;
}

function fallBackOnAssumptions(reading: Reading, topics: readonly TopicSnapshot[], reason: string): void {
  for (const topic of topics) {
    topic.config = assumeTopicConfig(reading.settings, topic.name);
    topic.configError = topic.config ? null : `Retention settings are unavailable: ${reason}`;
  }
  for (const [assumed, some] of groupBy(topics, (topic) => topic.config !== null)) {
    const subject = nameSome(
      'topic',
      some.map(({ name }) => name),
    );
    const sequel = assumed
      ? 'assumedRetention applies'
      : 'they can be given as assumedRetention in the config';
    const message = `Retention settings of ${subject} are unavailable: ${reason}; ${sequel}`;
    reading.problems.add('coverage-gap', 'topic-config', message);
  }
}
