import type { TopicConfig } from '@tideline/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseTopicConfig, TOPIC_CONFIG_KEYS } from './parse-topic-config';

const LONG_MAX = '9223372036854775807';

function parse(values: Record<string, string | null>): TopicConfig | null {
  const all = { 'retention.ms': '1000', 'retention.bytes': '-1', 'segment.ms': '500', ...values };
  return parseTopicConfig(Object.entries(all).map(([name, value]) => ({ name, value })));
}

it.each<[Record<string, string>, Partial<TopicConfig>]>([
  [{}, { retentionMs: 1000, retentionBytes: 'unlimited', deletes: true, compacts: false, tiered: false }],
  [
    { 'retention.ms': '0', 'retention.bytes': '0' },
    { retentionMs: 0, retentionBytes: 0 },
  ],
  [
    { 'retention.ms': '-1', 'retention.bytes': '-5' },
    { retentionMs: 'unlimited', retentionBytes: 'unlimited' },
  ],
  [
    { 'retention.ms': LONG_MAX, 'retention.bytes': LONG_MAX },
    { retentionMs: 'unlimited', retentionBytes: 'unlimited' },
  ],
  [{ 'cleanup.policy': '' }, { deletes: false, compacts: false }],
  [
    { 'cleanup.policy': 'compact, delete', 'max.compaction.lag.ms': '200' },
    { deletes: true, compacts: true, segmentMs: 200 },
  ],
  [{ 'max.compaction.lag.ms': '200' }, { segmentMs: 500 }],
  [{ 'segment.bytes': '1048576', 'internal.segment.bytes': '4096' }, { segmentBytes: 4096 }],
  [{ 'remote.storage.enable': 'true' }, { tiered: true }],
  [{ 'remote.storage.enable': 'true', 'cleanup.policy': 'compact' }, { tiered: false }],
  [{ 'cleanup.policy': 'Delete' }, { deletes: true }],
  [{ 'confluent.tier.enable': 'true' }, { tiered: true }],
  [{ 'confluent.tier.enable': 'false' }, { tiered: false }],
  [{ 'redpanda.storage.mode': 'tiered', 'redpanda.remote.write': 'false' }, { tiered: true }],
  [{ 'redpanda.storage.mode': 'cloud', 'cleanup.policy': 'compact,delete' }, { tiered: true }],
  [{ 'redpanda.storage.mode': 'local', 'redpanda.remote.write': 'true' }, { tiered: false }],
  [{ 'redpanda.storage.mode': 'unset', 'redpanda.remote.write': 'true' }, { tiered: true }],
])('reads %j', (values, expected) => {
  expect(parse(values)).toMatchObject(expected);
});

it('gives no settings when a limit is missing', () => {
  expect(parse({ 'retention.ms': null })).toBeNull();
  expect(parse({ 'retention.bytes': 'large' })).toBeNull();
});

it('gives usable numbers or nothing for any text', () => {
  const values = fc.dictionary(
    fc.constantFrom(...TOPIC_CONFIG_KEYS),
    fc.option(fc.oneof(fc.string(), fc.bigInt(-(2n ** 63n), 2n ** 63n).map(String))),
  );
  const property = fc.property(values, (given) => {
    const config = parse(given);
    if (!config) return;
    expect(Math.min(config.segmentBytes, config.segmentMs)).toBeGreaterThan(0);
    const window = config.retentionMs === 'unlimited' ? 0 : config.retentionMs;
    expect(new Date(2e12 + window + config.segmentMs).getTime()).toBeGreaterThan(2e12);
  });
  fc.assert(property, { seed: 4 });
});
