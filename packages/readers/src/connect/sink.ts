import { type GroupNote, groupBy } from '@tideline/core';
import { type Connector, failureOf, isHidden, readsFromStart, settingOf, stateOf } from './connector';
import { splitList, type TopicTest, topicPattern } from './topic-pattern';

export function isSink(connector: Connector): boolean {
  const { type } = connector.info;
  // A worker that lacks the plugin does not know the type.
  return (
    type === 'sink' || (type !== 'source' && settingOf(connector, 'topics', 'topics.regex') !== undefined)
  );
}

/** `fault` is why a sink that has stopped reading may go unguarded. */
export function sinkNote(
  connector: Connector,
  workersClusterId: string | null,
): { note: GroupNote | null; fault: string | null } {
  const group = settingOf(connector, 'consumer.override.group.id') || `connect-${connector.name}`;
  const failure = failureOf(connector);
  const paused = ['paused', 'stopped'].includes(stateOf(connector) ?? '');
  const faultWith = (setting: string): string | null =>
    failure || paused ? `it is not reading, and Tideline cannot work out its ${setting}` : null;
  if (isHidden(group)) return { note: null, fault: faultWith('group') };

  const reads = topicsOf(connector);
  const fromStart = readsFromStart(connector, 'consumer.override.auto.offset.reset');
  const clusterId = settingOf(connector, 'consumer.override.bootstrap.servers') ? null : workersClusterId;
  return {
    note: { group, failure, paused, clusterId, owes: reads && fromStart ? reads : () => false },
    fault: reads || !fromStart ? null : faultWith('topics, so it guards only those with commits'),
  };
}

function topicsOf(connector: Connector): TopicTest | null {
  const list = settingOf(connector, 'topics');
  if (!list) return topicPattern(settingOf(connector, 'topics.regex') ?? '');
  const topics = new Set(splitList(list));
  return isHidden(list) ? null : (topic) => topics.has(topic);
}

/** Sinks can share a group, and one that runs must not hide one that has failed. */
export function oneNoteForEachGroup(notes: readonly GroupNote[]): GroupNote[] {
  return [...groupBy(notes, ({ group }) => group).values()].flatMap((shared) => {
    const halted = shared.filter(({ failure, paused }) => failure || paused);
    const first = halted.find(({ failure }) => failure) ?? halted[0] ?? shared[0];
    const owing = halted.length > 0 ? halted : shared;
    return first ? { ...first, owes: (topic: string) => owing.some(({ owes }) => owes(topic)) } : [];
  });
}
