import { type Connector, readsFromStart, settingOf } from './connector';
import { splitList, type TopicTest, topicPattern } from './topic-pattern';

/** What any version leaves out by default. A topic that is copied all the same is guarded from its first position. */
const MAY_BE_INTERNAL = /^(__|\.)|[-.]internal$|\.replica$/;

export interface MirrorTopics {
  /** False only where it surely no longer does: Connect keeps the offsets of a topic that was taken off the list. */
  mayCopy: TopicTest;
  /** True only where it surely is meant to copy from the start. */
  owes: TopicTest;
}

export function mirrorTopics(connector: Connector): MirrorTopics {
  const patterns = (list: string): TopicTest | null => topicPattern(splitList(list).join('|'));
  const includes = patterns(settingOf(connector, 'topics') ?? '.*');
  const excludes = patterns(settingOf(connector, 'topics.exclude', 'topics.blacklist') ?? '');
  const filter = settingOf(connector, 'topic.filter.class') ?? '.DefaultTopicFilter';
  if (!includes || !excludes || !filter.endsWith('.DefaultTopicFilter'))
    return { mayCopy: () => true, owes: () => false };

  const isListed: TopicTest = (topic) => includes(topic) && !excludes(topic);
  const cameFromTarget = cycleTest(connector);
  const starts =
    settingOf(connector, 'enabled')?.toLowerCase() !== 'false' &&
    readsFromStart(
      connector,
      ...['source.consumer.', 'consumer.', 'source.cluster.'].map((prefix) => `${prefix}auto.offset.reset`),
    );
  return {
    // Heartbeats are copied whatever the lists say.
    mayCopy: (topic) => topic.endsWith('heartbeats') || isListed(topic),
    owes: (topic) => starts && !MAY_BE_INTERNAL.test(topic) && !cameFromTarget(topic) && isListed(topic),
  };
}

export function sourceAliasOf(connector: Connector): string {
  return settingOf(connector, 'source.cluster.alias') ?? 'source';
}

export function targetAliasOf(connector: Connector): string {
  return settingOf(connector, 'target.cluster.alias') ?? 'target';
}

/** A topic that came from the target is not copied back. A policy of the user's own may say that of any. */
function cycleTest(connector: Connector): TopicTest {
  const policy = settingOf(connector, 'replication.policy.class') ?? '.DefaultReplicationPolicy';
  if (policy.endsWith('.IdentityReplicationPolicy')) return () => false;
  if (!policy.endsWith('.DefaultReplicationPolicy')) return () => true;
  const separator = settingOf(connector, 'replication.policy.separator') || '.';
  const target = targetAliasOf(connector);
  return (topic) => topic.split(separator).slice(0, -1).includes(target);
}
