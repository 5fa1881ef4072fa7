import type { Address, ClusterSettings, ClusterSnapshot } from '@tideline/core';
import { groupBy, LIMIT_NAMES, matchesPattern, settingOf, shortList } from '@tideline/core';
import { LimitWriter } from '../holds/limit-writer';
import type { Notes } from './diagnosis';

/** Asks the brokers whether they would let the login of holds set each topic's limits to what they are. Nothing changes. */
export async function checkHoldLogin(
  settings: ClusterSettings,
  bootstrap: readonly Address[],
  { topics, clusterId }: ClusterSnapshot,
  timeoutMs: number,
  notes: Notes,
): Promise<void> {
  const patterns = settings.holds?.topics ?? [];
  const unused = patterns.filter((pattern) => !topics.some(({ name }) => matchesPattern(pattern, name)));
  for (const pattern of unused) notes.add('holds', 'warning', pattern, 'no watched topic matches');

  const trials = topics.flatMap(({ name, internal, config }) => {
    if (internal || !config || !patterns.some((pattern) => matchesPattern(pattern, name))) return [];
    const values = LIMIT_NAMES.map((setting) => ({ setting, value: settingOf(config, setting) }));
    return { topic: name, values };
  });
  if (trials.length === 0) return;
  const names = trials.map(({ topic }) => topic);
  const failures = await LimitWriter.use({ settings, bootstrap, clusterId, timeoutMs }, names, (writer) =>
    writer.alter(trials, true),
  );
  for (const [failure, some] of groupBy(
    names.map((name, index) => ({ name, index })),
    ({ index }) => failures[index],
  )) {
    const subject = shortList(
      some.map(({ name }) => name),
      'topic',
    );
    notes.add(
      'holds',
      failure ? 'warning' : 'ok',
      subject,
      failure ?? 'the login may change retention; nothing was changed',
    );
    if (failure) notes.missing.add(`Holds on ${subject}: ${failure}.`);
  }
}
