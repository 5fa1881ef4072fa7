import { limitValue } from '../log/limits';
import { eventAt, type News, type Poll } from '../model/poll';
import type { ManagedBy } from '../model/settings';
import type { Limit, TopicConfig, Unlimited } from '../model/snapshot';
import { formatDuration } from '../text/duration';
import { formatSetting, rawSetting, settingsOf } from './limit-settings';
import type { TopicMemory } from './topic-memory';

const SETTINGS = Object.entries<(config: TopicConfig) => number | string>({
  'retention.ms': (config) => config.retentionMs,
  'retention.bytes': (config) => config.retentionBytes,
  'segment.ms': (config) => config.segmentMs,
  'segment.bytes': (config) => config.segmentBytes,
  'cleanup.policy': cleanupPolicy,
  'remote.storage.enable': (config) => String(config.tiered),
});

function cleanupPolicy({ compacts, deletes }: TopicConfig): string {
  if (compacts) return deletes ? 'compact,delete' : 'compact';
  return deletes ? 'delete' : '';
}

/** A raised limit that went back to where it was, or lower. */
export interface Reversal {
  setting: Limit;
  from: number | Unlimited;
  to: number;
  afterMs: number;
}

export interface ConfigChanges {
  /** Empty unless a setting changed. */
  news: News[];
  limitsChanged: boolean;
  /** The settings before a raise of `segment.ms` or `segment.bytes`. */
  smallerSegments: TopicConfig | null;
  reversals: Reversal[];
}

/** Compares the settings with those remembered, and remembers the new ones. */
export function followConfig(memory: TopicMemory, config: TopicConfig | null, poll: Poll): ConfigChanges {
  const changes: ConfigChanges = { news: [], limitsChanged: false, smallerSegments: null, reversals: [] };
  const before = memory.config;
  memory.config = config ?? before;
  if (!before || !config || before === config) return changes;

  for (const [setting, read] of SETTINGS) {
    const [from, to] = [read(before), read(config)];
    if (from === to) continue;
    const message = `${setting} changed from ${formatSetting(setting, from)} to ${formatSetting(setting, to)}.`;
    const change = { setting, from: rawSetting(from), to: rawSetting(to) };
    changes.news.push(eventAt(poll.now, 'config-changed', memory, message, change));
  }
  if (config.segmentMs > before.segmentMs || config.segmentBytes > before.segmentBytes)
    changes.smallerSegments = before;
  followLimit(memory, 'retention.ms', [before.retentionMs, config.retentionMs], poll.now, changes);
  followLimit(memory, 'retention.bytes', [before.retentionBytes, config.retentionBytes], poll.now, changes);
  if (changes.limitsChanged)
    changes.news.push({
      limitChange: { topic: memory.topic, from: settingsOf(before), to: settingsOf(config) },
    });
  return changes;
}

function followLimit(
  memory: TopicMemory,
  setting: Limit,
  [from, to]: [number | Unlimited, number | Unlimited],
  now: number,
  changes: ConfigChanges,
): void {
  if (from === to) return;
  changes.limitsChanged = true;
  const raise = memory.raises[setting];
  if (from !== 'unlimited' && limitValue(to) > from) {
    memory.raises[setting] = { at: now, from };
    memory.reverted = null;
    return;
  }
  if (raise && to !== 'unlimited' && to <= raise.from)
    changes.reversals.push({ setting, from, to, afterMs: now - raise.at });
  delete memory.raises[setting];
}

const WHERE_TO_RAISE: Partial<Record<ManagedBy, string>> = {
  strimzi:
    'Strimzi undoes direct changes: raise it in the KafkaTopic resource, and in Git if it is deployed from there.',
  terraform: "Terraform undoes direct changes: raise it in the topic's resource.",
};

/** Going back is the normal undo. It is reported only when a reader still needed the raise. */
export function noteReversal(memory: TopicMemory, reversal: Reversal, poll: Poll): News {
  const { setting, from, to, afterMs } = reversal;
  const advice =
    WHERE_TO_RAISE[poll.policy.cluster.managedBy] ??
    'If an operator or a pipeline manages this topic, raise it there.';
  const message =
    `${setting} was raised to ${formatSetting(setting, from)} and went back to ${formatSetting(setting, to)} ` +
    `after ${formatDuration(afterMs)}, while a group still needs it. ${advice}`;
  memory.reverted = { at: poll.now, message };
  return eventAt(poll.now, 'raise-reverted', memory, message, {
    setting,
    from: rawSetting(from),
    to: rawSetting(to),
  });
}
