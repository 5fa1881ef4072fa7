import {
  type ClusterSettings,
  DAY,
  LIMIT_NAMES,
  matchesPattern,
  type TopicConfig,
  type Unlimited,
  WEEK,
} from '@tideline/core';
import { SET_ON_TOPIC } from '../messages/describe-configs';

export const TOPIC_CONFIG_KEYS = [
  'cleanup.policy',
  'retention.ms',
  'retention.bytes',
  'segment.bytes',
  'internal.segment.bytes',
  'segment.ms',
  'max.compaction.lag.ms',
  'remote.storage.enable',
  'confluent.tier.enable',
  'redpanda.remote.write',
  'redpanda.storage.mode',
] as const;

type Key = (typeof TOPIC_CONFIG_KEYS)[number];

const KAFKA_DEFAULT_SEGMENT_BYTES = 1024 ** 3;
const KAFKA_DEFAULT_SEGMENT_MS = WEEK;
/** People write the largest 64-bit number to mean "for ever", which no date can hold. */
const FOR_EVER_MS = 1000 * 365 * DAY;

/**
 * Null when the broker left out a retention limit. Its values are already the effective ones. `unstatedBytes` is
 * the size limit of a service that has no such setting, as Event Hubs has none.
 */
export function parseTopicConfig(
  entries: readonly { name: string; value: string | null; isDefault?: boolean; source?: number }[],
  unstatedBytes: number | Unlimited = 'unlimited',
): TopicConfig | null {
  const text = (key: Key): string | null =>
    entries.find(({ name }) => name === key)?.value?.toLowerCase() ?? null;
  const whole = (key: Key): number | null => {
    const value = text(key)?.trim() ?? '';
    return /^-?\d{1,19}$/.test(value) ? Number(value) : null;
  };
  const positive = (key: Key): number | null => {
    const value = whole(key);
    return value !== null && value > 0 ? value : null;
  };

  const retentionMs = whole('retention.ms');
  const retentionBytes = whole('retention.bytes');
  if (retentionMs === null || (retentionBytes === null && statesSizeLimit(entries))) return null;
  const policy = text('cleanup.policy') ?? 'delete';
  const compacts = policy.includes('compact');
  const compactionLagMs = compacts ? positive('max.compaction.lag.ms') : null;
  return {
    retentionMs: limit(retentionMs, FOR_EVER_MS),
    retentionBytes: retentionBytes === null ? unstatedBytes : limit(retentionBytes, Number.MAX_SAFE_INTEGER),
    inherited: LIMIT_NAMES.filter((key) =>
      entries.some(({ name, isDefault, source = 0 }) => name === key && (isDefault || source > SET_ON_TOPIC)),
    ),
    segmentBytes:
      positive('internal.segment.bytes') ?? positive('segment.bytes') ?? KAFKA_DEFAULT_SEGMENT_BYTES,
    segmentMs: Math.min(
      positive('segment.ms') ?? KAFKA_DEFAULT_SEGMENT_MS,
      compactionLagMs ?? FOR_EVER_MS,
      FOR_EVER_MS,
    ),
    deletes: policy.includes('delete'),
    compacts,
    tiered: isTiered(text, compacts),
    source: 'broker',
  };
}

export function statesSizeLimit(entries: readonly { name: string }[]): boolean {
  return entries.some(({ name }) => name === 'retention.bytes');
}

/** Apache Kafka keeps a compacted topic local whatever it asks for. */
function isTiered(text: (key: Key) => string | null, compacts: boolean): boolean {
  // Where Redpanda's mode is set, its older setting has no effect.
  const mode = text('redpanda.storage.mode') ?? 'unset';
  if (mode !== 'unset') return mode !== 'local';
  if (text('redpanda.remote.write') === 'true' || text('confluent.tier.enable') === 'true') return true;
  return !compacts && text('remote.storage.enable') === 'true';
}

/** What Tideline's own config says of a topic whose settings the broker withholds. */
export function assumeTopicConfig(settings: ClusterSettings, topic: string): TopicConfig | null {
  const assumed = settings.assumedRetention.find((each) => matchesPattern(each.topic, topic));
  if (!assumed) return null;
  return {
    retentionMs: assumed.retentionMs,
    retentionBytes: assumed.retentionBytes,
    inherited: [],
    segmentBytes: KAFKA_DEFAULT_SEGMENT_BYTES,
    segmentMs: KAFKA_DEFAULT_SEGMENT_MS,
    deletes: true,
    compacts: false,
    tiered: false,
    source: 'config',
  };
}

function limit(value: number, unlimitedFrom: number): number | Unlimited {
  return value < 0 || value >= unlimitedFrom ? 'unlimited' : value;
}
